#pragma once

#include <algorithm>
#include <cctype>
#include <string_view>

namespace warplab {

inline bool is_identifier_character(char character) {
  return std::isalnum(static_cast<unsigned char>(character)) != 0 || character == '_';
}

// The position of `word` where it is not part of a longer identifier, or npos.
inline std::size_t find_word(std::string_view text, std::string_view word, std::size_t from = 0) {
  for (std::size_t at = from; (at = text.find(word, at)) != std::string_view::npos; ++at) {
    const std::size_t end = at + word.size();
    const bool starts = at == 0 || !is_identifier_character(text[at - 1]);
    if (starts && (end == text.size() || !is_identifier_character(text[end]))) return at;
  }
  return std::string_view::npos;
}

inline bool has_word(std::string_view text, std::string_view word) {
  return find_word(text, word) != std::string_view::npos;
}

inline std::string_view without_leading(std::string_view text, std::string_view letters) {
  return text.substr(std::min(text.find_first_not_of(letters), text.size()));
}

inline std::string_view without_trailing(std::string_view text, std::string_view letters) {
  return text.substr(0, text.find_last_not_of(letters) + 1);
}

inline std::string_view trimmed(std::string_view text, std::string_view letters) {
  return without_trailing(without_leading(text, letters), letters);
}

// Removes and returns what comes before the first of `separators`.
inline std::string_view take_until(std::string_view& text, std::string_view separators) {
  const std::string_view piece = text.substr(0, text.find_first_of(separators));
  text.remove_prefix(std::min(piece.size() + 1, text.size()));
  return piece;
}

}  // namespace warplab
