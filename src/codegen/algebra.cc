#include "codegen/algebra.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>

#include "exec/memory/addresses.h"

namespace warplab::codegen {
namespace {

using llvm::APInt;
using llvm::Instruction;
using llvm::KnownBits;

APInt fold(Algebra::Binary op, const APInt& a, const APInt& b) {
  if (Instruction::isIntDivRem(op) && b.isZero()) return b;
  // clang-format off
  switch (op) {
    case Instruction::Add: return a + b;
    case Instruction::Sub: return a - b;
    case Instruction::Mul: return a * b;
    case Instruction::UDiv: return a.udiv(b);
    case Instruction::SDiv: return a.sdiv(b);
    case Instruction::URem: return a.urem(b);
    case Instruction::SRem: return a.srem(b);
    case Instruction::Shl: return a.shl(b);
    case Instruction::LShr: return a.lshr(b);
    case Instruction::AShr: return a.ashr(b);
    case Instruction::And: return a & b;
    case Instruction::Or: return a | b;
    default: return a ^ b;
  }
  // clang-format on
}

KnownBits known_of(Algebra::Binary op, const KnownBits& a, const KnownBits& b) {
  const bool shifts_within = b.isConstant() && b.getConstant().ult(a.getBitWidth());
  // clang-format off
  switch (op) {
    case Instruction::Add: return KnownBits::computeForAddSub(true, false, false, a, b);
    case Instruction::Sub: return KnownBits::computeForAddSub(false, false, false, a, b);
    case Instruction::Mul: return KnownBits::mul(a, b);
    case Instruction::Shl: return shifts_within ? KnownBits::shl(a, b) : KnownBits();
    case Instruction::LShr: return shifts_within ? KnownBits::lshr(a, b) : KnownBits();
    case Instruction::AShr: return shifts_within ? KnownBits::ashr(a, b) : KnownBits();
    case Instruction::And: return a & b;
    case Instruction::Or: return a | b;
    case Instruction::Xor: return a ^ b;
    default: return {};
  }
  // clang-format on
}

Origin origin_of(Algebra::Binary op, const Value& a, const Value& b) {
  if (op == Instruction::Sub) return b.origin == kNoOrigin ? a.origin : kNoOrigin;
  if (op != Instruction::Add && op != Instruction::Or) return kNoOrigin;
  return a.origin == kNoOrigin ? b.origin : b.origin == kNoOrigin ? a.origin : kNoOrigin;
}

bool can_tabulate(const llvm::Type* type) {
  return type->isIntegerTy() && type->getIntegerBitWidth() <= 64;
}

}  // namespace

Value Algebra::scalar(llvm::Value* ir, const Table* table, KnownBits known) {
  // Only what no thread will use can be undefined.
  if (llvm::isa<llvm::UndefValue>(ir)) ir = llvm::Constant::getNullValue(ir->getType());
  if (!ir->getType()->isIntegerTy()) return {.ir = ir};
  if (const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(ir))
    known = KnownBits::makeConstant(constant->getValue());
  if (known.isUnknown()) known = KnownBits(ir->getType()->getIntegerBitWidth());
  if (!known.isConstant()) return {.ir = ir, .table = table, .known = known};
  const u64 address = known.getConstant().getLimitedValue();
  const exec::Space space = exec::locate(exec::Space::Generic, address).space;
  return {.ir = llvm::ConstantInt::get(ir->getType(), known.getConstant()),
          .table = table,
          .known = known,
          .origin = space == exec::Space::Shared  ? kSharedOrigin
                    : space == exec::Space::Local ? kLocalOrigin
                                                  : kNoOrigin};
}

Value Algebra::lanes(llvm::Value* ir) {
  if (const auto* constant = llvm::dyn_cast<llvm::Constant>(ir);
      constant && constant->getSplatValue())
    return scalar(constant->getSplatValue());
  return {.kind = Value::Kind::Lanes, .ir = ir};
}

Value Algebra::constant(unsigned bits, u64 value) const {
  return scalar(llvm::ConstantInt::get(unit_.integer(bits), value & low_bits(bits)));
}

Value Algebra::tabulate(llvm::function_ref<APInt(unsigned)> in_thread) const {
  const APInt first = in_thread(0);
  std::vector<i64> offsets(unit_.description.threads);
  for (unsigned thread = 0; thread < offsets.size(); ++thread)
    offsets[thread] = (in_thread(thread) - first).getSExtValue();
  return scalar(llvm::ConstantInt::get(unit_.context, first),
                unit_.tables.intern(std::move(offsets)));
}

Value Algebra::uniform_binary(Binary op, const Value& a, const Value& b) {
  return scalar(once_.CreateBinOp(op, a.ir, b.ir), nullptr,
                a.type()->isIntegerTy() ? known_of(op, a.known, b.known) : KnownBits());
}

Value Algebra::logic(Binary op, const Value& a, const Value& b) {
  return {.kind = Value::Kind::Mask,
          .ir = once_.CreateBinOp(op, loop_.mask_of(a), loop_.mask_of(b))};
}

// The truncated quotient of two doubles is exact up to 32 bits, and no CPU divides integer vectors.
Value Algebra::divide_lanes(Binary op, const Value& a, const Value& b) {
  if (a.bits() > 32) {
    // Only running threads are kept from dividing by zero.
    const Value divisor = select(lanes(loop_.active), b, constant(b.bits(), 1));
    return lanes(loop_.body.CreateBinOp(op, loop_.lanes_of(a), loop_.lanes_of(divisor)));
  }
  const bool is_signed = op == Instruction::SDiv || op == Instruction::SRem;
  const auto as_double = [&](const Value& each) {
    return cast(is_signed ? Instruction::SIToFP : Instruction::UIToFP, each, once_.getDoubleTy());
  };
  const Value quotient = cast(is_signed ? Instruction::FPToSI : Instruction::FPToUI,
                              binary(Instruction::FDiv, as_double(a), as_double(b)), a.type());
  if (op == Instruction::SDiv || op == Instruction::UDiv) return quotient;
  return binary(Instruction::Sub, a, binary(Instruction::Mul, quotient, b));
}

Value Algebra::binary(Binary op, const Value& a, const Value& b) {
  Value result = [&] {
    if (a.is_uniform() && b.is_uniform()) return uniform_binary(op, a, b);
    if (a.is_fixed() && b.is_fixed())
      return tabulate(
          [&](unsigned thread) { return fold(op, a.in_thread(thread), b.in_thread(thread)); });
    if (a.bits() == 1 && Instruction::isBitwiseLogicOp(op) && !a.is_lanes() && !b.is_lanes())
      return logic(op, a, b);
    if (a.is_scalar() && b.is_scalar() && a.bits() > 1) {
      if (const std::optional<Value> affine = affine_binary(op, a, b)) return *affine;
    }
    if (Instruction::isIntDivRem(op) && !b.is_constant()) return divide_lanes(op, a, b);
    return lanes(loop_.body.CreateBinOp(op, loop_.lanes_of(a), loop_.lanes_of(b)));
  }();
  if (!result.is_fixed()) result.origin = origin_of(op, a, b);
  return result;
}

Value Algebra::compare(Predicate predicate, const Value& a, const Value& b) {
  if (a.is_uniform() && b.is_uniform()) return scalar(once_.CreateCmp(predicate, a.ir, b.ir));
  if (a.is_fixed() && b.is_fixed()) {
    return tabulate([&](unsigned thread) {
      return APInt(
          1, llvm::ICmpInst::compare(a.in_thread(thread), b.in_thread(thread), predicate) ? 1 : 0);
    });
  }
  if (a.is_scalar() && b.is_scalar()) {
    const auto mask = a.table != nullptr
                          ? compare_affine(predicate, a, b)
                          : compare_affine(llvm::CmpInst::getSwappedPredicate(predicate), b, a);
    if (mask) return *mask;
  }
  return lanes(loop_.body.CreateCmp(predicate, loop_.lanes_of(a), loop_.lanes_of(b)));
}

Value Algebra::cast(Cast op, const Value& a, llvm::Type* to) {
  const bool resizes =
      op == Instruction::Trunc || op == Instruction::ZExt || op == Instruction::SExt;
  const unsigned bits = to->getScalarSizeInBits();
  const auto resized = [&](const auto& from) {
    return op == Instruction::SExt ? from.sext(bits) : from.zextOrTrunc(bits);
  };
  if (a.is_scalar() && a.table != nullptr && resizes && can_tabulate(to)) {
    if (op != Instruction::Trunc) {
      if (const std::optional<Value> affine = extend(op == Instruction::SExt, a, to))
        return *affine;
    } else if (bits > 1 || a.is_fixed()) {
      const Value offsets = tabulate(
          [&](unsigned thread) { return APInt(64, a.table->offsets[thread]).trunc(bits); });
      return scalar(once_.CreateTrunc(a.ir, to), offsets.table, resized(a.known));
    }
    if (a.is_fixed())
      return tabulate([&](unsigned thread) { return resized(a.in_thread(thread)); });
  }
  Builder& at = a.is_uniform() ? once_ : loop_.body;
  llvm::Value* ir = a.is_uniform() ? at.CreateCast(op, a.ir, to)
                                   : at.CreateCast(op, loop_.lanes_of(a), unit_.strip_of(to));
  // LLVM would drop a round trip through a double, and with it the quieting of a NaN.
  if (op == Instruction::FPExt && !llvm::isa<llvm::Constant>(ir))
    ir = at.CreateArithmeticFence(ir, ir->getType());
  return a.is_uniform() ? scalar(ir, nullptr, resizes ? resized(a.known) : KnownBits()) : lanes(ir);
}

Value Algebra::select(const Value& condition, const Value& a, const Value& b) {
  if (condition.is_constant()) return condition.base().isOne() ? a : b;
  Value result = [&] {
    if (condition.is_uniform() && a.is_scalar() && b.is_scalar() && a.table == b.table) {
      return scalar(once_.CreateSelect(condition.ir, a.ir, b.ir), a.table,
                    a.known.intersectWith(b.known));
    }
    if (condition.is_fixed() && a.is_fixed() && b.is_fixed() && can_tabulate(a.type())) {
      return tabulate([&](unsigned thread) {
        return (condition.in_thread(thread).isOne() ? a : b).in_thread(thread);
      });
    }
    if (a.bits() == 1 && !condition.is_lanes() && !a.is_lanes() && !b.is_lanes())
      return logic(Instruction::Xor, b,
                   logic(Instruction::And, condition, logic(Instruction::Xor, a, b)));
    llvm::Value* chooser = condition.is_uniform() ? condition.ir : loop_.lanes_of(condition);
    return lanes(loop_.body.CreateSelect(chooser, loop_.lanes_of(a), loop_.lanes_of(b)));
  }();
  result.origin = a.origin == b.origin ? a.origin : kNoOrigin;
  return result;
}

Value Algebra::seldom(const Value& truth) {
  if (!truth.is_lanes() || !unit_.description.speculates || loop_.has_stores) return truth;
  loop_.suspect(truth.ir);
  return constant(1, 0);
}

Value Algebra::freeze(Value a) {
  if (!llvm::isa<llvm::Constant>(a.ir))
    a.ir = (a.is_lanes() ? loop_.body : once_).CreateFreeze(a.ir);
  return a;
}

Value Algebra::negate_float(const Value& a) {
  return a.is_uniform() ? scalar(once_.CreateFNeg(a.ir)) : lanes(loop_.body.CreateFNeg(a.ir));
}

Value Algebra::intrinsic(llvm::Intrinsic::ID id, llvm::Type* result,
                         llvm::ArrayRef<Value> arguments) {
  const bool is_uniform =
      llvm::all_of(arguments, [](const Value& each) { return each.is_uniform(); });
  const bool is_extreme = id == llvm::Intrinsic::smin || id == llvm::Intrinsic::smax ||
                          id == llvm::Intrinsic::umin || id == llvm::Intrinsic::umax;
  if (is_extreme && arguments[0].is_scalar() && arguments[1].is_scalar()) {
    const Predicate order = llvm::MinMaxIntrinsic::getPredicate(id);
    const std::size_t side = arguments[0].table != nullptr ? 0 : 1;
    const Value& a = arguments[side];
    const Value& b = arguments[1 - side];
    if (is_uniform || (a.is_fixed() && b.is_fixed())) return select(compare(order, a, b), a, b);
    if (const std::optional<Value> unclamped = clamp(order, a, b)) return *unclamped;
  }
  std::vector<llvm::Value*> operands;
  for (unsigned index = 0; index < arguments.size(); ++index) {
    // Such a flag may allow a result to be poison.
    const bool is_flag =
        llvm::isVectorIntrinsicWithScalarOpAtArg(id, index) && arguments[index].bits() == 1;
    const bool stays = is_uniform || llvm::isVectorIntrinsicWithScalarOpAtArg(id, index);
    operands.push_back(is_flag ? once_.getFalse()
                       : stays ? arguments[index].ir
                               : loop_.lanes_of(arguments[index]));
  }
  return is_uniform ? scalar(once_.CreateIntrinsic(result, id, operands))
                    : lanes(loop_.body.CreateIntrinsic(unit_.strip_of(result), id, operands));
}

}  // namespace warplab::codegen
