#pragma once

#include <algorithm>
#include <cctype>
#include <string_view>

namespace warplab {

inline bool is_identifier_character(char character) {
  return std::isalnum(static_cast<unsigned char>(character)) != 0 || character == '_';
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
