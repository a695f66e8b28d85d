#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// The user's text, read in the same way for compiling it and for quoting it.
namespace warplab::report {

// A source file's bytes as UTF-8 with the same lines, each ending in a line feed. It understands
// UTF-8, UTF-16 and UTF-32 with or without a byte-order mark, GBK, and Windows-1252.
std::string decode_source(std::string_view bytes);

// None if it cannot be read.
std::vector<std::string> source_lines(const std::string& file);

using SourceLookup = std::function<std::span<const std::string>(const std::string& file)>;
// It reads each file once. The lines last as long as it or any copy of it does.
SourceLookup cached_source_lines();

}  // namespace warplab::report
