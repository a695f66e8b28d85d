#include "teach/plain_text.h"

#include <algorithm>
#include <array>
#include <bit>
#include <sstream>

#include "support/language.h"

namespace warplab::teach {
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

// The wide characters that exercises use start at U+3000.
bool is_wide(std::string_view character) { return static_cast<u8>(character.front()) >= 0xe3; }

std::string wrapped_line(std::string_view line, std::size_t width) {
  constexpr std::string_view kNeverFirst = "，。、；：？！）”";
  std::size_t last_break = 0;
  for (std::size_t at = 0, cells = 0; at < line.size();) {
    const std::string_view character = line.substr(at, printable_length(line.substr(at)));
    if (character == " " || (is_wide(character) && !kNeverFirst.contains(character)))
      last_break = at;
    cells += is_wide(character) ? 2 : 1;
    if (cells > width && last_break != 0) {
      const std::string_view rest = line.substr(last_break + (line[last_break] == ' ' ? 1 : 0));
      return std::string(line.substr(0, last_break)) + '\n' + wrapped_line(rest, width);
    }
    at += character.size();
  }
  return std::string(line);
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

std::string abridged(std::string_view bytes, std::size_t most_lines) {
  constexpr std::size_t kBytesPerLine = 160;
  const std::size_t most_bytes = std::min(bytes.size(), most_lines * kBytesPerLine);
  std::size_t end = 0;
  for (std::size_t lines = 0; end < most_bytes && lines < most_lines; ++end) {
    if (bytes[end] == '\n') ++lines;
  }
  std::string text = printable(bytes.substr(0, end));
  if (!text.empty() && !text.ends_with('\n')) text += '\n';
  return end == bytes.size() ? text : text + tr("[the rest is left out]\n", "[其余内容已省略]\n");
}

std::string wrapped(std::string_view bytes, std::size_t width) {
  std::istringstream lines(printable(bytes));
  std::string text;
  for (std::string line; std::getline(lines, line);) text += wrapped_line(line, width) + '\n';
  return text;
}

std::string amount_text(double amount) {
  std::string text = fmt::format("{:.4f}", amount);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text;
}

std::string inked(std::string_view text, Ink ink, bool colour) {
  return colour ? fmt::format("\033[{}m{}\033[0m", static_cast<int>(ink), text) : std::string(text);
}

}  // namespace warplab::teach
