#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/text.h"

namespace warplab {

using Strings = std::vector<std::string>;

inline void append(Strings& to, const Strings& more) {
  to.insert(to.end(), more.begin(), more.end());
}

// The pieces between any of the `separators`, without the empty ones.
Strings split(std::string_view text, std::string_view separators);
std::string replace_all(std::string text, std::string_view from, std::string_view to);
std::string lower_case(std::string text);
// As one word of a POSIX shell's command.
std::string shell_quoted(const std::string& text);

// The rest of the line after the first `marker`; empty if there is none.
std::string_view line_after(std::string_view text, std::string_view marker);
// The digits at the start of `text`.
std::optional<unsigned> leading_number(std::string_view text);

}  // namespace warplab
