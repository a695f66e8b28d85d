#include "toolchain/source_text.h"

#include <algorithm>

#include "toolchain/text.h"

namespace warplab::toolchain {
namespace {

std::size_t end_of_quoted(std::string_view text, std::size_t start) {
  std::size_t at = start + 1;
  while (at < text.size() && text[at] != text[start] && text[at] != '\n') {
    at += text[at] == '\\' ? 2 : 1;
  }
  return at;
}

std::size_t end_of_raw_string(std::string_view text, std::size_t start) {
  const std::string_view rest = text.substr(start + 1);
  const std::string closing = ')' + std::string(rest.substr(0, rest.find('('))) + '"';
  return std::min(text.find(closing, start), text.size()) + closing.size() - 1;
}

}  // namespace

std::string code_only(std::string_view text) {
  std::string code(text);
  const auto blank = [&code](std::size_t from, std::size_t to) {
    for (to = std::min(to, code.size()); from < to; ++from) {
      if (code[from] != '\n') code[from] = ' ';
    }
    return to;
  };
  for (std::size_t at = 0; (at = text.find_first_of("/\"'", at)) != std::string_view::npos;) {
    const std::string_view rest = text.substr(at);
    const char before = at > 0 ? text[at - 1] : ' ';
    if (rest.starts_with("//")) {
      at = blank(at, text.find('\n', at));
    } else if (rest.starts_with("/*")) {
      at = blank(at, std::min(text.find("*/", at + 2), text.size()) + 2);
    } else if (rest[0] == '"' && before == 'R') {
      at = blank(at + 1, end_of_raw_string(text, at)) + 1;
    } else if (rest[0] == '"' || (rest[0] == '\'' && !is_identifier_character(before))) {
      at = blank(at + 1, end_of_quoted(text, at)) + 1;
    } else {
      ++at;
    }
  }
  return code;
}

}  // namespace warplab::toolchain
