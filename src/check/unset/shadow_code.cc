#include "check/flow/probes.h"

#include <algorithm>
#include <set>
#include <span>

#include "check/unset/byte_rules.h"
#include "exec/waiting/rendezvous.h"
#include "lower/data_flow.h"
#include "lower/transforms.h"

namespace warplab::check {
namespace {

using lower::Instruction;
using lower::Mod;
using lower::Opcode;
using lower::Operand;
using lower::Width;

bool is_load(const Instruction& instruction) {
  const ptx::Space space = instruction.space();
  return instruction.is(Opcode::Ld, Opcode::Ldu) && space != ptx::Space::Parameter &&
         space != ptx::Space::Constant;
}

bool may_bring_unset(const Instruction& instruction) {
  return is_load(instruction) ||
         instruction.is(Opcode::Shfl, Opcode::Call, Opcode::Tex, Opcode::Tld4, Opcode::Suld);
}

// Their results come from memory or from other lanes in ways that are not followed.
bool is_opaque(const Instruction& instruction) {
  return touches_memory(instruction) || instruction.has(ptx::kWholeWarp) ||
         instruction.is(Opcode::External);
}

u64 type_bytes(const Instruction& instruction) {
  return std::min(ptx::byte_size(instruction.type().value_or(ptx::Type::B64)), 8U);
}

class ShadowCode : ProbeWriter {
 public:
  explicit ShadowCode(lower::Function& function)
      : ProbeWriter(function),
        shadows_(function.register_count),
        feeds_or_(function.register_count),
        never_written_(function.register_count) {}

  void run() {
    for (const Operand& parameter : function_.parameters) give_shadow(parameter);
    start_unwritten_registers();
    while (spread_shadows()) {
    }
    for (const Instruction& instruction : instructions_of(function_)) {
      for (const Operand& source : instruction.sources) {
        if (source.is_register() && instruction.is(Opcode::Or)) feeds_or_[source.reg] = true;
      }
    }
    function_.parameters = with_shadows(function_.parameters);
    for (lower::BasicBlock& block : function_.blocks) {
      const auto print =
          std::ranges::find(block.instructions, lower::Builtin::Printf, &Instruction::builtin);
      print_location_.reset();
      if (print != block.instructions.end()) print_location_ = print->location;
      rewrite_block(block, [&](Instruction& instruction) { rewrite(std::move(instruction)); });
    }
  }

 private:
  bool has_shadow(const Operand& operand) const {
    return operand.is_register() && shadows_[operand.reg].has_value();
  }
  bool any_shadow(std::span<const Operand> operands) const {
    return std::ranges::any_of(operands, [&](const Operand& each) { return has_shadow(each); });
  }
  bool give_shadow(const Operand& operand) {
    if (!operand.is_register() || has_shadow(operand)) return false;
    shadows_[operand.reg] =
        function_.new_register(operand.width == Width::Wide ? Width::Wide : Width::Narrow);
    return true;
  }

  // Those that some path reads before anything has written them. That is how nvcc leaves a variable
  // without a value, and how passes/checks.cc makes clang leave one.
  void start_unwritten_registers() {
    // A register that is live on entry is the first to have its slot.
    lower::Function placed = function_;
    lower::assign_slots(placed);
    std::set<u32> slots;
    for (const lower::LiveSlot& live : placed.blocks[0].live_in) slots.insert(live.slot);
    for (const Operand& parameter : placed.parameters) slots.erase(parameter.slot);
    if (slots.empty() || function_.count_predecessors()[0] != 0) return;

    const lower::DataFlow flow(function_);
    for (const Instruction& instruction : instructions_of(placed)) {
      location_ = instruction.location;
      for (const Operands* operands : {&instruction.sources, &instruction.results}) {
        for (const Operand& operand : *operands) {
          if (!operand.is_register() || slots.erase(operand.slot) == 0) continue;
          give_shadow(operand);
          never_written_[operand.reg] = flow.writers_of(operand).empty();
          if (!never_written_[operand.reg]) probe(Rule::Unset, 0, {shadow(operand)}, {});
        }
      }
    }
  }

  bool spread_shadows() {
    bool spread = false;
    for (const Instruction& instruction : instructions_of(function_)) {
      const bool passes = any_shadow(instruction.sources) && !is_opaque(instruction);
      if (!passes && !may_bring_unset(instruction)) continue;
      for (const Operand& result : instruction.results) spread |= give_shadow(result);
    }
    return spread;
  }

  Operand shadow(const Operand& operand) const {
    if (has_shadow(operand)) return *shadows_[operand.reg];
    return operand.kind == Operand::Kind::Sink ? operand : Operand::immediate(0);
  }
  Operands shadows(std::span<const Operand> operands) const {
    Operands found;
    for (const Operand& operand : operands) found.push_back(shadow(operand));
    return found;
  }
  Operands with_shadows(std::span<const Operand> operands) const {
    Operands both;
    for (const Operand& operand : operands) both.insert(both.end(), {operand, shadow(operand)});
    return both;
  }

