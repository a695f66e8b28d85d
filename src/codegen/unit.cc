#include "codegen/unit.h"

#include <llvm/IR/MDBuilder.h>

#include "exec/values/register_file.h"

namespace warplab::codegen {
namespace {

llvm::Function* declare_entry(llvm::Module& module) {
  llvm::IRBuilder<> types(module.getContext());
  auto* function = llvm::Function::Create(
      llvm::FunctionType::get(types.getInt8Ty(), {types.getPtrTy(), types.getInt32Ty()}, false),
      llvm::Function::ExternalLinkage, Unit::kEntryName, module);
  function->setDoesNotThrow();
  // The image is not linked with anything, and may be loaded anywhere.
  function->addFnAttr("no-jump-tables", "true");
  function->addFnAttr("no-builtins");
  function->addFnAttr("prefer-vector-width", "512");
  return function;
}

}  // namespace

Unit::Unit(llvm::Module& into, const jit::Description& described, Tables& known_tables)
    : module(into),
      context(into.getContext()),
      description(described),
      tables(known_tables),
      lanes(lanes_for(described.simd)),
      mask_type(llvm::FixedVectorType::get(
          integer(32), std::bit_ceil(divide_up(described.threads, exec::kWarpSize)))),
      function(declare_entry(into)),
      frame(function->getArg(0)),
      entry(new_block()),
      gone(new_block()),
      product{.windows = jit::kSharedWindowIndex + 1} {
  Builder at = builder(entry);
  values_ = pointer_in(at, offsetof(jit::Frame, values));
  registers_ = pointer_in(at, offsetof(jit::Frame, registers));
  builder(gone).CreateRet(at.getInt8(0));
}

void Unit::require(Builder& at, llvm::Value* condition, llvm::BasicBlock* otherwise) const {
  llvm::BasicBlock* next = new_block();
  at.CreateCondBr(condition, next, otherwise, llvm::MDBuilder(context).createLikelyBranchWeights());
  at.SetInsertPoint(next);
}

llvm::Value* Unit::temporary(llvm::Type* type) const {
  return llvm::IRBuilder<>(entry, entry->begin()).CreateAlloca(type);
}

llvm::Constant* Unit::vector_of(llvm::Type* element, llvm::ArrayRef<i64> values) const {
  std::vector<llvm::Constant*> constants;
  for (const i64 value : values) constants.push_back(llvm::ConstantInt::getSigned(element, value));
  return llvm::ConstantVector::get(constants);
}

llvm::Value* Unit::array_of(llvm::Type* element, llvm::ArrayRef<i64> values) {
  const std::size_t size = element->getIntegerBitWidth() / 8;
  std::string bytes;
  for (const i64& value : values) bytes.append(reinterpret_cast<const char*>(&value), size);
  llvm::Constant* contents = llvm::ConstantDataArray::getRaw(bytes, values.size(), element);
  llvm::GlobalVariable*& array = arrays_[contents];
  if (array == nullptr) {
    array = new llvm::GlobalVariable(module, contents->getType(), true,
                                     llvm::GlobalValue::PrivateLinkage, contents);
    array->setAlignment(llvm::Align(64));
  }
  return array;
}

llvm::Value* Unit::base_of_slot(Builder& at, u32 slot) const {
  return offset(at, values_,
                static_cast<i64>(slot * sizeof(exec::Value) + offsetof(exec::Value, base)));
}

llvm::Value* Unit::lanes_of_slot(Builder& at, u32 slot, Width width) const {
  const u64 within = width == Width::Predicate ? 0
                     : width == Width::Narrow  ? exec::Slots::kNarrowOffset
                                               : description.wide_offset;
  return offset(at, registers_, static_cast<i64>(slot * description.slot_stride + within));
}

llvm::Constant* Unit::mask_where(llvm::function_ref<bool(unsigned)> holds) const {
  std::vector<u32> words(mask_type->getNumElements());
  for (unsigned thread = 0; thread < description.threads; ++thread)
    words[thread / exec::kWarpSize] |= holds(thread) ? exec::kLaneBit[thread % exec::kWarpSize] : 0;
  return llvm::ConstantDataVector::get(context, words);
}

llvm::Value* Unit::strips_of(Builder& at, llvm::Value* mask) const {
  const unsigned strips = mask_type->getNumElements() * exec::kWarpSize / lanes;
  llvm::Value* by_strip =
      at.CreateBitCast(mask, llvm::FixedVectorType::get(integer(lanes), strips));
  return at.CreateZExt(at.CreateBitCast(at.CreateIsNotNull(by_strip), integer(strips)),
                       integer(std::max(strips, 64U)));
}

llvm::Value* Unit::truths_of(Builder& at, llvm::Value* bits) const {
  if (description.simd == exec::SimdLevel::Avx512)
    return at.CreateBitCast(bits, strip_of(at.getInt1Ty()));
  // Without mask registers, LLVM would do that cast one lane at a time.
  const std::vector<i64> own(exec::kLaneBit.begin(), exec::kLaneBit.begin() + lanes);
  return at.CreateIsNotNull(
      at.CreateAnd(at.CreateVectorSplat(lanes, at.CreateZExt(bits, at.getInt32Ty())),
                   vector_of(at.getInt32Ty(), own)));
}

llvm::Value* Unit::any(Builder& at, llvm::Value* mask) const {
  return at.CreateIsNotNull(
      at.CreateBitCast(at.CreateIsNotNull(mask), integer(mask_type->getNumElements())));
}

u32 Unit::add_note(jit::SegmentNote note) {
  product.segments.push_back(std::move(note));
  return static_cast<u32>(product.segments.size() - 1);
}

llvm::Value* Unit::call_out(Builder& at, std::size_t member, u32 note) const {
  return at.CreateTrunc(at.CreateCall(function->getFunctionType(), pointer_in(at, member),
                                      {frame, at.getInt32(note)}),
                        at.getInt1Ty());
}

i32 Unit::number_of(const Table* table) {
  if (table == nullptr) return jit::Holding::kUniform;
  const auto [known, is_new] = numbers_.try_emplace(table, static_cast<i32>(numbers_.size()));
  if (is_new) product.tables.emplace_back(table->offsets.begin(), table->offsets.end());
  return known->second;
}

u32 Unit::window_for(i64 key) {
  const auto [known, is_new] = windows_.try_emplace(key, product.windows);
  product.windows += is_new ? 1 : 0;
  return known->second;
}

}  // namespace warplab::codegen
