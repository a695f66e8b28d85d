#pragma once

#include "debug/values/viewpoint.h"

namespace warplab::debug {

// By C's rules.
Value evaluate(const source::Expression& expression, const Viewpoint& from);
bool is_true(const source::Expression& expression, const Viewpoint& from);

}  // namespace warplab::debug
