#include "source/python.h"

#include <algorithm>
#include <cctype>

#include "support/text.h"

namespace warplab::source {
namespace {

bool is_dotted_name(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '.' || letter >= 0x80;
  });
}

}  // namespace

bool is_python_file(std::string_view path) { return path.ends_with(".py"); }

std::string_view python_comment(std::string_view line) {
  char quote = 0;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const char letter = line[at];
    if (quote == 0 && letter == '#') return line.substr(at);
    if (letter == '\\') {
      ++at;
    } else if (letter == quote) {
      quote = 0;
    } else if (quote == 0 && (letter == '"' || letter == '\'')) {
      quote = letter;
    }
  }
  return {};
}

std::string tensor_made_by(std::string_view line) {
  line.remove_suffix(python_comment(line).size());
  const std::size_t equals = line.find('=');
  if (equals == std::string_view::npos || line.contains(';')) return "";
  const std::string_view target = line.substr(0, equals);
  const std::string_view name = trimmed(target.substr(0, target.find(':')), " \t");
  const std::string_view value = trimmed(line.substr(equals + 1), " \t");
  if (!is_dotted_name(name) || value.starts_with('=') || name == "else") return "";

  // What the frameworks' own functions make on the way never reaches a kernel of the user's.
  const bool is_frameworks = !value.starts_with("torch.ops.") &&
                             (value.starts_with("torch.") || value.starts_with("cuda.") ||
                              value.starts_with("gpuarray.") || value.contains(".mem_alloc("));
  const std::size_t open = value.find('(');
  if (is_frameworks || open == std::string_view::npos) return std::string(name);
  const bool is_method = value.contains(".new_") || value.ends_with(".cuda()");
  const std::string_view arguments = value.substr(open + 1);
  const bool is_plain_call =
      arguments.ends_with(')') && arguments.find_first_of("(+-*/@") == std::string_view::npos;
  return is_method || is_plain_call ? std::string(name) : "";
}

}  // namespace warplab::source
