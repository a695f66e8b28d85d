#include "jit/describe.h"

#include <algorithm>
#include <set>

#include "exec/instructions/special_registers.h"
#include "lower/search.h"

namespace warplab::jit {
namespace {

using exec::Op;
using lower::Instruction;
using lower::Mod;
using lower::Opcode;
using Kind = Step::Kind;

Place constant(u64 bits, Width width) { return {0, width, true, bits}; }

Place place_of(const exec::Operand& operand, const Outline::Activation& in) {
  return {operand.is_constant ? 0 : in.frame.first_slot + operand.slot, operand.width,
          operand.is_constant, operand.constant.base};
}

Step copy_of(Place to, Place from) {
  from.width = from.is_constant ? to.width : from.width;
  return {.kind = Kind::Copy, .results = {to}, .sources = {from}};
}

// The interpreter keeps these to itself, with the rest of the block.
bool needs_scheduler(const Op& op) {
  const Instruction& instruction = *op.instruction;
  if (instruction.has(ptx::kSuspends))
    return !op.supported || !(is_block_barrier(instruction) || is_collective(instruction));
  return instruction.is(Opcode::Alloca, Opcode::Stackrestore, Opcode::Brx, Opcode::Ret);
}

// The CPUs with AVX-512 that lack this are those whose microcode has slowed their gathers.
bool gathers_quickly() {
#ifdef __x86_64__
  return exec::simd_level() == exec::SimdLevel::Avx512 && __builtin_cpu_supports("avx512bf16");
#else
  return false;
#endif
}

bool may_order_stores(const Instruction& instruction) {
  return instruction.is(Opcode::Atom, Opcode::Red, Opcode::Fence, Opcode::Membar, Opcode::External,
                        Opcode::Griddepcontrol) ||
         (instruction.is(Opcode::St) && instruction.form.order() != ptx::Order::Weak);
}

class Describer {
 public:
  Describer(const exec::Kernel& kernel, const Outline& outline, const Assumptions& assumptions)
      : kernel_(kernel),
        outline_(outline),
        assumptions_(assumptions),
        has_polls_(std::ranges::any_of(kernel.ops(), &Op::polls)) {}

  Node node_of(const Outline::Node& from) {
    in_ = &outline_.activations[from.activation];
    Node node{.local_top = in_->frame.local_top, .is_entry = from.is_entry};
    node.live_in = live_at(*from.block, 0);
    const Op* op = from.first;
    node.only_exits = op->instruction != nullptr && op->instruction->is(Opcode::Exit);
    if (op->instruction == nullptr) {
      node.steps.push_back({.first_op = op->id, .op = op->id});
      ++op;
    }
    const std::vector<Instruction>& instructions = from.block->instructions;
    std::size_t index = 0;
    for (; index + 1 < instructions.size() && !needs_scheduler(*op); ++index, ++op) {
      const Op* first = op;
      if (op->instruction->precedes_access) {
        ++index;
        ++op;
      }
      node.steps.push_back(step_of(*first, *op));
    }
    node.last_op = static_cast<u32>(op - kernel_.ops().data());
    node.live_at_end = live_at(*from.block, index);

    const Instruction& last = instructions[index];
    if (last.is(Opcode::Call) && from.callee) describe_call(*op, *from.callee, node);
    if (last.is(Opcode::Ret) && !in_->calls.empty()) describe_return(*op, node);
    if (last.is(Opcode::Exit) && op->supported) node.ending = Node::Ending::Exit;
    if (last.is(Opcode::Bra) && (last.is_jump() || op->supported)) {
      node.ending = last.is_jump() ? Node::Ending::Jump : Node::Ending::Branch;
      if (!last.is_jump()) node.predicate = place_of(op->sources[0], *in_);
      for (const u32 target : last.targets) node.targets.push_back(in_->nodes[target]);
    }
    return node;
  }

