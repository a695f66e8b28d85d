#pragma once

#include <string>

#include "ptx/syntax.h"
#include "support/error.h"

namespace warplab::ptx {

// A module's syntax tree takes many times the memory of its text.
inline constexpr u64 kMaxTextBytes = u64{128} << 20;

// Fails for more than kMaxTextBytes, so that compressed text can be refused before it is unpacked.
Result<> check_size(u64 text_bytes);

// Directives that warplab does not know are skipped, so that a new toolkit's metadata does no harm.
Result<Module> parse(std::string text);

}  // namespace warplab::ptx
