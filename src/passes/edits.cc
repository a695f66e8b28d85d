#include "passes/edits.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

namespace warplab::passes {
namespace {

constexpr unsigned kWidestAccess = 16;
constexpr unsigned kLongestWideCopy = 64;

constexpr llvm::StringLiteral kGridConstant = "warplab_grid_constant";

bool only_loads(const llvm::User* user) {
  if (!llvm::isa<llvm::GetElementPtrInst>(user)) return llvm::isa<llvm::LoadInst>(user);
  return llvm::all_of(user->users(), only_loads);
}

// A frozen value keeps the optimiser from loading its members one by one, on other lines.
void widen(llvm::MemIntrinsic& call, bool freezes = false) {
  const llvm::Align wide(kWidestAccess);
  const auto* length = llvm::dyn_cast<llvm::ConstantInt>(call.getLength());
  const auto bytes = length != nullptr ? length->getZExtValue() : 0;
  if (bytes == 0 || bytes % kWidestAccess != 0 || bytes > kLongestWideCopy || call.isVolatile() ||
      call.getDestAlign().valueOrOne() < wide) {
    return;
  }
  llvm::IRBuilder<> builder(&call);
  llvm::Type* words = llvm::FixedVectorType::get(builder.getInt32Ty(), bytes / 4);
  llvm::Value* value = llvm::Constant::getNullValue(words);
  if (auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(&call)) {
    if (copy->getSourceAlign().valueOrOne() < wide) return;
    value = builder.CreateAlignedLoad(words, copy->getRawSource(), wide);
    if (freezes) value = builder.CreateFreeze(value);
  } else if (call.getArgOperand(1) != builder.getInt8(0)) {
    return;
  }
  builder.CreateAlignedStore(value, call.getRawDest(), wide);
  call.eraseFromParent();
}

// Whether it is one side of an `if` with an `else`, or of `?:`.
bool has_alternative(const llvm::BasicBlock& block) {
  const llvm::BasicBlock* test = block.getSinglePredecessor();
  const llvm::BasicBlock* join = block.getSingleSuccessor();
  return test != nullptr && join != nullptr && llvm::succ_size(test) == 2 &&
         llvm::all_of(successors(test), [join](const llvm::BasicBlock* side) {
           return side->getSingleSuccessor() == join;
         });
}

}  // namespace

void keep_prints_together(llvm::Module& module) {
  if (llvm::Function* print = module.getFunction("vprintf")) print->setConvergent();
}

void mark_grid_constants(llvm::Module& module) {
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction : make_early_inc_range(instructions(function))) {
      auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
      llvm::StringRef text;
      if (call == nullptr || call->getIntrinsicID() != llvm::Intrinsic::var_annotation ||
          !llvm::getConstantStringInfo(call->getArgOperand(1), text) || text != kGridConstant) {
        continue;
      }
      if (auto* parameter = llvm::dyn_cast<llvm::Argument>(call->getArgOperand(0))) {
        parameter->addAttr(llvm::Attribute::get(module.getContext(), kGridConstant));
      }
      call->eraseFromParent();
    }
  }
}

void keep_grid_constants_in_place(llvm::Module& module) {
  for (llvm::Function& function : module) {
    for (llvm::Argument& parameter : function.args()) {
      if (!function.getAttributes().hasParamAttr(parameter.getArgNo(), kGridConstant)) continue;
      const std::string text = ("cvta.param.u64 $0, " + function.getName() + "_param_" +
                                llvm::Twine(parameter.getArgNo()) + ";")
                                   .str();
      llvm::IRBuilder<> builder(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
      llvm::Value* address = builder.CreateCall(llvm::InlineAsm::get(
          llvm::FunctionType::get(parameter.getType(), false), text, "=l", false));
      parameter.replaceUsesWithIf(address,
                                  [](llvm::Use& use) { return !only_loads(use.getUser()); });
    }
  }
}

void widen_copies(llvm::Module& module) {
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction : make_early_inc_range(instructions(function))) {
      if (auto* call = llvm::dyn_cast<llvm::MemIntrinsic>(&instruction)) widen(*call);
    }
  }
}

void keep_vector_loads_whole(llvm::Module& module) {
  for (llvm::Function& function : module) {
    if (function.hasOptNone()) continue;
    for (llvm::Instruction& instruction : make_early_inc_range(instructions(function))) {
      auto* copy = llvm::dyn_cast<llvm::MemCpyInst>(&instruction);
      if (copy == nullptr || !has_alternative(*copy->getParent())) continue;
      const auto* length = llvm::dyn_cast<llvm::ConstantInt>(copy->getLength());
      const llvm::Value* source = llvm::getUnderlyingObject(copy->getRawSource());
      if (length != nullptr && length->equalsInt(kWidestAccess) &&
          llvm::isa<llvm::LoadInst>(source))
        widen(*copy, true);
    }
  }
}

void restore_lines_of_loads(llvm::Module& module) {
  for (llvm::Function& function : module) {
    llvm::DenseMap<llvm::Value*, llvm::DILocation*> first_use;
    for (llvm::BasicBlock& block : reverse(function)) {
      for (llvm::Instruction& instruction : reverse(block)) {
        llvm::DILocation* place = instruction.getDebugLoc();
        if (place == nullptr) place = first_use.lookup(&instruction);
        if (place == nullptr) continue;
        if (llvm::isa<llvm::LoadInst>(instruction)) instruction.setDebugLoc(place);
        for (llvm::Value* operand : instruction.operands()) first_use[operand] = place;
      }
    }
  }
}

void note_cluster_dims(llvm::Module& module) {
  const llvm::GlobalVariable* annotations = module.getNamedGlobal("llvm.global.annotations");
  if (annotations == nullptr) return;
  // Each holds its subject, text, file, line and arguments.
  for (const llvm::Value* entry : annotations->getInitializer()->operands()) {
    const auto field = [entry](unsigned index) {
      return llvm::cast<llvm::User>(entry)->getOperand(index)->stripPointerCasts();
    };
    llvm::StringRef text;
    if (!llvm::getConstantStringInfo(field(1), text) || text != "warplab_cluster_dims") continue;
    std::string comment = ("// " + text + " " + field(0)->getName()).str();
    if (const auto* arguments = llvm::dyn_cast<llvm::GlobalVariable>(field(4))) {
      for (const llvm::Value* argument : arguments->getInitializer()->operands()) {
        if (const auto* extent = llvm::dyn_cast<llvm::ConstantInt>(argument)) {
          comment += ' ' + std::to_string(extent->getZExtValue());
        }
      }
    }
    module.appendModuleInlineAsm(comment);
  }
}

}  // namespace warplab::passes
