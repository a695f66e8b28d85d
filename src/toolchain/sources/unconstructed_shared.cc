#include <algorithm>
#include <span>

#include "source/lexer.h"
#include "storage/text.h"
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

// `declaration` runs from __shared__ to its semicolon.
void wrap_each_variable(std::string_view code, Tokens declaration, bool is_static, Edits& edits) {
  const auto place = [&](const Token& token) -> std::size_t {
    return token.text.data() - code.data();
  };
  std::vector<const Token*> names{nullptr};
  std::vector<const Token*> ends;
  int depth = 0;
  int angles = 0;
  for (const Token& token : declaration.subspan(1)) {
    if (token.is_one_of({"extern", "static", "=", "{", "}", "\\", "#"})) return;
    depth += int{token == "(" || token == "["} - int{token == ")" || token == "]"};
    if (depth == 0) angles += int{token == "<"} - int{token == ">"};
    if (depth != 0 || angles != 0) continue;
    if (token.kind == Token::Kind::Word && (&token)[1] != "(") names.back() = &token;
    if (token != "," && token != ";") continue;
    if (names.back() == nullptr) return;
    ends.push_back(&token);
    names.push_back(nullptr);
  }
  if (ends.empty() || names[0] == &declaration[1] || is_number_or_pointer(names[0][-1])) return;

  const std::size_t start = place(declaration[1]);
  const std::string type =
      replace_all(std::string(code.substr(start, place(*names[0]) - start)), "\n", " ");
  if (!is_static) edits[place(declaration[0])] = "static _";
  edits[start] = std::string("union { ") + code[start];
  for (std::size_t index = 0; index < ends.size(); ++index) {
    edits[place(*ends[index])] = "; char __warplab_" + std::string(names[index]->text) +
                                 " = 0; };" +
                                 (*ends[index] == "," ? " static __shared__ union { " + type : "");
  }
}

}  // namespace

bool may_construct_objects(std::string_view code) {
  const std::vector<Token> tokens = source::tokens_of(code);
  for (auto token = tokens.begin(); token != tokens.end(); ++token) {
    if (token->is_one_of({"complex", "pair"})) return true;
    if (*token != "struct" && *token != "class") continue;
    const auto body = std::find_if(token, tokens.end(), [](const Token& each) {
      return each.is_one_of({"{", ";", ">", ","});
    });
    if (body == tokens.end() || *body != "{") continue;
    const auto name = std::find(token, body, ":") - 1;
    if (has_constructor_or_initialiser(name->text, {body + 1, tokens.end()})) return true;
  }
  return false;
}

// A union constructs only the member that has an initialiser, and an anonymous one takes the name
// of its first.
void leave_shared_unconstructed(std::string_view code, Edits& edits) {
  const std::vector<Token> tokens = source::tokens_of(code);
  for (auto token = tokens.begin(); token != tokens.end(); ++token) {
    if (*token != "__shared__") continue;
    const std::string_view above = code.substr(0, token->text.data() - code.data());
    const std::string_view before = trimmed(above.substr(above.rfind('\n') + 1), " \t");
    const bool is_static = before.ends_with("static");
    const bool starts =
        before.empty() || is_static || before.ends_with(';') || before.ends_with('{');
    const auto end = std::find(token, tokens.end(), ";");
    if (starts && !before.starts_with('#') && end != tokens.end() &&
        (end + 1 == tokens.end() || end[1] != "\\"))
      wrap_each_variable(code, {token, end + 1}, is_static, edits);
  }
}

}  // namespace warplab::toolchain
