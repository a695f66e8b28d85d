#include "ptx/lexer.h"

#include <algorithm>
#include <utility>

namespace warplab::ptx {
namespace {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_octal(char c) { return c >= '0' && c <= '7'; }
constexpr bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
constexpr bool continues_name(char c) {
  return is_letter(c) || is_digit(c) || c == '_' || c == '$' || static_cast<u8>(c) >= 0x80;
}

}  // namespace

Token Lexer::next() { return std::exchange(ahead_, scan()); }

bool Lexer::accept(std::string_view punctuation) {
  if (!at(punctuation)) return false;
  next();
  return true;
}

void Lexer::skip_line(u32 line) {
  while (!at(Token::Kind::End) && ahead_.line == line) next();
}

void Lexer::skip_past(char closing) {
  if (accept(std::string_view(&closing, 1))) return;
  const std::size_t found = text_.find(closing, position_);
  const std::size_t end = found == std::string_view::npos ? text_.size() : found + 1;
  line_ += static_cast<u32>(std::ranges::count(text_.substr(position_, end - position_), '\n'));
  position_ = end;
  next();
}

void Lexer::give_up_nesting() {
  if (overnested_line_ == 0) overnested_line_ = ahead_.line;
  position_ = text_.size();
  next();
}

void Lexer::skip_blanks() {
  while (position_ < text_.size()) {
    if (letter() == '/' && letter(1) == '/') {
      position_ = std::min(text_.find('\n', position_), text_.size());
    } else if (letter() == '/' && letter(1) == '*') {
      const std::size_t end = std::min(text_.find("*/", position_ + 2), text_.size() - 2) + 2;
      for (; position_ < end; ++position_) line_ += letter() == '\n' ? 1 : 0;
    } else if (static_cast<u8>(letter()) <= ' ') {
      line_ += letter() == '\n' ? 1 : 0;
      ++position_;
    } else {
      return;
    }
  }
}

void Lexer::scan_name(bool with_dots) {
  while (true) {
    if (continues_name(letter()) || (with_dots && letter() == '.' && continues_name(letter(1)))) {
      ++position_;
    } else if (letter() == ':' && letter(1) == ':') {
      position_ += 2;
    } else {
      return;
    }
  }
}

void Lexer::scan_number() {
  const bool decimal = !(letter() == '0' && is_letter(letter(1)) && (letter(1) | 0x20) != 'e');
  while (continues_name(letter()) || letter() == '.') {
    const bool exponent = decimal && (letter() | 0x20) == 'e';
    ++position_;
    if (exponent && (letter() == '+' || letter() == '-')) ++position_;
  }
}

Token Lexer::scan() {
  skip_blanks();
  if (position_ >= text_.size()) return {Token::Kind::End, {}, line_};
  std::size_t start = position_;
  const char first = letter();
  Token::Kind kind = Token::Kind::Punctuation;
  if (is_digit(first)) {
    kind = Token::Kind::Number;
    scan_number();
  } else if (continues_name(first) || (first == '%' && continues_name(letter(1)))) {
    kind = Token::Kind::Word;
    ++position_;
    scan_name(true);
  } else if (first == '.' && continues_name(letter(1))) {
    kind = Token::Kind::Directive;
    start = ++position_;
    scan_name(false);
  } else if (first == '"') {
    start = ++position_;
    while (position_ < text_.size() && letter() != '"') position_ += letter() == '\\' ? 2 : 1;
    const std::string_view contents = text_.substr(start, position_ - start);
    position_ = std::min(position_ + 1, text_.size());
    return {Token::Kind::String, contents, line_};
  } else {
    position_ += (first == '<' || first == '>') && letter(1) == first ? 2 : 1;
  }
  return {kind, text_.substr(start, position_ - start), line_};
}

std::string unescape(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size();) {
    if (text[at] != '\\' || at + 1 == text.size()) {
      plain += text[at++];
    } else if (!is_octal(text[++at])) {
      const char escaped = text[at++];
      plain += escaped == 'n' ? '\n' : escaped == 't' ? '\t' : escaped;
    } else {
      int code = 0;
      for (int digits = 0; digits < 3 && at < text.size() && is_octal(text[at]); ++digits) {
        code = code * 8 + (text[at++] - '0');
      }
      plain += static_cast<char>(code);
    }
  }
  return plain;
}

}  // namespace warplab::ptx
