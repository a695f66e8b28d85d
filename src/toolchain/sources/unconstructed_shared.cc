#include <algorithm>
#include <span>

#include "source/lexer.h"
#include "support/text.h"
#include "toolchain/sources/respelling.h"

namespace warplab::toolchain {
namespace {

using source::Token;
using Tokens = std::span<const Token>;

// `tokens` start after a class's opening brace.
bool has_constructor_or_initialiser(std::string_view name, Tokens tokens) {
  bool is_data = true;
  int depth = 0;
  for (auto token = tokens.begin(); token + 1 < tokens.end() && depth >= 0; ++token) {
    if (depth == 0) {
      if (*token == name && token[1] == "(") return true;
      if (is_data && (*token == "=" || *token == "{")) return true;
      is_data &= !token->is_one_of({"(", "static", "using", "operator", "enum"});
    }
    depth += int{*token == "{"} - int{*token == "}"};
    is_data |= *token == ";" || *token == "}";
  }
  return false;
}

bool is_number_or_pointer(Token type) {
  // A vector's name ends in its length.
  type.text = without_trailing(type.text, "234");
  return type.is_one_of({"*", "bool", "char", "short", "int", "long", "unsigned", "uint", "uchar",
                         "float", "double", "half", "size_t", "uint32_t", "uint64_t"});
}

// Whether the code seems to have a class with a constructor, or a member with an initialiser.
// A union would lose an empty destructor, with which clang accepts a class as it is.
bool may_need_unions(std::string_view code) {
  const std::vector<Token> tokens = source::tokens_of(code);
  bool constructs = false;
  for (auto token = tokens.begin(); token != tokens.end(); ++token) {
    if (*token == "~" && tokens.end() - token > 5 && token[4] == "{" && token[5] == "}" &&
        token[-1] != "virtual" && token[-1].kind == Token::Kind::Word)
      return false;
    constructs |= token->is_one_of({"complex", "pair"});
    if (constructs || !token->is_one_of({"struct", "class"})) continue;
    const auto body = std::find_if(token, tokens.end(), [](const Token& each) {
      return each.is_one_of({"{", ";", ">", ","});
    });
    if (body == tokens.end() || *body != "{") continue;
    const auto name = std::find(token, body, ":") - 1;
    constructs = has_constructor_or_initialiser(name->text, {body + 1, tokens.end()});
  }
  return constructs;
}

bool is_storage_class(const Token& token) {
  return token.is_one_of({"__shared__", "__device__", "static"});
}

// A union constructs only the member that has an initialiser, and an anonymous one takes the name
// of its first. `declaration` ends with its semicolon.
void wrap_each_variable(std::string_view code, Tokens declaration, Edits& edits) {
  const auto place = [&](const Token& token) -> std::size_t {
    return token.text.data() - code.data();
  };
  std::vector<const Token*> names{nullptr};
  std::vector<const Token*> ends;
  int depth = 0;
  int angles = 0;
  for (const Token& token : declaration) {
    if (token.is_one_of({"extern", "=", "{", "}", "\\", "#"})) return;
    depth += int{token == "(" || token == "["} - int{token == ")" || token == "]"};
    if (depth == 0) angles += int{token == "<"} - int{token == ">"};
    if (depth != 0 || angles != 0 || is_storage_class(token)) continue;
    if (token.kind == Token::Kind::Word && (&token)[1] != "(") names.back() = &token;
    if (token != "," && token != ";") continue;
    if (names.back() == nullptr) return;
    ends.push_back(&token);
    names.push_back(nullptr);
  }
  if (ends.empty()) return;
  std::vector<Token> type(declaration.data(), names[0]);
  std::erase_if(type, is_storage_class);
  if (type.empty() || is_number_or_pointer(type.back())) return;

  const std::string opening = "static __shared__ union { ";
  std::string next = ' ' + opening;
  for (const Token& token : type) next.append(token.text) += ' ';
  for (const Token& token : declaration) {
    for (std::size_t at = 0; is_storage_class(token) && at < token.text.size(); ++at)
      edits[place(token) + at] = "";
  }
  const std::size_t start = place(declaration[0]);
  edits.try_emplace(start, 1, code[start]).first->second.insert(0, opening);
  for (std::size_t index = 0; index < ends.size(); ++index) {
    edits[place(*ends[index])] = "; char __warplab_" + std::string(names[index]->text) +
                                 " = 0; };" + (*ends[index] == "," ? next : "");
  }
}

}  // namespace

void leave_shared_unconstructed(std::string_view code, std::string_view other_code, Edits& edits) {
  if (!code.contains("__shared__") || !may_need_unions(';' + std::string(code).append(other_code)))
    return;
  const std::vector<Token> tokens = source::tokens_of(code);
  for (auto token = tokens.begin(); token != tokens.end(); ++token) {
    if (*token != "__shared__") continue;
    const char* line = code.data() + (code.rfind('\n', token->text.data() - code.data()) + 1);
    auto first = token;
    while (first != tokens.begin() && first[-1].text.data() >= line &&
           !first[-1].is_one_of({";", "{", "}", ":"}))
      --first;
    const auto end = std::find(token, tokens.end(), ";");
    if (end != tokens.end() && (end + 1 == tokens.end() || end[1] != "\\"))
      wrap_each_variable(code, {first, end + 1}, edits);
  }
}

}  // namespace warplab::toolchain