 private:
  // Before the instruction at `index`, with those that its callers keep.
  std::vector<u32> live_at(const lower::BasicBlock& block, std::size_t index) const {
    std::set<u32> live;
    for (const u32 target : block.terminator().targets) {
      for (const lower::LiveSlot each : in_->function->blocks[target].live_in)
        live.insert(each.slot);
    }
    for (std::size_t at = block.instructions.size(); at-- > index;) {
      for (const lower::Operand& result : block.instructions[at].results) live.erase(result.slot);
      for (const lower::Operand& source : block.instructions[at].sources) {
        if (source.is_register()) live.insert(source.slot);
      }
    }
    std::vector<u32> slots = in_->kept;
    for (const u32 slot : live) slots.push_back(in_->frame.first_slot + slot);
    return slots;
  }

  static void pass(Node& node, Place to, Place from) { node.passes.push_back(copy_of(to, from)); }

  void describe_call(const Op& call, u32 callee, Node& node) const {
    const Outline::Activation& inner = outline_.activations[callee];
    const std::vector<lower::Operand>& parameters = inner.function->parameters;
    for (std::size_t index = 0; index < parameters.size(); ++index) {
      pass(node, {inner.frame.first_slot + parameters[index].slot, parameters[index].width},
           place_of(call.sources[index], *in_));
    }
    for (const auto [slot, width] : inner.function->blocks[0].live_in) {
      if (std::ranges::count(parameters, slot, &lower::Operand::slot) == 0)
        pass(node, {inner.frame.first_slot + slot, width}, constant(0, width));
    }
    jump_unless_mismatched(node, inner.nodes[0]);
  }

  void describe_return(const Op& ret, Node& node) const {
    const Op& call = *in_->calls.back().op;
    const Outline::Activation& outer = outline_.activations[in_->caller];
    for (std::size_t index = 0; index < std::min(ret.sources.size(), call.results.size()); ++index)
      pass(node, place_of(call.results[index], outer), place_of(ret.sources[index], *in_));
    jump_unless_mismatched(node,
                           outer.nodes[call.targets[0]->starts - outer.function->blocks.data()]);
  }

  static void jump_unless_mismatched(Node& node, u32 target) {
    const auto matches = [](const Step& copy) {
      return copy.results[0].width == copy.sources[0].width;
    };
    if (!std::ranges::all_of(node.passes, matches)) return node.passes.clear();
    node.ending = Node::Ending::Jump;
    node.targets = {target};
  }

  std::vector<Place> places_of(std::span<const exec::Operand> operands) const {
    std::vector<Place> places;
    for (const exec::Operand& operand : operands) places.push_back(place_of(operand, *in_));
    return places;
  }

  // They are one op, or an access and its probe.
  Step step_of(const Op& first, const Op& op) const {
    Step step{.first_op = first.id, .op = op.id};
    if (const auto& bounds = first.instruction->idle_within) {
      step.probe = {places_of(first.results), places_of(first.sources), *bounds};
      if (&first == &op) {
        step.kind = Kind::Nothing;
        return step;
      }
    }
    step.results = places_of(op.results);
    step.sources = places_of(op.sources);
    if (op.supported) step.kind = classify(op, step);
    return step;
  }

  static Kind set_to(Step& step, u64 bits) {
    step.sources = {constant(bits, step.results[0].width)};
    return Kind::Copy;
  }

  // It may fill in more of the step.
  Kind classify(const Op& op, Step& step) const {
    const Instruction& instruction = *op.instruction;
    if (op.definition != nullptr) {
      step.function = op.definition_name;
      std::memcpy(&step.number, &op.mode, sizeof op.mode);
      return Kind::Compute;
    }
    if (instruction.is(Opcode::Special)) return classify_special(instruction, step);
    if (instruction.is(Opcode::Frame))
      return set_to(step, in_->frame.local_base + step.sources[0].bits);
    if (instruction.is(Opcode::Ld, Opcode::Ldu, Opcode::St) && !instruction.has(Mod::Async))
      return classify_transfer(op, step);
    const bool is_hint = ptx::facts_of(instruction.opcode()).family == ptx::Family::Hint &&
                         !instruction.is(Opcode::Nanosleep);
    if (is_hint || instruction.is(Opcode::PrologueEnd)) return Kind::Nothing;
    const bool only_waits = instruction.is(Opcode::Bar, Opcode::Barrier) && op.results.empty();
    if (only_waits && !kernel_.instrumentation().basic_blocks &&
        !kernel_.instrumentation().memory_accesses) {
      return Kind::Barrier;
    }
    return is_block_barrier(instruction) || instruction.is(Opcode::Probe) ? Kind::InterpretOnce
                                                                          : Kind::Interpret;
  }

