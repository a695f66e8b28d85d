#pragma once

#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

#include "jit/description.h"
#include "jit/product.h"

namespace warplab::codegen {

std::unique_ptr<llvm::TargetMachine> machine_for(const std::string& triple, exec::SimdLevel level);

// Optimises the module, and gives the product its image. Any failure ends the process.
void add_image(llvm::Module& module, llvm::TargetMachine& machine, jit::Product& product);

}  // namespace warplab::codegen
