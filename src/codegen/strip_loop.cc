#include "codegen/strip_loop.h"

namespace warplab::codegen {
namespace {

llvm::Value* count_zeros(Builder& at, llvm::Intrinsic::ID from_which_end, llvm::Value* bits) {
  return at.CreateZExtOrTrunc(at.CreateBinaryIntrinsic(from_which_end, bits, at.getTrue()),
                              at.getInt64Ty());
}

}  // namespace

StripLoop::StripLoop(Unit& owner, llvm::BasicBlock* start, llvm::Value* threads)
    : unit(owner),
      prelude(unit.builder(start)),
      body(unit.builder(unit.new_block())),
      running(unit.load_mask(prelude, threads)),
      threads_(threads),
      strips_(unit.description.threads <= unit.lanes ? prelude.getInt64(1)
                                                     : unit.strips_of(prelude, running)),
      strips_kept_(unit.temporary(strips_->getType())),
      strips_left_(body.CreateLoad(strips_->getType(), strips_kept_)),
      guards_(prelude.getTrue()) {
  strip = llvm::isa<llvm::Constant>(strips_)
              ? body.getInt64(0)
              : count_zeros(body, llvm::Intrinsic::cttz, strips_left_);
  active_bits = bits_of_strip(body, threads, strip);
  active = unit.truths_of(body, active_bits);
}

llvm::Value* StripLoop::bits_of_strip(Builder& at, llvm::Value* mask, llvm::Value* index) const {
  llvm::Type* bits = unit.integer(unit.lanes);
  return Unit::load(at, bits, at.CreateGEP(bits, mask, index));
}

llvm::BasicBlock* StripLoop::fail_with(llvm::function_ref<llvm::Value*(Builder&)> rest) {
  if (missed_ == nullptr) missed_ = unit.new_block();
  Builder at = unit.builder(unit.new_block());
  Unit::store(at, rest(at), unit.rest(at));
  at.CreateBr(missed_);
  return at.GetInsertBlock();
}

void StripLoop::test_guards() {
  if (guards_ == prelude.getTrue()) return;
  if (unguarded_ == nullptr) {
    unguarded_ = fail_with([&](Builder& at) {
      Unit::store(at, at.getInt32(0), unit.field(at, offsetof(jit::Frame, reported_until)));
      return running;
    });
  }
  unit.require(prelude, std::exchange(guards_, prelude.getTrue()), unguarded_);
}

void StripLoop::await_consent(llvm::Value* is_given) {
  unit.require(prelude, is_given, fail_with([&](Builder&) { return running; }));
}

void StripLoop::check_lanes(llvm::Value* truths) {
  if (stuck_ == nullptr) {
    stuck_ = fail_with([&](Builder& at) {
      const unsigned count = unit.mask_type->getNumElements() * exec::kWarpSize / unit.lanes;
      llvm::Value* is_left = at.CreateBitCast(at.CreateTrunc(strips_left_, unit.integer(count)),
                                              llvm::FixedVectorType::get(at.getInt1Ty(), count));
      llvm::Value* whole =
          at.CreateSExt(is_left, llvm::FixedVectorType::get(unit.integer(unit.lanes), count));
      return at.CreateAnd(unit.load_mask(at, threads_), at.CreateBitCast(whole, unit.mask_type));
    });
  }
  llvm::Value* failing = body.CreateAnd(unit.bits_of(body, body.CreateNot(truths)), active_bits);
  unit.require(body, body.CreateIsNull(failing), stuck_);
  keep_loop();
}

bool StripLoop::test_suspicions() {
  if (suspicions_ == nullptr) return false;
  check_lanes(body.CreateNot(std::exchange(suspicions_, nullptr)));
  return true;
}

llvm::Value* StripLoop::mask_of(const Value& truth) {
  if (!truth.is_scalar()) return truth.ir;
  llvm::Value* first = prelude.CreateVectorSplat(
      unit.mask_type->getNumElements(), prelude.CreateSExt(truth.ir, prelude.getInt32Ty()));
  if (truth.table == nullptr) return first;
  return prelude.CreateXor(
      first, unit.mask_where([&](unsigned thread) { return truth.table->offsets[thread] != 0; }));
}

llvm::Value* StripLoop::start_of_strip(Builder& at, const Table& table, llvm::Value* index) {
  llvm::Type* type = at.getInt64Ty();
  if (table.step) return at.CreateMul(index, llvm::ConstantInt::getSigned(type, *table.step));
  return Unit::load(at, type, at.CreateGEP(type, unit.array_of(type, table.starts), index));
}

llvm::Value* StripLoop::lanes_of(const Value& value) {
  if (value.is_lanes()) return value.ir;
  if (value.is_uniform()) return prelude.CreateVectorSplat(unit.lanes, value.ir);
  llvm::Type* type = value.type();
  if (value.bits() == 1) {
    llvm::Value* kept = unit.temporary(unit.mask_type);
    Unit::store(prelude, mask_of(value), kept);
    return unit.truths_of(body, bits_of_strip(body, kept, strip));
  }
  const Table& table = *value.table;
  llvm::Value* base = prelude.CreateVectorSplat(unit.lanes, value.ir);
  if (!table.lanes.empty() && table.step == 0)
    return prelude.CreateAdd(base, unit.vector_of(type, table.lanes));
  std::vector<i64> padded = table.offsets;
  padded.resize(round_up(padded.size(), unit.lanes));
  llvm::Type* vector = unit.strip_of(type);
  return body.CreateAdd(
      base, Unit::load(body, vector, body.CreateGEP(vector, unit.array_of(type, padded), strip)));
}

llvm::Value* StripLoop::row(Builder& at, u32 slot, Width width) const {
  return at.CreateGEP(
      unit.integer(8), unit.lanes_of_slot(at, slot, width),
      at.CreateMul(strip, at.getInt64(unit.lanes * unit.type_of(width)->getBitWidth() / 8)));
}

llvm::Value* StripLoop::first_strip() {
  return count_zeros(prelude, llvm::Intrinsic::cttz, strips_);
}

llvm::Value* StripLoop::last_strip() {
  return prelude.CreateSub(prelude.getInt64(strips_->getType()->getIntegerBitWidth() - 1),
                           count_zeros(prelude, llvm::Intrinsic::ctlz, strips_));
}

llvm::Value* StripLoop::first_thread() {
  llvm::Value* first = first_strip();
  return prelude.CreateAdd(
      prelude.CreateMul(first, prelude.getInt64(unit.lanes)),
      count_zeros(prelude, llvm::Intrinsic::cttz, bits_of_strip(prelude, threads_, first)));
}

void StripLoop::close() {
  test_guards();
  llvm::BasicBlock* head = strips_left_->getParent();
  llvm::BasicBlock* after = unit.new_block();
  llvm::Value* left = body.CreateAnd(
      strips_left_, body.CreateSub(strips_left_, llvm::ConstantInt::get(strips_->getType(), 1)));
  body.CreateStore(left, strips_kept_);
  body.CreateCondBr(
      llvm::isa<llvm::Constant>(strips_) ? body.getFalse() : body.CreateIsNotNull(left), head,
      after);
  prelude.CreateStore(strips_, strips_kept_);
  prelude.CreateBr(is_needed_ ? head : after);
  prelude.SetInsertPoint(after);
}

}  // namespace warplab::codegen
