#pragma once

#include <span>
#include <string>
#include <vector>

namespace warplab::source {

// The pointers into `array` through which the last of these lines may read, or write. They are
// those that the earlier lines derive from it, as `float* sums = (float*)&pool[n];` does, and it
// itself.
std::vector<std::string> pointers_into(const std::string& array, std::span<const std::string> code,
                                       bool writes);

// Whether the line takes a member of an element, as in `a[i].x`, and that may be of `array`, which
// the host may call d_a.
bool may_select_member(std::string_view array, std::string_view line);

}  // namespace warplab::source
