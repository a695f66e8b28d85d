#pragma once

#include "codegen/algebra.h"

namespace warplab::codegen {

// The plain definitions of the lanewise instructions, as clang compiled them with the engine.
class LaneFunctions {
 public:
  // The file has each one's `in_bitcode`; see exec/binding/lanewise.h.
  LaneFunctions(const std::string& bitcode_file, llvm::LLVMContext& context);

  // By Op::definition_name. Null if it has a loop, a call or the like, and so cannot be widened.
  const llvm::Function* find(const std::string& name);

  // Computes a function's results, of these types, for all threads at once.
  static std::vector<Value> apply(const llvm::Function& function, u64 mode,
                                  llvm::ArrayRef<Value> sources,
                                  llvm::ArrayRef<llvm::Type*> results, Algebra& algebra);

  const std::string& triple() const { return module_->getTargetTriple(); }

 private:
  std::unique_ptr<llvm::Module> module_;
  std::map<std::string, const llvm::Function*> found_;
};

}  // namespace warplab::codegen
