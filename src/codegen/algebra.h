#pragma once

#include "codegen/strip_loop.h"

namespace warplab::codegen {

// LLVM's scalar operations, on the values of a whole block. Each result is of the cheapest kind
// that its operands allow. It knows nothing of PTX.
class Algebra {
 public:
  using Binary = llvm::Instruction::BinaryOps;
  using Cast = llvm::Instruction::CastOps;
  using Predicate = llvm::CmpInst::Predicate;

  explicit Algebra(StripLoop& loop) : loop_(loop), unit_(loop.unit), once_(loop.prelude) {}

  static Value scalar(llvm::Value* ir, const Table* table = nullptr, llvm::KnownBits known = {});
  static Value lanes(llvm::Value* ir);
  Value constant(unsigned bits, u64 value) const;
  Value tabulate(llvm::function_ref<llvm::APInt(unsigned thread)> in_thread) const;

  Value binary(Binary op, const Value& a, const Value& b);
  Value compare(Predicate predicate, const Value& a, const Value& b);
  Value cast(Cast op, const Value& a, llvm::Type* to);
  Value select(const Value& condition, const Value& a, const Value& b);
  // For a truth that hardly ever holds: false, if the interpreter can be left the strips where it
  // does.
  Value seldom(const Value& truth);
  Value freeze(Value a);
  Value negate_float(const Value& a);
  Value intrinsic(llvm::Intrinsic::ID id, llvm::Type* result, llvm::ArrayRef<Value> arguments);

 private:
  // An affine value as a uniform multiple of 2^bits, and a fixed rest.
  struct Split {
    unsigned bits = 0;
    Value high;
    Value low;
    // The rest has no bits beyond those.
    bool is_disjoint = false;
  };

  Value uniform_binary(Binary op, const Value& a, const Value& b);
  Value logic(Binary op, const Value& a, const Value& b);
  Value divide_lanes(Binary op, const Value& a, const Value& b);

  // In affine.cc. Each gives nothing where its result would not be affine.
  std::optional<Value> affine_binary(Binary op, const Value& a, const Value& b);
  Value linear(Binary op, const Value& a, const Value& b);
  std::optional<Value> mask_bits(Binary op, const Value& a, const llvm::APInt& mask);
  std::optional<Value> shift_right(Binary op, const Value& a, unsigned count);
  std::optional<Value> divide(bool is_signed, const Value& a, const llvm::APInt& divisor);
  std::optional<Value> extend(bool is_signed, const Value& a, llvm::Type* to);
  std::optional<Value> clamp(Predicate keeps_a, const Value& a, const Value& limit);
  std::optional<Value> compare_affine(Predicate predicate, const Value& a, const Value& b);
  Split split(const Value& a);
  // The least and the most over the block, with a guard that no thread's value has wrapped.
  std::pair<llvm::Value*, llvm::Value*> bounds(const Value& a, bool is_signed);

  StripLoop& loop_;
  Unit& unit_;
  Builder& once_;
};

}  // namespace warplab::codegen
