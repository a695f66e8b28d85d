#pragma once

#include <string>
#include <string_view>

// Users' text stays text, wherever it is shown.
namespace warplab::report {

// Any bytes as valid UTF-8 that can steer no terminal and break no XML: control characters other
// than tab and line feed, and whatever is not a character, become U+FFFD.
std::string printable(std::string_view bytes);
// The same, with spaces for tabs and line feeds.
std::string on_one_line(std::string_view bytes);

// Safe between tags and within quoted attributes.
std::string escape_markup(std::string_view text);

}  // namespace warplab::report
