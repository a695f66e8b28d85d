#include "teach/plain_text.h"

#include <algorithm>
#include <bit>
#include <sstream>

#include "support/language.h"

namespace warplab::teach {
namespace {

// Of valid UTF-8.
std::string_view first_character(std::string_view text) {
  return text.substr(0, std::max(std::countl_one(static_cast<u8>(text.front())), 1));
}

// The wide characters that exercises use start at U+3000.
bool is_wide(std::string_view character) { return static_cast<u8>(character.front()) >= 0xe3; }

std::string wrapped_line(std::string_view line, std::size_t width) {
  constexpr std::string_view kNeverFirst = "，。、；：？！）”";
  std::size_t last_break = 0;
  for (std::size_t at = 0, cells = 0; at < line.size();) {
    const std::string_view character = first_character(line.substr(at));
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
