#pragma once

#include <llvm/Analysis/InstSimplifyFolder.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include <set>

#include "codegen/value.h"
#include "jit/description.h"
#include "jit/frame.h"
#include "jit/product.h"

namespace warplab::codegen {

using Builder = llvm::IRBuilder<llvm::InstSimplifyFolder>;
using jit::Width;

// One attempt at a kernel's function: what its parts share, and where things lie in its Frame.
// A mask has a bit for each thread of the block.
class Unit {
 public:
  static constexpr const char* kEntryName = "kernel";
  // Two vectors of AVX2 or NEON hide more of each other's waiting than they lose in registers.
  static unsigned lanes_for(exec::SimdLevel level) {
    return level == exec::SimdLevel::Baseline ? 8 : 16;
  }

  Unit(llvm::Module& into, const jit::Description& described, Tables& known_tables);

  llvm::BasicBlock* new_block() const { return llvm::BasicBlock::Create(context, "", function); }
  Builder builder(llvm::BasicBlock* at_end) const {
    return Builder(at_end, llvm::InstSimplifyFolder(module.getDataLayout()));
  }
  // Goes on in a new block if the condition holds, as it nearly always does.
  void require(Builder& at, llvm::Value* condition, llvm::BasicBlock* otherwise) const;
  llvm::Value* temporary(llvm::Type* type) const;

  llvm::IntegerType* integer(unsigned bits) const { return llvm::IntegerType::get(context, bits); }
  llvm::IntegerType* type_of(Width width) const {
    return integer(width == Width::Predicate ? 1 : width == Width::Narrow ? 32 : 64);
  }
  llvm::FixedVectorType* strip_of(llvm::Type* type) const {
    return llvm::FixedVectorType::get(type, lanes);
  }
  llvm::Constant* vector_of(llvm::Type* element, llvm::ArrayRef<i64> values) const;
  // An array in memory, which equal arrays share.
  llvm::Value* array_of(llvm::Type* element, llvm::ArrayRef<i64> values);

  static llvm::Value* offset(Builder& at, llvm::Value* pointer, i64 bytes) {
    return at.CreatePtrAdd(pointer, at.getInt64(bytes));
  }
  static llvm::Value* load(Builder& at, llvm::Type* type, llvm::Value* pointer) {
    return at.CreateAlignedLoad(type, pointer, llvm::Align(1));
  }
  static void store(Builder& at, llvm::Value* value, llvm::Value* pointer) {
    at.CreateAlignedStore(value, pointer, llvm::Align(1));
  }
  llvm::Value* field(Builder& at, std::size_t bytes) const {
    return offset(at, frame, static_cast<i64>(bytes));
  }
  llvm::Value* pointer_in(Builder& at, std::size_t bytes) const {
    return load(at, at.getPtrTy(), field(at, bytes));
  }
  llvm::Value* base_of_slot(Builder& at, u32 slot) const;
  llvm::Value* lanes_of_slot(Builder& at, u32 slot, Width width) const;

  llvm::Value* running(Builder& at) const { return field(at, offsetof(jit::Frame, running)); }
  llvm::Value* live(Builder& at) const { return field(at, offsetof(jit::Frame, live)); }
  llvm::Value* rest(Builder& at) const { return field(at, offsetof(jit::Frame, rest)); }
  llvm::Value* load_mask(Builder& at, llvm::Value* pointer) const {
    return load(at, mask_type, pointer);
  }
  llvm::Constant* mask_where(llvm::function_ref<bool(unsigned thread)> holds) const;
  // An integer with a bit for each strip that has any of the mask's threads.
  llvm::Value* strips_of(Builder& at, llvm::Value* mask) const;
  // Between a strip's truths and an integer with a bit for each.
  llvm::Value* truths_of(Builder& at, llvm::Value* bits) const;
  llvm::Value* bits_of(Builder& at, llvm::Value* truths) const {
    return at.CreateBitCast(truths, integer(lanes));
  }
  llvm::Value* any(Builder& at, llvm::Value* mask) const;

  // Adds the note to the product, and calls one of the frame's functions with it.
  u32 add_note(jit::SegmentNote note);
  llvm::Value* call_out(Builder& at, std::size_t member, u32 note) const;
  i32 number_of(const Table* table);
  // Accesses with one key share a window.
  u32 window_for(i64 key);

  llvm::Module& module;
  llvm::LLVMContext& context;
  const jit::Description& description;
  Tables& tables;
  const unsigned lanes;
  llvm::FixedVectorType* const mask_type;
  llvm::Function* const function;
  llvm::Value* const frame;
  // The first has the temporaries, and the second returns false.
  llvm::BasicBlock* const entry;
  llvm::BasicBlock* const gone;
  jit::Product product;
  // Those that loads have used so far.
  std::set<u32> loaded_windows;

 private:
  llvm::Value* values_;
  llvm::Value* registers_;
  std::map<llvm::Constant*, llvm::GlobalVariable*> arrays_;
  std::map<const Table*, i32> numbers_;
  std::map<i64, u32> windows_;
};

}  // namespace warplab::codegen
