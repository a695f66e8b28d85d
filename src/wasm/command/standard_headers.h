#pragma once

#include "storage/files.h"
#include "storage/text.h"

namespace warplab::toolchain {

// The headers from `folders` that the source, or a header of its own, includes unconditionally.
// None if it defines a macro that could change them. Compiling just these ahead hides no missing
// #include.
Strings standard_headers_of(const Path& source, const Strings& folders);

}  // namespace warplab::toolchain
