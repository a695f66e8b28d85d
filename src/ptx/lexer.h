#pragma once

#include <string>
#include <string_view>

#include "support/bits.h"

namespace warplab::ptx {

struct Token {
  enum class Kind : u8 {
    End,
    Word,       // a name or a mnemonic, dots included
    Directive,  // without its dot
    Number,
    String,  // without its quotes, still escaped
    Punctuation,
  };

  Kind kind = Kind::End;
  std::string_view text;
  u32 line = 1;
};

// Of brackets in an operand, and of blocks in a function.
inline constexpr int kMaxNesting = 256;

// Reads PTX one token ahead.
class Lexer {
 public:
  explicit Lexer(std::string_view text) : text_(text) { next(); }

  const Token& peek() const { return ahead_; }
  Token next();

  bool at(Token::Kind kind) const { return ahead_.kind == kind; }
  bool at(std::string_view punctuation) const {
    return ahead_.kind == Token::Kind::Punctuation && ahead_.text == punctuation;
  }
  bool accept(std::string_view punctuation);

  // Skips the remaining tokens of `line`, for directives that end without a semicolon.
  void skip_line(u32 line);
  // Skips to just after the next `closing` character, without reading the tokens between.
  void skip_past(char closing);

  // For a parser that has met more nesting than it takes: ends the text, and remembers where.
  void give_up_nesting();
  // 0 if none has.
  u32 overnested_line() const { return overnested_line_; }

 private:
  void skip_blanks();
  Token scan();
  void scan_name(bool with_dots);
  void scan_number();
  char letter(std::size_t ahead = 0) const {
    return position_ + ahead < text_.size() ? text_[position_ + ahead] : '\0';
  }

  std::string_view text_;
  std::size_t position_ = 0;
  u32 line_ = 1;
  u32 overnested_line_ = 0;
  Token ahead_;
};

// The text of a String token with its C escapes resolved.
std::string unescape(std::string_view text);

}  // namespace warplab::ptx