  Kind classify_special(const Instruction& instruction, Step& step) const {
    using enum ptx::Special::Name;
    const ptx::Special special = instruction.special;
    const Dim3 block = assumptions_.block;
    if (const auto known = assumptions_.factors.find(&instruction);
        known != assumptions_.factors.end())
      return set_to(step, known->second);
    if (special.name == Ntid) return set_to(step, block[special.index]);
    step.number = special.index;
    if (special.name == Ctaid) return Kind::BlockIndex;
    if (special.name == Nctaid) return Kind::GridSize;
    if (special.source() != ptx::Special::Source::Thread) return Kind::InterpretOnce;
    for (unsigned thread = 0; thread < block.volume(); ++thread)
      step.table.push_back(exec::thread_register(special, block, thread));
    return Kind::ThreadTable;
  }

  Kind classify_transfer(const Op& op, Step& step) const {
    const Instruction& instruction = *op.instruction;
    const ptx::Type type = instruction.type().value_or(ptx::Type::B32);
    step.space = op.space;
    step.element_bytes = std::min(ptx::byte_size(type), 8U);
    step.extends_sign = ptx::is_signed(type);
    step.observed = op.observed;
    const u32 bytes = instruction.bytes_moved();
    if (const auto offset = parameter_offset(instruction);
        offset && *offset % bytes == 0 && *offset + bytes <= kernel_.info().parameter_bytes) {
      step.number = *offset;
      step.sources.clear();
      if (const auto known = assumptions_.factors.find(&instruction);
          known != assumptions_.factors.end())
        step.sources = {constant(known->second, Width::Wide)};
      return Kind::Parameter;
    }
    // Compiled code may move a vector in parts, which a thread that polls could notice.
    if (op.polls || (has_polls_ && bytes > step.element_bytes)) return Kind::Interpret;
    if (!instruction.is(Opcode::St)) return Kind::Load;
    if (kernel_.instrumentation().follows_values) return Kind::Interpret;
    step.sources.resize(1 + bytes / step.element_bytes);
    return Kind::Store;
  }

  const exec::Kernel& kernel_;
  const Outline& outline_;
  const Assumptions& assumptions_;
  const bool has_polls_;
  const Outline::Activation* in_ = nullptr;
};

}  // namespace

bool is_block_barrier(const Instruction& instruction) {
  return instruction.is(Opcode::Bar, Opcode::Barrier) && instruction.has(Mod::Sync, Mod::Red) &&
         !instruction.has(Mod::Warp, Mod::Cluster) &&
         instruction.sources.size() == (instruction.has(Mod::Red) ? 2 : 1);
}

bool is_collective(const Instruction& instruction) {
  return instruction.is(Opcode::Shfl, Opcode::Vote, Opcode::Match, Opcode::Redux, Opcode::Elect) ||
         (instruction.is(Opcode::Bar) && instruction.has(Mod::Warp));
}

Description describe(const exec::Kernel& kernel, const Outline& outline,
                     const Assumptions& assumptions) {
  const auto threads = static_cast<u32>(assumptions.block.volume());
  const exec::Slots slots = exec::RegisterFile(threads).from(0);
  Description description{.slots = outline.slots,
                          .threads = threads,
                          .slot_stride = slots.stride,
                          .wide_offset = slots.wide_offset,
                          .shared_end = kernel.program().shared.dynamic.address,
                          .simd = exec::simd_level(),
                          .gathers_quickly = gathers_quickly(),
                          .may_stream = !any_instruction(kernel.program(), may_order_stores),
                          .speculates = assumptions.speculates,
                          .reports_divergence = kernel.instrumentation().basic_blocks};
  for (const auto [slot, width] : kernel.program().functions[0].blocks[0].live_in)
    description.start.push_back(copy_of({slot, width}, constant(0, width)));
  Describer describer(kernel, outline, assumptions);
  for (const Outline::Node& node : outline.nodes)
    description.nodes.push_back(describer.node_of(node));
  return description;
}

}  // namespace warplab::jit
