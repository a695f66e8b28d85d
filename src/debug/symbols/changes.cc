#include "debug/symbols/changes.h"

#include <algorithm>

#include "source/lexer.h"

namespace warplab::debug {
namespace {

using source::Token;

bool is_changed_between(const Token& before, const Token& after) {
  if (before.is_one_of({".", "->", "::"}) || after.is_one_of({".", "->", "[", "("})) return false;
  if (before.is_one_of({"++", "--"}) || after.is_one_of({"++", "--"})) return true;
  return before != "*" && after.kind == Token::Kind::Punctuation && after.text.ends_with('=') &&
         !after.is_one_of({"==", "!=", "<=", ">="});
}

}  // namespace

std::vector<u32> lines_that_change(std::string_view name, std::span<const std::string> code,
                                   u32 first, bool is_parameter) {
  std::vector<u32> lines;
  Token before{Token::Kind::Punctuation, ";"};
  u32 statement = first;
  int depth = is_parameter ? -1 : 0;
  for (u32 line = first; line - 1 < code.size(); ++line) {
    const std::vector<Token> tokens = source::tokens_of(code[line - 1]);
    for (auto token = tokens.begin(); token != tokens.end(); before = *token++) {
      if (before.is_one_of({";", "{", "}"})) statement = line;
      depth += int{*token == "{"} - int{*token == "}"};
      if (*token == "}" && depth < 0) return lines;
      if (*token != name || token + 1 == tokens.end()) continue;
      const bool is_declared =
          before.kind == Token::Kind::Word && !before.is_one_of({"else", "do", "return"});
      if (is_declared && line != first) return lines;
      if (!is_declared && is_changed_between(before, token[1])) lines.push_back(statement);
    }
  }
  return lines;
}

}  // namespace warplab::debug