  void probe(Rule rule, u64 number, Operands results, Operands sources) {
    const auto shadows = static_cast<u32>(shadow_count(rule, sources.size()));
    emit_probe(rule, number, std::move(sources), std::move(results));
    Instruction& made = emitted_.back();
    made.precedes_access = rule == Rule::Load || rule == Rule::Store;
    if (!made.precedes_access && rule > Rule::Use) return;
    made.idle_within.emplace();
    for (u32 index = 0; index < shadows; ++index)
      made.idle_within->push_back({kFirstProbed + index});
  }
  void use(Purpose purpose, std::span<const Operand> operands) {
    if (any_shadow(operands)) probe(Rule::Use, static_cast<u64>(purpose), {}, shadows(operands));
  }
  void clear(std::span<const Operand> results) {
    for (const Operand& result : results) {
      if (has_shadow(result)) move(shadow(result), Operand::immediate(0));
    }
  }

  void rewrite(Instruction instruction) {
    if (instruction.is(Opcode::Probe)) return emitted_.push_back(std::move(instruction));
    for (const Operand& source : instruction.sources) {
      if (source.is_register() && never_written_[source.reg]) {
        probe(Rule::Unset, 1, {shadow(source)}, {});
      }
    }
    if (instruction.is(Opcode::Shfl) && instruction.sources.size() == 4 &&
        !instruction.results.empty()) {
      return shuffle(std::move(instruction));
    }
    if (instruction.is(Opcode::Call)) {
      call(instruction);
    } else if (instruction.is(Opcode::Ret)) {
      instruction.sources = with_shadows(instruction.sources);
    } else if (instruction.is(Opcode::Bra, Opcode::Brx)) {
      use(Purpose::Branch, instruction.sources);
    } else if (is_opaque(instruction)) {
      access(instruction);
    } else if (!any_shadow(instruction.sources)) {
      clear(instruction.results);
    } else if (any_shadow(instruction.results) && !move_bytes(instruction)) {
      // cvt's last type is its source's; other instructions may mix sizes only above two bytes.
      const bool uniform = !instruction.has(Mod::Wide) && !instruction.is(Opcode::Slct);
      probe(Rule::Compute, uniform && type_bytes(instruction) <= 2 ? type_bytes(instruction) : 8,
            shadows(instruction.results), shadows(instruction.sources));
    }
    emitted_.push_back(std::move(instruction));
  }

  void call(Instruction& instruction) {
    const std::span<const Operand> sources = instruction.sources;
    const auto pointer = sources.last(instruction.callee || sources.empty() ? 0 : 1);
    use(Purpose::Address, pointer);
    Operands passed = with_shadows(sources.first(sources.size() - pointer.size()));
    passed.insert(passed.end(), pointer.begin(), pointer.end());
    instruction.sources = std::move(passed);
    instruction.results = with_shadows(instruction.results);
  }

  void shuffle(Instruction instruction) {
    const exec::Shuffle mode = instruction.has(Mod::Up)     ? exec::Shuffle::Up
                               : instruction.has(Mod::Down) ? exec::Shuffle::Down
                               : instruction.has(Mod::Bfly) ? exec::Shuffle::Butterfly
                                                            : exec::Shuffle::Index;
    const Operands& in = instruction.sources;
    probe(Rule::BeforeShuffle, static_cast<u64>(mode), {}, {shadow(in[0]), in[1], in[2], in[3]});
    const Operands results = instruction.results;
    emitted_.push_back(std::move(instruction));
    probe(Rule::AfterShuffle, 0, {shadow(results[0])}, {});
    clear(std::span(results).subspan(1));
  }

  void access(const Instruction& instruction) {
    const std::span<const Operand> sources = instruction.sources;
    if (is_load(instruction)) {
      return probe(Rule::Load, type_bytes(instruction), shadows(instruction.results),
                   shadows(sources.first(1)));
    }
    if (instruction.is(Opcode::St) && any_shadow(sources)) {
      // printf takes its arguments from a buffer that the code just before it fills.
      if (print_location_ == location_) use(Purpose::Argument, sources.subspan(1));
      return probe(Rule::Store, type_bytes(instruction), {}, shadows(sources));
    }
    if (instruction.is(Opcode::External)) use(Purpose::Argument, sources);
    if (instruction.builtin == lower::Builtin::Free && sources.size() == 1) {
      probe(Rule::Free, 0, {}, {sources[0]});
    }
    for (const Operand& source : sources) {
      if (source.is_address) use(Purpose::Address, {&source, 1});
    }
    if (instruction.is(Opcode::Atom, Opcode::Red)) use(Purpose::Atomic, sources.subspan(1));
    // Unset rows of the factors may be padding, but the accumulator should have been filled.
    const std::size_t metadata = instruction.has(Mod::Sparse, Mod::SparseOrdered) ? 2 : 0;
    if ((instruction.is(Opcode::Mma) || instruction.has(Mod::Mma)) &&
        instruction.results.size() + metadata < sources.size()) {
      use(Purpose::Store,
          sources.first(sources.size() - metadata).last(instruction.results.size()));
    }
    if (instruction.has(Mod::MmaAsync)) use_sums_if_added(instruction, metadata);
    clear(instruction.results);
    follow_texels(instruction);
  }

