#pragma once

#include <string>
#include <string_view>

#include "report/printable.h"
#include "support/bits.h"

namespace warplab::teach {

using report::on_one_line;
using report::printable;

// The printable start of the text, and a line that says so if there was more.
std::string abridged(std::string_view bytes, std::size_t most_lines);

// Printable lines of at most `width` cells, broken at spaces and between Chinese characters.
std::string wrapped(std::string_view bytes, std::size_t width);

// 32, 1.25: with no separator or exponent, so that it serves in CSV too.
std::string amount_text(double amount);

enum class Ink : u8 { Bold = 1, Faint = 2, Red = 31, Green = 32, Yellow = 33, Cyan = 36 };
std::string inked(std::string_view text, Ink ink, bool colour);

}  // namespace warplab::teach
