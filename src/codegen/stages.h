#pragma once

#include <llvm/Target/TargetMachine.h>

#include "codegen/lane_functions.h"

namespace warplab::codegen {

std::unique_ptr<llvm::TargetMachine> machine_for(const std::string& triple, exec::SimdLevel level);

// Adds the kernel's function to an empty module. The product lacks only its image.
jit::Product write_kernel(llvm::Module& module, const jit::Description& description,
                          LaneFunctions& functions);

// Optimises the module, and gives the product its image. Any failure ends the process.
void add_image(llvm::Module& module, llvm::TargetMachine& machine, jit::Product& product);

}  // namespace warplab::codegen
