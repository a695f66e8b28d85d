#include "report/printable.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "support/bits.h"

namespace warplab::report {
namespace {

// The length of the character at the start of `bytes`, or 0 if it is damaged or unwanted.
std::size_t printable_length(std::string_view bytes) {
  const auto first = static_cast<u8>(bytes.front());
  const auto length = static_cast<std::size_t>(std::countl_one(first));
  if (length == 0) return (first >= ' ' && first != 0x7f) || first == '\t' || first == '\n' ? 1 : 0;
  if (length == 1 || length > 4 || length > bytes.size()) return 0;

  u32 code = first & (0x7fU >> length);
  for (const char next : bytes.substr(1, length - 1)) {
    if ((next & 0xc0) != 0x80) return 0;
    code = code << 6 | (next & 0x3f);
  }
  // The two-byte forms start after the C1 controls.
  constexpr std::array<u32, 3> kLeast{0xa0, 0x800, 0x10000};
  const bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
  const bool is_character = code <= 0x10ffff && !is_surrogate && (code & 0xfffe) != 0xfffe;
  return code >= kLeast[length - 2] && is_character ? length : 0;
}

}  // namespace

std::string printable(std::string_view bytes) {
  std::string text;
  while (!bytes.empty()) {
    if (bytes.starts_with("\r\n")) bytes.remove_prefix(1);
    const std::size_t length = printable_length(bytes);
    text += length == 0 ? "\uFFFD" : bytes.substr(0, length);
    bytes.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return text;
}

std::string on_one_line(std::string_view bytes) {
  std::string text = printable(bytes);
  std::ranges::replace_if(text, [](char letter) { return letter == '\n' || letter == '\t'; }, ' ');
  return text;
}

std::string escape_markup(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    const bool special = c == '&' || c == '<' || c == '>' || c == '"' || c == '\'';
    escaped += special ? fmt::format("&#{};", static_cast<int>(c)) : std::string(1, c);
  }
  return escaped;
}

}  // namespace warplab::report
