#include "passes/checks.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>
#include <llvm/Support/Path.h>

#include <set>
#include <string>
#include <vector>

#include "support/source_line.h"

namespace warplab::passes {
namespace {

// A larger variable stays in local memory, which the checker knows to start unset.
constexpr unsigned kMostMarkedBytes = 512;

llvm::CallInst* call_assembly(llvm::IRBuilder<>& builder, llvm::Type* result,
                              const std::string& text, llvm::StringRef constraints,
                              llvm::ArrayRef<llvm::Value*> arguments = {}) {
  std::vector<llvm::Type*> types;
  for (const llvm::Value* argument : arguments) types.push_back(argument->getType());
  auto* type = llvm::FunctionType::get(result, types, false);
  const bool has_effect = result->isVoidTy();
  llvm::CallInst* call = builder.CreateCall(
      type, llvm::InlineAsm::get(type, text, constraints, has_effect), arguments);
  call->setDoesNotThrow();
  call->setMemoryEffects(has_effect ? llvm::MemoryEffects::inaccessibleMemOnly()
                                    : llvm::MemoryEffects::none());
  if (has_effect) return call;
  // It may be deleted, but not moved, which would lose its line.
  call->addFnAttr(llvm::Attribute::WillReturn);
  call->setConvergent();
  return call;
}

// `number` keeps the optimiser from merging the marks of two variables, and their lines.
llvm::Value* unset_value(llvm::IRBuilder<>& builder, llvm::Type* type, unsigned bits,
                         unsigned number) {
  const unsigned width = std::max(bits, 16U);
  const std::string size = ".b" + std::to_string(width);
  const std::string name = "unset" + std::to_string(number);
  llvm::Value* value =
      call_assembly(builder, builder.getIntNTy(width),
                    "{ .reg " + size + ' ' + name + "; mov" + size + " $0, " + name + "; }",
                    width == 16   ? "=h"
                    : width == 32 ? "=r"
                                  : "=l");
  return builder.CreateBitOrPointerCast(builder.CreateTrunc(value, builder.getIntNTy(bits)), type);
}

// Each is a structure and an index.
using Members = std::set<std::pair<const llvm::Type*, std::uint64_t>>;

// The front end spells some padding as a byte, which only differs in being never used.
bool is_padding(const llvm::Type* type, unsigned index, const Members& used) {
  if (!type->isStructTy() || used.contains({type, index})) return false;
  return type->getStructElementType(index)->isIntegerTy(8);
}

void store_unset(llvm::IRBuilder<>& builder, const llvm::DataLayout& layout, llvm::Type* type,
                 llvm::Value* address, unsigned number, const Members& used) {
  // It is padding, or text, which is copied with its unset end. Local memory has marks of its own.
  if (type->isArrayTy() && type->getArrayElementType()->isIntegerTy(8)) return;
  if (type->isAggregateType()) {
    const auto count = static_cast<unsigned>(type->isArrayTy() ? type->getArrayNumElements()
                                                               : type->getStructNumElements());
    for (unsigned index = 0; index < count; ++index) {
      if (is_padding(type, index, used)) continue;
      store_unset(builder, layout, llvm::GetElementPtrInst::getTypeAtIndex(type, index),
                  builder.CreateConstInBoundsGEP2_32(type, address, 0, index), number, used);
    }
    return;
  }
  const auto bits = static_cast<unsigned>(layout.getTypeSizeInBits(type));
  if (type->isVectorTy() || (bits != 8 && bits != 16 && bits != 32 && bits != 64)) return;
  builder.CreateAlignedStore(unset_value(builder, type, bits, number), address, llvm::Align(1));
}

llvm::SmallVector<llvm::Value*, 2> addresses_used_by(llvm::Instruction& instruction) {
  if (auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(&instruction)) {
    return {copy->getRawDest(), copy->getRawSource()};
  }
  if (llvm::Value* address = llvm::getLoadStorePointerOperand(&instruction)) return {address};
  llvm::SmallVector<llvm::Value*, 2> addresses;
  // An atomic function uses its pointer at once, and a reference must be to an element.
  if (auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction)) {
    const llvm::Function* callee = call->getCalledFunction();
    const bool is_atomic = callee != nullptr && callee->getName().contains("atomic");
    for (unsigned index = 0; index < call->arg_size(); ++index) {
      if ((is_atomic && index == 0) || call->getParamDereferenceableBytes(index) != 0) {
        addresses.push_back(call->getArgOperand(index));
      }
    }
  } else if (auto* exit = llvm::dyn_cast<llvm::ReturnInst>(&instruction)) {
    if (exit->getFunction()->getAttributes().getRetDereferenceableBytes() != 0) {
      addresses.push_back(exit->getReturnValue());
    }
  }
  return addresses;
}

// One level of `a[i]` or `a.b`, as the front end writes it.
llvm::GEPOperator* as_selection(llvm::Value* address) {
  auto* step = llvm::dyn_cast<llvm::GEPOperator>(address);
  return step != nullptr && step->getSourceElementType()->isAggregateType() ? step : nullptr;
}

bool is_zero(const llvm::Value* index) {
  const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(index);
  return constant != nullptr && constant->isZero();
}

// Whether the array at `array` has an end of its own, within something larger or on the stack.
bool is_bounded(llvm::Value* array) {
  if (llvm::isa<llvm::AllocaInst>(array)) return true;
  auto* outer = llvm::dyn_cast<llvm::GEPOperator>(array);
  if (outer == nullptr) return false;
  const llvm::Value* choice = *std::prev(outer->idx_end());
  const auto* whole = llvm::dyn_cast<llvm::StructType>(outer->getSourceElementType());
  // `tile[0][i]` is a way to walk a whole tile.
  if (whole == nullptr || outer->getNumIndices() == 1) return !is_zero(choice);
  // A structure's last array may stand for a longer one.
  const auto* member = llvm::dyn_cast<llvm::ConstantInt>(choice);
  return member != nullptr && member->getZExtValue() + 1 < whole->getNumElements();
}

void mark_indices_of(llvm::Instruction& access, llvm::Value* address) {
  llvm::IRBuilder<> builder(&access);
  for (llvm::GEPOperator* step = nullptr; (step = as_selection(address)) != nullptr;) {
    address = step->getPointerOperand();
    // Pointer arithmetic may leave the array that the pointer was taken from.
    if (step->getNumIndices() != 2 || !is_zero(step->getOperand(1))) return;
    const llvm::Type* type = step->getSourceElementType();
    if (!type->isArrayTy() || type->getArrayNumElements() < 2 || !is_bounded(address)) continue;
    llvm::Value* index = step->getOperand(2);
    const auto* known = llvm::dyn_cast<llvm::ConstantInt>(index);
    if (known != nullptr && known->getValue().ult(type->getArrayNumElements())) continue;
    // 0 stands for a local array, whose address would keep it out of registers; 1 for any other.
    llvm::Value* whole = llvm::getUnderlyingObject(address);
    llvm::Value* named = builder.getInt64(llvm::isa<llvm::AllocaInst>(whole) ? 0 : 1);
    if (llvm::isa<llvm::GlobalVariable>(whole)) {
      named = builder.CreatePtrToInt(builder.CreateAddrSpaceCast(whole, builder.getPtrTy()),
                                     builder.getInt64Ty());
    }
    call_assembly(builder, builder.getVoidTy(),
                  "pmevent " + std::to_string(type->getArrayNumElements()) + ", $0, $1;", "l,l",
                  {builder.CreateSExtOrTrunc(index, builder.getInt64Ty()), named});
  }
}

std::vector<llvm::Instruction*> all_instructions(llvm::Module& module) {
  std::vector<llvm::Instruction*> all;
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction : llvm::instructions(function)) all.push_back(&instruction);
  }
  return all;
}

