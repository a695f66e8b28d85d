#pragma once

#include "runtime/library_call.h"

namespace warplab::runtime {

// As LibraryRun::multiply_on_tensor_cores.
void multiply_in_tiles(LibraryRun& run, const TensorCoreProduct& product);

}  // namespace warplab::runtime
