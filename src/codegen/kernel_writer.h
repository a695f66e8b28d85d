#pragma once

#include "codegen/lane_functions.h"

namespace warplab::codegen {

// Adds the kernel's function to an empty module. The product lacks only its image.
jit::Product write_kernel(llvm::Module& module, const jit::Description& description,
                          LaneFunctions& functions);

}  // namespace warplab::codegen
