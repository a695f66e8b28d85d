#include "codegen/transfers.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/PatternMatch.h>

namespace warplab::codegen {
namespace {

// `base + index * 2^shift`, as in `array[index]`, with a uniform base and an index of 32 bits.
struct Subscript {
  llvm::Value* base = nullptr;
  llvm::Value* index = nullptr;
  unsigned shift = 0;
  bool is_signed = false;
};

std::optional<Subscript> as_subscript(Builder& once, llvm::Value* addresses) {
  using namespace llvm::PatternMatch;
  constexpr unsigned kMostShift = 12;
  Subscript found{once.getInt64(0)};
  for (llvm::Value* rest = addresses; found.shift <= kMostShift;) {
    llvm::Value* a = nullptr;
    llvm::Value* b = nullptr;
    const llvm::APInt* number = nullptr;
    if (match(rest, m_ZExtOrSExt(m_Value(found.index)))) {
      found.is_signed = llvm::isa<llvm::SExtInst>(rest);
      return found.index->getType()->isIntOrIntVectorTy(32) ? std::optional(found) : std::nullopt;
    }
    if (match(rest, m_Add(m_Value(a), m_Value(b)))) {
      // Only the prelude makes splats.
      if (llvm::getSplatValue(a) != nullptr) std::swap(a, b);
      llvm::Value* uniform = llvm::getSplatValue(b);
      if (uniform == nullptr) break;
      found.base = once.CreateAdd(found.base, once.CreateShl(uniform, found.shift));
    } else if (match(rest, m_c_Mul(m_Value(a), m_Power2(number)))) {
      found.shift += number->logBase2();
    } else if (match(rest, m_Shl(m_Value(a), m_APInt(number)))) {
      found.shift += number->getLimitedValue(kMostShift + 1);
    } else {
      break;
    }
    rest = a;
  }
  return std::nullopt;
}

// The prelude works out which indices are valid, so the loop needs no lanes of 64 bits.
PlacedLanes place_subscript(StripLoop& loop, const Subscript& of, llvm::Value* window_address,
                            llvm::Value* window_size, u32 bytes) {
  constexpr u64 kFarthest = u64{1} << 60;
  Builder& once = loop.prelude;
  Builder& at = loop.body;
  llvm::Value* start = once.CreateSub(of.base, window_address);
  loop.guard(once.CreateIsNull(once.CreateAnd(start, bytes - 1)));
  loop.guard(once.CreateICmpULT(once.CreateAdd(start, once.getInt64(kFarthest)),
                                once.getInt64(2 * kFarthest)));
  const auto larger = [&](llvm::Value* value, i64 least) {
    return once.CreateBinaryIntrinsic(llvm::Intrinsic::smax, value, once.getInt64(least));
  };
  llvm::Value* lowest =
      larger(once.CreateNeg(once.CreateAShr(start, of.shift)), of.is_signed ? INT32_MIN : 0);
  llvm::Value* room = once.CreateSub(once.CreateSub(window_size, once.getInt64(bytes)), start);
  llvm::Value* highest =
      once.CreateBinaryIntrinsic(llvm::Intrinsic::smin, once.CreateAShr(room, of.shift),
                                 once.getInt64(of.is_signed ? INT32_MAX : UINT32_MAX));
  llvm::Value* count = larger(once.CreateAdd(once.CreateSub(highest, lowest), once.getInt64(1)), 0);
  const auto in_lanes = [&](llvm::Value* value) {
    return once.CreateVectorSplat(loop.unit.lanes, once.CreateTrunc(value, once.getInt32Ty()));
  };
  return {at.CreateAdd(at.CreateShl(of.index, of.shift), in_lanes(start)),
          at.CreateICmpULT(at.CreateSub(of.index, in_lanes(lowest)), in_lanes(count))};
}

}  // namespace

PlacedLanes place_lanes(StripLoop& loop, llvm::Value* addresses, llvm::Value* window_address,
                        llvm::Value* window_size, u32 bytes) {
  Builder& once = loop.prelude;
  Builder& at = loop.body;
  const unsigned lanes = loop.unit.lanes;
  const auto shift = static_cast<unsigned>(std::countr_zero(bytes));
  llvm::Type* type = addresses->getType()->getScalarType();
  const bool is_wide = type->isIntegerTy(64);
  if (const auto subscript = is_wide ? as_subscript(once, addresses) : std::nullopt;
      subscript && subscript->shift >= shift) {
    return place_subscript(loop, *subscript, window_address, window_size, bytes);
  }
  llvm::Type* words = loop.unit.strip_of(at.getInt32Ty());
  llvm::Value* whole = at.CreateSub(
      addresses, once.CreateVectorSplat(lanes, once.CreateTrunc(window_address, type)));
  llvm::Value* offsets = at.CreateTrunc(whole, words);
  // Rotating puts a misaligned offset out of range too.
  llvm::Value* index = at.CreateIntrinsic(words, llvm::Intrinsic::fshr,
                                          {offsets, offsets, llvm::ConstantInt::get(words, shift)});
  llvm::Value* count = once.CreateTrunc(once.CreateLShr(window_size, shift), at.getInt32Ty());
  llvm::Value* is_valid = at.CreateICmpULT(index, once.CreateVectorSplat(lanes, count));
  if (!is_wide) return {offsets, is_valid};
  llvm::Value* halves =
      at.CreateBitCast(whole, llvm::FixedVectorType::get(at.getInt32Ty(), 2 * lanes));
  llvm::Value* high = at.CreateShuffleVector(halves, llvm::createStrideMask(1, 2, lanes));
  return {offsets, at.CreateAnd(is_valid, at.CreateIsNull(high))};
}

}  // namespace warplab::codegen
