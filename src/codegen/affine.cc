// The members of Algebra that keep a value affine.
#include "codegen/algebra.h"

namespace warplab::codegen {
namespace {

using llvm::APInt;
using llvm::CmpInst;
using llvm::Instruction;
using llvm::KnownBits;

// A range that is this many times shorter than a divisor seldom crosses one of its multiples.
constexpr u64 kSeldomCrosses = 8;
constexpr u64 kMostThresholds = 1024;

Value base_of(const Value& value) { return Algebra::scalar(value.ir, nullptr, value.known); }

Value offsets_of(const Value& value) {
  return Algebra::scalar(llvm::Constant::getNullValue(value.type()), value.table);
}

APInt possible_bits(const Value& value) {
  if (value.table == nullptr) return ~value.known.Zero;
  KnownBits offsets(value.bits());
  offsets.Zero = ~APInt(64, value.table->used_bits).trunc(value.bits());
  return ~KnownBits::computeForAddSub(true, false, false, value.known, offsets).Zero;
}

bool has_bounds(const Value& value) { return value.table->is_small && value.bits() >= 32; }

}  // namespace

std::pair<llvm::Value*, llvm::Value*> Algebra::bounds(const Value& a, bool is_signed) {
  llvm::Value* least =
      once_.CreateAdd(a.ir, llvm::ConstantInt::getSigned(a.type(), a.table->lowest));
  llvm::Value* most =
      once_.CreateAdd(a.ir, llvm::ConstantInt::getSigned(a.type(), a.table->highest));
  loop_.guard(once_.CreateICmp(is_signed ? CmpInst::ICMP_SLE : CmpInst::ICMP_ULE, least, most));
  return {least, most};
}

Algebra::Split Algebra::split(const Value& a) {
  const unsigned bits = std::min((a.known.Zero | a.known.One).countr_one(), a.bits() - 2);
  const u64 rest = a.known.One.getZExtValue() & low_bits(bits);
  const Value low = scalar(constant(a.bits(), rest).ir, a.table);
  return {bits, uniform_binary(Instruction::Sub, base_of(a), base_of(low)), low,
          a.table->is_small && static_cast<i64>(rest) + a.table->lowest >= 0 &&
              (rest + a.table->highest) >> bits == 0};
}

// For a sum or a difference, and for a product or a shift by a constant.
Value Algebra::linear(Binary op, const Value& a, const Value& b) {
  const bool scales = op == Instruction::Mul || op == Instruction::Shl;
  const Table* table = b.table == nullptr && !scales
                           ? a.table
                           : binary(op, offsets_of(a), scales ? b : offsets_of(b)).table;
  const Value base = uniform_binary(op, base_of(a), base_of(b));
  return scalar(base.ir, table, base.known);
}

std::optional<Value> Algebra::affine_binary(Binary op, const Value& a, const Value& b) {
  if (op == Instruction::Add || op == Instruction::Sub) return linear(op, a, b);
  if ((op == Instruction::Or || op == Instruction::Xor) &&
      !possible_bits(a).intersects(possible_bits(b)))
    return linear(Instruction::Add, a, b);
  if (a.is_constant() && Instruction::isCommutative(op)) return affine_binary(op, b, a);
  if (!b.is_constant()) return std::nullopt;
  const APInt& number = b.base();
  if (Instruction::isShift(op) && number.uge(a.bits())) return std::nullopt;
  if (op == Instruction::Mul || op == Instruction::Shl) return linear(op, a, b);
  if (Instruction::isShift(op)) return shift_right(op, a, number.getZExtValue());
  if (Instruction::isBitwiseLogicOp(op)) return mask_bits(op, a, number);
  std::optional<Value> quotient =
      divide(op == Instruction::SDiv || op == Instruction::SRem, a, number);
  if (!quotient || op == Instruction::SDiv || op == Instruction::UDiv) return quotient;
  return binary(Instruction::Sub, a, binary(Instruction::Mul, *quotient, b));
}

std::optional<Value> Algebra::mask_bits(Binary op, const Value& a, const APInt& mask) {
  const Split parts = split(a);
  const APInt low = APInt::getLowBitsSet(a.bits(), parts.bits);
  const auto applied = [&](const Value& to, const APInt& bits) {
    return binary(op, to, scalar(once_.getInt(bits)));
  };
  if (parts.is_disjoint)
    return binary(Instruction::Add, applied(parts.high, mask & ~low),
                  applied(parts.low, mask & low));
  // A carry from the low part may go anywhere, so the mask must treat all higher bits alike.
  const bool sets_high = (mask | low).isAllOnes();
  if (!sets_high && !mask.isSubsetOf(low)) return std::nullopt;
  const Value rest = applied(parts.low, mask);
  if (op == (sets_high ? Instruction::Or : Instruction::And)) return rest;
  return binary(op == Instruction::Xor && sets_high ? Instruction::Sub : Instruction::Add, rest,
                parts.high);
}

std::optional<Value> Algebra::shift_right(Binary op, const Value& a, unsigned count) {
  if (!has_bounds(a)) return std::nullopt;
  const Split parts = split(a);
  const Value by = constant(a.bits(), count);
  const bool seldom_crosses =
      unit_.description.speculates && (a.table->range() * kSeldomCrosses) >> count == 0;
  if (!parts.is_disjoint && count > parts.bits && !seldom_crosses) return std::nullopt;
  if (!parts.is_disjoint) {
    if (!unit_.description.speculates) return std::nullopt;
    const auto [least, most] = bounds(a, op == Instruction::AShr);
    if (count > parts.bits) {
      llvm::Value* shifted = once_.CreateBinOp(op, least, by.ir);
      loop_.guard(once_.CreateICmpEQ(shifted, once_.CreateBinOp(op, most, by.ir)));
      return scalar(shifted);
    }
  }
  return binary(Instruction::Add, binary(op, parts.high, by),
                binary(Instruction::AShr, parts.low, by));
}

std::optional<Value> Algebra::divide(bool is_signed, const Value& a, const APInt& divisor) {
  if (!has_bounds(a) || !unit_.description.speculates || !divisor.isStrictlyPositive())
    return std::nullopt;
  const Split parts = split(a);
  const bool is_shift = divisor.isPowerOf2() && divisor.logBase2() <= parts.bits;
  const bool never_crosses = parts.is_disjoint && divisor.countr_zero() >= parts.bits;
  if (!is_shift && !never_crosses && divisor.ult(a.table->range() * kSeldomCrosses))
    return std::nullopt;
  const auto [least, most] = bounds(a, is_signed);
  if (is_signed) loop_.guard(once_.CreateIsNotNeg(least));
  if (is_shift) return shift_right(Instruction::LShr, a, divisor.logBase2());
  llvm::Value* quotient = once_.CreateUDiv(least, once_.getInt(divisor));
  loop_.guard(once_.CreateICmpEQ(quotient, once_.CreateUDiv(most, once_.getInt(divisor))));
  return scalar(quotient);
}

std::optional<Value> Algebra::extend(bool is_signed, const Value& a, llvm::Type* to) {
  if (!has_bounds(a)) return std::nullopt;
  const Table& table = *a.table;
  const unsigned bits = to->getIntegerBitWidth();
  const APInt limit = is_signed ? APInt::getSignedMaxValue(a.bits()) : APInt::getMaxValue(a.bits());
  const i64 least = is_signed
                        ? a.known.getSignedMinValue().getSExtValue() + limit.getSExtValue() + 1
                        : static_cast<i64>(a.known.getMinValue().getZExtValue());
  const u64 room =
      (limit - (is_signed ? a.known.getSignedMaxValue() : a.known.getMaxValue())).getZExtValue();
  const bool may_wrap = least + table.lowest < 0 || room < static_cast<u64>(table.highest);
  if (may_wrap && !is_signed && table.ascends) {
    // As in `if (t >= d) s[t - d]`, the threads that would wrap may not be running.
    llvm::Value* skipped = Unit::load(
        once_, to, once_.CreateGEP(to, unit_.array_of(to, table.offsets), loop_.first_thread()));
    llvm::Value* first =
        once_.CreateZExt(once_.CreateAdd(a.ir, once_.CreateTrunc(skipped, a.type())), to);
    llvm::Value* base = once_.CreateSub(first, skipped);
    loop_.guard(once_.CreateICmpSLE(
        base, llvm::ConstantInt::get(to, limit.getZExtValue() - table.highest)));
    return scalar(base, &table, a.known.anyext(bits));
  }
  if (may_wrap && a.is_fixed()) return std::nullopt;
  if (may_wrap) bounds(a, is_signed);
  return scalar(once_.CreateIntCast(a.ir, to, is_signed), &table,
                is_signed ? a.known.sext(bits) : a.known.zext(bits));
}

// An index is clamped for the sake of the blocks at an edge.
std::optional<Value> Algebra::clamp(Predicate keeps_a, const Value& a, const Value& limit) {
  if (!unit_.description.speculates || limit.table != nullptr || !has_bounds(a) || a.is_fixed())
    return std::nullopt;
  const auto [least, most] = bounds(a, CmpInst::isSigned(keeps_a));
  loop_.guard(once_.CreateICmp(CmpInst::getNonStrictPredicate(keeps_a),
                               llvm::ICmpInst::isLT(keeps_a) ? most : least, limit.ir));
  return a;
}

// Looks up the mask of the threads below a threshold. A table with too many only knows all and
// none.
std::optional<Value> Algebra::compare_affine(Predicate predicate, const Value& a, const Value& b) {
  if (!unit_.description.speculates || b.table != nullptr || !has_bounds(a)) return std::nullopt;
  const Table& table = *a.table;
  // Equality may take either order, and indices wrap less often with a sign.
  const bool is_signed = !CmpInst::isUnsigned(predicate);
  if (a.is_fixed() && !llvm::ICmpInst::compare(a.base() + table.lowest, a.base() + table.highest,
                                               is_signed ? CmpInst::ICMP_SLE : CmpInst::ICMP_ULE)) {
    return std::nullopt;
  }
  llvm::Value* least = bounds(a, is_signed).first;
  const unsigned shift = std::countr_zero(table.used_bits);
  const u64 steps = table.range() >> shift;
  const bool is_dense = steps < kMostThresholds;
  const u64 rows = is_dense ? steps + 2 : 2;
  const unsigned words = unit_.mask_type->getNumElements();
  std::vector<i64> below(rows * words);
  for (unsigned thread = 0; thread < table.offsets.size(); ++thread) {
    const u64 row = is_dense ? ((table.offsets[thread] - table.lowest) >> shift) + 1 : 1;
    below[row * words + thread / exec::kWarpSize] |= exec::kLaneBit[thread % exec::kWarpSize];
  }
  for (std::size_t word = words; word < below.size(); ++word) below[word] |= below[word - words];
  llvm::Value* masks = unit_.array_of(once_.getInt32Ty(), below);

  const auto threads_below = [&](bool or_equal) {
    const Predicate strict = is_signed ? CmpInst::ICMP_SLT : CmpInst::ICMP_ULT;
    llvm::Value* has_any =
        once_.CreateICmp(or_equal ? CmpInst::getNonStrictPredicate(strict) : strict, least, b.ir);
    llvm::Value* reach =
        once_.CreateSub(once_.CreateSub(b.ir, least), constant(a.bits(), or_equal ? 0 : 1).ir);
    llvm::Value* step = once_.CreateBinaryIntrinsic(
        llvm::Intrinsic::umin, once_.CreateZExt(once_.CreateLShr(reach, shift), once_.getInt64Ty()),
        once_.getInt64(steps));
    if (!is_dense)
      loop_.guard(once_.CreateOr(once_.CreateNot(has_any),
                                 once_.CreateICmpEQ(step, once_.getInt64(steps))));
    llvm::Value* row = once_.CreateSelect(
        has_any, is_dense ? once_.CreateAdd(step, once_.getInt64(1)) : once_.getInt64(1),
        once_.getInt64(0));
    return unit_.load_mask(once_, once_.CreateGEP(unit_.mask_type, masks, row));
  };
  const bool is_opposite = predicate == CmpInst::ICMP_NE || llvm::ICmpInst::isGT(predicate) ||
                           llvm::ICmpInst::isGE(predicate);
  const Predicate direct = is_opposite ? CmpInst::getInversePredicate(predicate) : predicate;
  llvm::Value* mask = threads_below(!llvm::ICmpInst::isLT(direct));
  if (direct == CmpInst::ICMP_EQ)
    mask = once_.CreateAnd(mask, once_.CreateNot(threads_below(false)));
  return Value{.kind = Value::Kind::Mask, .ir = is_opposite ? once_.CreateNot(mask) : mask};
}

}  // namespace warplab::codegen
