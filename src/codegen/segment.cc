#include "codegen/segment.h"

namespace warplab::codegen {
namespace {

using jit::Step;
using llvm::Instruction;

// Longer ones take LLVM ever longer for each step.
constexpr u32 kLongestSegment = 320;

// Forgets the dead, and notes the rest.
void describe_end(jit::SegmentNote& note, Registers& registers, const Slots& live, Unit& unit,
                  llvm::function_ref<bool(u32)> is_written) {
  keep_only(registers, live);
  for (const auto& [slot, held] : registers)
    (is_written(slot) ? note.outputs : note.others).push_back(held.holding(slot, unit));
}

}  // namespace

Segment::Segment(const Setting& setting, Registers& registers, llvm::BasicBlock* start,
                 llvm::Value* threads)
    : setting_(setting),
      unit_(setting.unit),
      registers_(registers),
      loop_(unit_, start, threads),
      accesses_(loop_, unit_.description.nodes[setting.node].local_top),
      note_{.node = setting.node} {}

Value Segment::read(const jit::Place& source) {
  llvm::IntegerType* type = unit_.type_of(source.width);
  if (source.is_constant) return algebra_.constant(type->getBitWidth(), source.bits);
  if (const auto found = written_.find(source.slot); found != written_.end())
    return found->second.value;
  if (const auto found = read_.find(source.slot); found != read_.end()) return found->second;
  const auto found = registers_.find(source.slot);
  if (found == registers_.end() || found->second.width != source.width)
    return algebra_.constant(type->getBitWidth(), 0);

  const Register& held = found->second;
  note_.inputs.push_back(held.holding(source.slot, unit_));
  Builder& once = loop_.prelude;
  Value value;
  if (!held.is_varying) {
    value = Algebra::scalar(
        once.CreateTrunc(Unit::load(once, once.getInt64Ty(), unit_.base_of_slot(once, source.slot)),
                         type),
        held.table, held.known);
  } else if (held.width == Width::Predicate) {
    value = {Value::Kind::Mask,
             unit_.load_mask(once, unit_.lanes_of_slot(once, source.slot, held.width))};
  } else {
    value = Algebra::lanes(Unit::load(loop_.body, unit_.strip_of(type),
                                      loop_.row(loop_.body, source.slot, held.width)));
  }
  value.origin = held.origin;
  return read_[source.slot] = value;
}

void Segment::write(const jit::Place& result, const Value& value) {
  Builder& at = loop_.body;
  if (value.is_lanes())
    marks_.push_back(at.CreateIntrinsic(at.getVoidTy(), llvm::Intrinsic::donothing, {}));
  written_[result.slot] = {value, result.width, value.is_lanes() ? marks_.back() : nullptr};
}

void Segment::write_loaded(const Step& step, llvm::ArrayRef<Value> elements) {
  for (std::size_t part = 0; part < elements.size(); ++part) {
    llvm::Type* type = unit_.type_of(step.results[part].width);
    const Value& element = elements[part];
    write(step.results[part],
          element.type() == type
              ? element
              : algebra_.cast(step.extends_sign ? Instruction::SExt : Instruction::ZExt, element,
                              type));
  }
}

std::vector<Value> Segment::load_parameter(const Step& step) {
  Builder& once = loop_.prelude;
  const unsigned bits = 8 * step.element_bytes;
  std::vector<Value> elements;
  for (u64 part = 0; part < step.results.size(); ++part) {
    const u64 offset = step.number + part * step.element_bytes;
    if (!step.sources.empty()) {
      elements.push_back(algebra_.constant(bits, step.sources[0].bits >> part * bits));
      continue;
    }
    llvm::Value* place = Unit::offset(
        once, unit_.pointer_in(once, offsetof(jit::Frame, parameters)), static_cast<i64>(offset));
    elements.push_back(Algebra::scalar(Unit::load(once, unit_.integer(bits), place)));
    if (bits == 64) elements.back().origin = origin_of_parameter(offset);
  }
  return elements;
}

Segment::Verdict Segment::add_access(const Step& step) {
  const Access access(step, read(step.sources[0]), algebra_);
  // Only the interpreter knows whether the addresses that an observer hears of are a pattern.
  if (step.observed && !access.is_regular()) return Verdict::NeedsInterpreter;
  if (!accesses_.admit(access)) return Verdict::NeedsNewSegment;
  std::vector<Value> values;
  if (access.is_store()) {
    for (const jit::Place& source : llvm::drop_begin(step.sources)) values.push_back(read(source));
    accesses_.store(access, values);
  } else {
    values = accesses_.load(access);
  }
  if (!access.is_regular()) first_safe_mark_ = marks_.size();
  if (!access.is_store()) write_loaded(step, values);
  return Verdict::Added;
}

bool Segment::require(const jit::Probe& probe) {
  // The interpreter reads them all, if it comes to that.
  for (const jit::Place& source : probe.sources) read(source);
  for (const auto [source, mask, lowest, highest] : probe.bounds) {
    Value value = read(probe.sources[source]);
    const unsigned bits = value.bits();
    const auto number = [&](u64 whole) { return algebra_.constant(bits, whole); };
    if ((~mask & low_bits(bits)) != 0)
      value = algebra_.binary(Instruction::And, value, number(mask));
    if (lowest != 0) value = algebra_.binary(Instruction::Sub, value, number(lowest));
    const Value strays = algebra_.compare(llvm::CmpInst::ICMP_UGT, value,
                                          number(std::min(highest, low_bits(bits)) - lowest));
    Builder& once = loop_.prelude;
    if (!strays.is_lanes()) {
      loop_.guard(once.CreateNot(
          strays.is_uniform() ? strays.ir
                              : unit_.any(once, once.CreateAnd(mask_of(strays), loop_.running))));
    } else if (loop_.has_stores) {
      return false;
    } else {
      loop_.suspect(strays.ir);
    }
  }
  return true;
}

Segment::Verdict Segment::add(const Step& step) {
  if (note_.end_op - note_.first_op >= kLongestSegment) return Verdict::NeedsNewSegment;
  if (step.kind != Step::Kind::Interpret && !require(step.probe)) return Verdict::NeedsNewSegment;
  if (const Verdict verdict = add_op(step); verdict != Verdict::Added) return verdict;
  for (const jit::Place& result : step.probe.results) {
    if (std::ranges::count(step.results, result.slot, &jit::Place::slot) == 0)
      write(result, read({.width = result.width, .is_constant = true}));
  }
  if (note_.end_op == 0) note_.first_op = step.first_op;
  note_.end_op = step.op + 1;
  return Verdict::Added;
}

Segment::Verdict Segment::add_op(const Step& step) {
  switch (step.kind) {
    case Step::Kind::Compute: {
      const llvm::Function* function = setting_.functions.find(step.function);
      if (function == nullptr) return Verdict::NeedsInterpreter;
      std::vector<Value> sources;
      std::vector<llvm::Type*> types;
      for (const jit::Place& source : step.sources) sources.push_back(read(source));
      for (const jit::Place& result : step.results) types.push_back(unit_.type_of(result.width));
      const std::vector<Value> results =
          LaneFunctions::apply(*function, step.number, sources, types, algebra_);
      for (std::size_t index = 0; index < results.size(); ++index)
        write(step.results[index], results[index]);
      break;
    }
    case Step::Kind::Nothing:
      break;
    case Step::Kind::Copy:
      write(step.results[0], read(step.sources[0]));
      break;
    case Step::Kind::Parameter:
      write_loaded(step, load_parameter(step));
      break;
    case Step::Kind::BlockIndex:
    case Step::Kind::GridSize: {
      Builder& once = loop_.prelude;
      const std::size_t axes = step.kind == Step::Kind::GridSize
                                   ? offsetof(jit::Frame, grid_size)
                                   : offsetof(jit::Frame, block_index);
      llvm::Value* place = unit_.field(once, axes + step.number * sizeof(u32));
      write_loaded(step, Algebra::scalar(Unit::load(once, once.getInt32Ty(), place)));
      break;
    }
    case Step::Kind::ThreadTable:
      write_loaded(step, algebra_.tabulate(
                             [&](unsigned thread) { return llvm::APInt(32, step.table[thread]); }));
      break;
    case Step::Kind::Load:
    case Step::Kind::Store:
      return add_access(step);
    case Step::Kind::Barrier:
    case Step::Kind::Interpret:
    case Step::Kind::InterpretOnce:
      return Verdict::NeedsInterpreter;
  }
  return Verdict::Added;
}

void Segment::spell_out(u32 slot) {
  const jit::Place place{slot, registers_.at(slot).width};
  const Value value = read(place);
  write(place, place.width == Width::Predicate ? Value{Value::Kind::Mask, loop_.mask_of(value)}
                                               : Value{Value::Kind::Lanes, loop_.lanes_of(value)});
}

// As early as it can be, so that few vectors are live at once.
void Segment::store_lanes(u32 slot, const Written& written) {
  loop_.keep_loop();
  llvm::Value* lanes = loop_.lanes_of(written.value);
  const bool is_early =
      llvm::is_contained(llvm::drop_begin(marks_, first_safe_mark_), written.known_at);
  const llvm::IRBuilderBase::InsertPointGuard at_end(loop_.body);
  Builder& at = loop_.body;
  if (is_early) at.SetInsertPoint(written.known_at);
  llvm::Value* row = loop_.row(at, slot, written.width);
  const bool is_truth = written.width == Width::Predicate;
  if (is_truth) lanes = unit_.bits_of(at, lanes);
  if (setting_.shared_slots[slot]) {
    llvm::Value* before = Unit::load(at, lanes->getType(), row);
    lanes = is_truth
                ? at.CreateXor(before, at.CreateAnd(at.CreateXor(before, lanes), loop_.active_bits))
                : at.CreateSelect(loop_.active, lanes, before);
  }
  Unit::store(at, lanes, row);
}

void Segment::store_once(u32 slot, const Written& written) {
  Builder& at = loop_.prelude;
  llvm::Value* bits = written.value.ir;
  if (written.value.is_scalar())
    return Unit::store(at, at.CreateZExt(bits, at.getInt64Ty()), unit_.base_of_slot(at, slot));
  llvm::Value* place = unit_.lanes_of_slot(at, slot, written.width);
  if (setting_.shared_slots[slot])
    bits = at.CreateOr(at.CreateAnd(bits, loop_.running),
                       at.CreateAnd(unit_.load_mask(at, place), at.CreateNot(loop_.running)));
  Unit::store(at, bits, place);
}

llvm::BasicBlock* Segment::finish(const Slots& live) {
  if (loop_.test_suspicions()) first_safe_mark_ = marks_.size();
  // The interpreter would only fill in a mask for the strips that are left to it.
  const auto is_stored_once = [&](const Value& value) {
    return value.is_scalar() || (!value.is_lanes() && !loop_.has_checks());
  };
  std::erase_if(written_, [&](const auto& entry) { return !live[entry.first]; });
  for (const auto& [slot, written] : written_) {
    const Value& value = written.value;
    if (!is_stored_once(value)) store_lanes(slot, written);
    registers_[slot] = {written.width, !value.is_scalar(), value.table, value.known, value.origin};
  }
  for (Instruction* marked : marks_) marked->eraseFromParent();
  describe_end(note_, registers_, live, unit_, [&](u32 slot) { return written_.contains(slot); });

  loop_.test_guards();
  note_.accesses = accesses_.notes;
  const bool needs_note = loop_.missed() != nullptr || !note_.accesses.empty();
  const u32 number = needs_note ? unit_.add_note(std::move(note_)) : 0;
  accesses_.announce(number);
  loop_.close();
  for (const auto& [slot, written] : written_) {
    if (is_stored_once(written.value)) store_once(slot, written);
  }
  if (loop_.missed() == nullptr) return loop_.prelude.GetInsertBlock();
  llvm::BasicBlock* next = unit_.new_block();
  loop_.prelude.CreateBr(next);
  Builder at = unit_.builder(loop_.missed());
  at.CreateCondBr(unit_.call_out(at, offsetof(jit::Frame, interpret), number), next, unit_.gone);
  return next;
}

llvm::BasicBlock* interpret(const Setting& setting, Registers& registers, llvm::BasicBlock* start,
                            const Step& step, const Slots& live_after) {
  Unit& unit = setting.unit;
  jit::SegmentNote note{setting.node, step.first_op, step.op + 1, true};
  for (const jit::Place& source : sources_of(step)) {
    const auto found = registers.find(source.slot);
    if (!source.is_constant && found != registers.end())
      note.inputs.push_back(found->second.holding(source.slot, unit));
  }
  for (const jit::Place& result : step.probe.results) {
    const auto zero = llvm::APInt::getZero(unit.type_of(result.width)->getBitWidth());
    registers[result.slot] = {result.width, false, nullptr, llvm::KnownBits::makeConstant(zero)};
  }
  for (const jit::Place& result : step.results) {
    registers[result.slot] = {result.width, step.kind != Step::Kind::InterpretOnce, nullptr,
                              llvm::KnownBits(unit.type_of(result.width)->getBitWidth())};
  }
  describe_end(note, registers, live_after, unit, [&](u32 slot) {
    return llvm::any_of(results_of(step),
                        [&](const jit::Place& each) { return each.slot == slot; });
  });

  Builder at = unit.builder(start);
  llvm::BasicBlock* next = unit.new_block();
  if (step.kind == Step::Kind::Barrier) {
    llvm::BasicBlock* apart = unit.new_block();
    llvm::Value* elsewhere =
        at.CreateXor(unit.load_mask(at, unit.running(at)), unit.load_mask(at, unit.live(at)));
    unit.require(at, at.CreateNot(unit.any(at, elsewhere)), apart);
    at.CreateBr(next);
    at.SetInsertPoint(apart);
  }
  unit.require(at,
               unit.call_out(at, offsetof(jit::Frame, interpret), unit.add_note(std::move(note))),
               unit.gone);
  at.CreateBr(next);
  return next;
}

}  // namespace warplab::codegen
