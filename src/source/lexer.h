#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// C++ text as the preprocessor's tokens. Any text has some: code that does not compile, or one
// line.
namespace warplab::source {

struct Token {
  enum class Kind : std::uint8_t { Word, Number, Literal, Comment, Punctuation };

  Kind kind;
  // A part of the text that was read. A '>' stands alone, as it may close a template's arguments.
  std::string_view text;

  bool operator==(std::string_view spelling) const { return text == spelling; }
  bool is_one_of(std::initializer_list<std::string_view> spellings) const {
    return std::ranges::count(spellings, text) != 0;
  }
};

std::vector<Token> tokens_of(std::string_view text);

// With comments and the insides of literals blanked out, so positions still match.
std::string code_only(std::string_view text);
std::vector<std::string> code_only(std::vector<std::string> lines);

}  // namespace warplab::source