  void follow_texels(const Instruction& instruction) {
    const Operand set = Operand::immediate(0);
    if (instruction.is(Opcode::Tex, Opcode::Tld4, Opcode::Suld)) {
      probe(Rule::Load, instruction.is(Opcode::Suld) ? type_bytes(instruction) : 0,
            shadows(instruction.results), {set});
    } else if (const std::size_t values = instruction.form.vector_length();
               instruction.is(Opcode::Sust) && values < instruction.sources.size()) {
      Operands marks = shadows(std::span(instruction.sources).last(values));
      marks.insert(marks.begin(), set);
      probe(Rule::Store, type_bytes(instruction), {}, std::move(marks));
    }
  }

  // A wgmma that replaces its sums may be given unset ones.
  void use_sums_if_added(const Instruction& product, std::size_t metadata) {
    const auto adds = std::ranges::find(product.sources, 3 + metadata, &Operand::position);
    if (adds == product.sources.end() || (!adds->is_register() && adds->bits == 0)) return;
    const auto sums = std::span(product.sources).last(product.results.size());
    if (!adds->is_register()) return use(Purpose::Store, sums);
    for (const Operand& sum : sums) {
      if (!has_shadow(sum)) continue;
      emit({Opcode::Selp, {Mod::B32}}, {shadow(sum)}, {shadow(sum), Operand::immediate(0), *adds});
    }
    use(Purpose::Store, sums);
  }

  // Handles the instructions that compilers copy structures and bit fields with, byte by byte.
  bool move_bytes(const Instruction& instruction) {
    const Operands& in = instruction.sources;
    const Operands out = shadows(instruction.results);
    const u64 bytes = type_bytes(instruction);
    const auto emitted = [&](Rule rule, u64 number, Operands sources) {
      probe(rule, number, out, std::move(sources));
      return true;
    };
    if (instruction.is(Opcode::Mov) && in.size() > 1)
      return emitted(Rule::Pack, bytes / in.size(), shadows(in));
    if (instruction.is(Opcode::Mov) && out.size() > 1) {
      return emitted(Rule::Unpack, bytes / out.size(), shadows(in));
    }
    if (out.size() != 1) return false;
    if (instruction.is(Opcode::Mov, Opcode::Cvta) && out[0].width == shadow(in[0]).width) {
      move(out[0], shadow(in[0]));
      return true;
    }
    if (const auto modifiers = instruction.form.modifiers();
        instruction.is(Opcode::Cvt) && modifiers.size() == 2) {
      const auto to = ptx::type_of(modifiers[0]);
      const auto from = ptx::type_of(modifiers[1]);
      return to && from && ptx::is_integer(*to) && ptx::is_integer(*from) &&
             emitted(Rule::Truncate, std::min<u64>(ptx::byte_size(*to), bytes), shadows(in));
    }
    if (instruction.is(Opcode::And, Opcode::Or) && in.size() == 2) {
      const bool clears = !in[1].is_register() && feeds_or_[instruction.results[0].reg];
      return emitted(instruction.is(Opcode::Or) ? Rule::Or
                     : clears                   ? Rule::ClearField
                                                : Rule::And,
                     bytes, {shadow(in[0]), shadow(in[1]), in[0], in[1]});
    }
    if (instruction.is(Opcode::Shl, Opcode::Shr) && in.size() == 2) {
      return emitted(instruction.is(Opcode::Shl) ? Rule::ShiftLeft : Rule::ShiftRight, bytes,
                     {shadow(in[0]), shadow(in[1]), in[1]});
    }
    if ((instruction.is(Opcode::Selp) ||
         instruction.form == lower::Form{Opcode::Prmt, {Mod::B32}}) &&
        in.size() == 3) {
      return emitted(instruction.is(Opcode::Selp) ? Rule::Select : Rule::Permute, bytes,
                     {shadow(in[0]), shadow(in[1]), shadow(in[2]), in[2]});
    }
    if (instruction.is(Opcode::Bfe) && in.size() == 3 && !any_shadow(std::span(in).subspan(1))) {
      return emitted(Rule::ExtractField, bytes, {shadow(in[0]), in[1], in[2]});
    }
    return instruction.is(Opcode::Bfi) && in.size() == 4 && !any_shadow(std::span(in).subspan(2)) &&
           emitted(Rule::InsertField, bytes, {shadow(in[0]), shadow(in[1]), in[2], in[3]});
  }

  // By register.
  std::vector<std::optional<Operand>> shadows_;
  std::vector<bool> feeds_or_;
  std::vector<bool> never_written_;
  std::optional<u32> print_location_;
};

}  // namespace

void add_shadow_code(lower::Function& function) { ShadowCode(function).run(); }

}  // namespace warplab::check
