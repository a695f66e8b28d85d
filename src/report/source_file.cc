#include "report/source_file.h"

#include <iconv.h>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <map>
#include <memory>
#include <optional>
#include <sstream>

namespace warplab::report {
namespace {

using namespace std::string_view_literals;

bool is_ascii(char byte) { return static_cast<unsigned char>(byte) < 0x80; }

std::optional<std::string> to_utf8(std::string_view bytes, const char* encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) return std::nullopt;
  std::string input(bytes);
  std::string output(bytes.size() * 3, '\0');
  char* from = input.data();
  char* to = output.data();
  std::size_t unread = input.size();
  std::size_t room = output.size();
  iconv(converter, &from, &unread, &to, &room);
  iconv_close(converter);
  if (unread != 0) return std::nullopt;
  output.resize(output.size() - room);
  return output;
}

// Without a mark, the zero bytes of ASCII characters give the encoding away.
const char* wide_encoding(std::string_view bytes) {
  if (bytes.starts_with("\xff\xfe\0\0"sv) || bytes.find("\0\0\0"sv) == 1) return "UTF-32LE";
  if (bytes.starts_with("\0\0"sv)) return "UTF-32BE";
  if (bytes.starts_with("\xff\xfe") || bytes.find('\0') == 1) return "UTF-16LE";
  if (bytes.starts_with("\xfe\xff") || bytes.starts_with('\0')) return "UTF-16BE";
  return nullptr;
}

// Accented Western letters can be valid GBK too, but they stand alone among ASCII letters. A GBK
// character may end in a backslash, which would join the next line to a comment.
bool looks_like_gbk(std::string_view bytes) {
  int balance = 0;
  for (std::size_t at = 0; at + 1 < bytes.size(); ++at) {
    if (is_ascii(bytes[at])) continue;
    const std::string_view rest = bytes.substr(++at);
    if (rest.starts_with("\\\n") || rest.starts_with("\\\r")) return true;
    balance += is_ascii(rest[0]) ? -1 : 1;
  }
  return balance >= 0;
}

std::string as_utf8(std::string_view bytes) {
  std::optional<std::string> text;
  if (const char* encoding = wide_encoding(bytes)) text = to_utf8(bytes, encoding);
  if (!text && std::ranges::all_of(bytes, is_ascii)) text = bytes;
  if (!text) text = to_utf8(bytes, "UTF-8");
  if (!text && looks_like_gbk(bytes)) text = to_utf8(bytes, "GB18030");
  if (!text) text = to_utf8(bytes, "WINDOWS-1252");
  return text ? *std::move(text) : std::string(bytes);
}

}  // namespace

std::string decode_source(std::string_view bytes) {
  const std::string decoded = as_utf8(bytes);
  std::string_view text = decoded;
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  // DOS editors end a file with Ctrl-Z.
  if (text.ends_with('\x1a')) text.remove_suffix(1);

  std::string lines;
  lines.reserve(text.size());
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (!text.substr(at).starts_with("\r\n")) lines += text[at] == '\r' ? '\n' : text[at];
  }
  return lines;
}

std::vector<std::string> source_lines(const std::string& file) {
  // Reading a pipe such as /dev/stdin would take the program's input.
  if (std::error_code error; !std::filesystem::is_regular_file(file, error)) return {};
  std::ostringstream bytes;
  bytes << std::ifstream(file, std::ios::binary).rdbuf();
  std::istringstream text(decode_source(bytes.view()));
  std::vector<std::string> lines;
  for (std::string line; std::getline(text, line);) lines.push_back(line);
  return lines;
}

SourceLookup cached_source_lines() {
  const auto files = std::make_shared<std::map<std::string, std::vector<std::string>>>();
  return [files](const std::string& file) {
    const auto [entry, is_new] = files->try_emplace(file);
    if (is_new) entry->second = source_lines(file);
    return std::span(entry->second);
  };
}

}  // namespace warplab::report
