#include "source/pointers.h"

#include <algorithm>
#include <set>

#include "source/lexer.h"

namespace warplab::source {
namespace {

// The pointer that is declared just before this `=`, as in `T* name`, `T (*name)[8]` or `auto
// name`.
std::string_view pointer_declared_before(std::span<const Token> tokens) {
  std::string_view name;
  bool has_star = false;
  int depth = 0;
  for (auto token = tokens.rbegin(); token != tokens.rend(); ++token) {
    depth += int{*token == "]"} - int{*token == "["};
    if (depth != 0 || *token == "[" || *token == "(" || *token == ")") continue;
    const bool is_word = token->kind == Token::Kind::Word;
    if (name.empty() && is_word) {
      name = token->text;
    } else if (*token == "*" || *token == "const" || *token == "__restrict__") {
      has_star |= *token == "*";
    } else {
      const bool follows_type = is_word || *token == ">" || *token == ",";
      return (has_star && follows_type) || *token == "auto" ? name : "";
    }
  }
  return "";
}

bool assigns(const Token& token) {
  return token.text.ends_with('=') && token != "==" && token != "!=" && token != "<=";
}

std::span<const Token>::iterator after_subscripts(std::span<const Token> tokens) {
  auto after = tokens.begin();
  for (int depth = 0; after != tokens.end() && (depth != 0 || *after == "["); ++after)
    depth += int{*after == "["} - int{*after == "]"};
  return after;
}

}  // namespace

bool may_select_member(std::string_view array, std::string_view line) {
  const std::vector<Token> owned = tokens_of(line);
  const std::span<const Token> tokens = owned;
  bool of_another = false;
  bool is_plain = false;
  for (auto token = tokens.begin(); token != tokens.end(); ++token) {
    const auto after = after_subscripts({token + 1, tokens.end()});
    if (token->kind != Token::Kind::Word || after == token + 1) continue;
    const bool is_own = array == token->text || array.ends_with('_' + std::string(token->text));
    const bool selects = after != tokens.end() && *after == ".";
    if (is_own && selects) return true;
    of_another |= selects;
    is_plain |= is_own;
  }
  return of_another && !is_plain;
}

std::vector<std::string> pointers_into(const std::string& array, std::span<const std::string> code,
                                       bool writes) {
  std::string text;
  for (const std::string& line : code) text += line + '\n';
  const std::vector<Token> owned = tokens_of(text);
  const std::span<const Token> tokens = owned;
  const char* const last_line = text.data() + text.size() - code.back().size() - 1;
  std::set<std::string_view> carved{array};
  std::vector<std::string> used;
  std::string_view declared;
  for (auto token = tokens.begin(); token != tokens.end(); ++token) {
    if (*token == "=") declared = pointer_declared_before({tokens.begin(), token});
    if (*token == ";") declared = "";
    if (!carved.contains(token->text)) continue;
    if (!declared.empty()) carved.insert(declared);
    if (token->text.data() < last_line || token + 1 == tokens.end()) continue;
    const auto after = after_subscripts({token + 1, tokens.end()});
    const bool is_element = after != token + 1 && after != tokens.end();
    // Whatever is not plainly an element that is assigned to, or one that is not, may be either.
    const bool is_only_written = is_element && *after == "=";
    const bool is_only_read = is_element && !assigns(*after) && *after != "." && *after != "++" &&
                              *after != "--" && token[-1] != "&" && token[-1] != "++" &&
                              token[-1] != "--" && *after != ")" && *after != ",";
    if (!(writes ? is_only_read : is_only_written) && std::ranges::count(used, token->text) == 0)
      used.emplace_back(token->text);
  }
  return used;
}

}  // namespace warplab::source