Members used_members(llvm::Module& module) {
  Members used;
  for (llvm::Instruction* instruction : all_instructions(module)) {
    const llvm::GEPOperator* step = as_selection(instruction);
    if (step == nullptr || step->getNumIndices() != 2) continue;
    if (const auto* index = llvm::dyn_cast<llvm::ConstantInt>(step->getOperand(2)))
      used.emplace(step->getSourceElementType(), index->getZExtValue());
  }
  return used;
}

}  // namespace

void mark_unset_variables(llvm::Module& module) {
  const llvm::DataLayout& layout = module.getDataLayout();
  const Members used = used_members(module);
  unsigned number = 0;
  for (llvm::Instruction* instruction : all_instructions(module)) {
    auto* start = llvm::dyn_cast<llvm::IntrinsicInst>(instruction);
    if (start == nullptr || start->getIntrinsicID() != llvm::Intrinsic::lifetime_start) continue;
    auto* variable = llvm::dyn_cast<llvm::AllocaInst>(
        start->getArgOperand(start->arg_size() - 1)->stripPointerCasts());
    if (variable == nullptr || variable->isArrayAllocation() ||
        layout.getTypeAllocSize(variable->getAllocatedType()) > kMostMarkedBytes) {
      continue;
    }
    llvm::IRBuilder<> builder(start->getNextNode());
    builder.SetCurrentDebugLocation(start->getDebugLoc());
    store_unset(builder, layout, variable->getAllocatedType(), variable, number++, used);
  }
}

void mark_indices(llvm::Module& module) {
  for (llvm::Instruction* instruction : all_instructions(module)) {
    for (llvm::Value* address : addresses_used_by(*instruction)) {
      mark_indices_of(*instruction, address);
    }
  }
}

void name_callers(llvm::Module& module) {
  const auto path_of = [](const llvm::DILocation* place) {
    llvm::SmallString<128> path = place->getFilename();
    if (!llvm::sys::path::is_absolute(path)) {
      path = place->getDirectory();
      llvm::sys::path::append(path, place->getFilename());
    }
    return path.str().str();
  };
  llvm::LLVMContext& context = module.getContext();
  for (llvm::Instruction* instruction : all_instructions(module)) {
    const llvm::DILocation* place = instruction->getDebugLoc();
    if (place == nullptr || place->getInlinedAt() == nullptr) continue;
    std::string names = path_of(place);
    for (const auto* call = place->getInlinedAt(); call != nullptr; call = call->getInlinedAt())
      names += kInlinedAt + path_of(call) + ':' + std::to_string(call->getLine());
    auto* scope = llvm::DILexicalBlockFile::get(context, place->getScope(),
                                                llvm::DIFile::get(context, names, ""), 0);
    instruction->setDebugLoc(llvm::DILocation::get(context, place->getLine(), place->getColumn(),
                                                   scope, place->getInlinedAt()));
  }
}

}  // namespace warplab::passes
