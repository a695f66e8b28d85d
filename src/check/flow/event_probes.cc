#include "check/flow/probes.h"

#include <algorithm>
#include <array>
#include <set>

#include "exec/copies_in_flight.h"
#include "lower/data_flow.h"

namespace warplab::check {
namespace {

using lower::DataFlow;
using lower::Instruction;
using lower::Mod;
using lower::Opcode;
using lower::Operand;

// The type in which it can make a NaN. A library's function may return any integer.
std::optional<ptx::Type> nan_type_of(const Instruction& instruction) {
  using enum Opcode;
  using enum ptx::Type;
  if (instruction.results.size() != 1 || !instruction.results[0].is_register()) return {};
  if (instruction.is(External) && instruction.builtin == lower::Builtin::None)
    return instruction.results[0].width == lower::Width::Wide ? F64 : F32;
  if (!instruction.is(Add, Sub, Mul, Fma, Mad, Div, Sqrt, Rsqrt, Lg2, Sin, Cos)) return {};
  constexpr std::array kWatched{F32, F64, F16, F16x2, BF16, BF16x2};
  const auto type = instruction.type();
  return type && std::ranges::count(kWatched, *type) != 0 ? type : std::nullopt;
}

// A sum needs two infinities, and a product needs an infinity and a zero.
bool has_harmless_constant(const Instruction& instruction) {
  const auto is_ordinary = [&](const Operand& source) {
    constexpr u32 kExponent = 0x7f80'0000;
    const u64 exponent = source.bits & kExponent;
    return !source.is_register() && exponent != 0 && exponent != kExponent;
  };
  if (instruction.type() != ptx::Type::F32) return false;
  const auto constants = std::ranges::count_if(instruction.sources, is_ordinary);
  return constants != 0 && constants + 1 >= std::ssize(instruction.sources);
}

// The operations whose NaN could get into memory. One that only decides a branch costs nothing.
std::unordered_set<const Instruction*> find_makers_of_nans(const lower::Function& function) {
  std::vector<Operand> leaving;
  for (const Instruction& instruction : instructions_of(function)) {
    if (!instruction.is(Opcode::St, Opcode::Atom, Opcode::Red, Opcode::Call, Opcode::Ret)) continue;
    for (const Operand& source : instruction.sources) {
      if (!source.is_address) leaving.push_back(source);
    }
  }
  std::unordered_set<const Instruction*> makers;
  DataFlow(function).trace(leaving, [&](const DataFlow::Step& step) {
    const Instruction& instruction = *step.instruction;
    if (nan_type_of(instruction) && !has_harmless_constant(instruction)) {
      makers.insert(&instruction);
    }
    return carries_nan(instruction);
  });
  return makers;
}

// No compiler moves such a division ahead of the test that guards it.
bool divides_by_variable(const Instruction& instruction) {
  return instruction.is(Opcode::Div, Opcode::Rem) && instruction.sources.size() == 2 &&
         instruction.sources[1].is_register() && instruction.type() &&
         ptx::is_integer(*instruction.type());
}

bool is_cluster_barrier(const Instruction& instruction, Mod half) {
  return instruction.is(Opcode::Barrier) && instruction.has(Mod::Cluster) && instruction.has(half);
}

class EventProbes : ProbeWriter {
 public:
  explicit EventProbes(lower::Function& function) : ProbeWriter(function) {}

  void run() {
    const auto makers = find_makers_of_nans(function_);
    for (lower::BasicBlock& block : function_.blocks) {
      checked_indices_.clear();
      rewrite_block(block, [&](const Instruction& instruction) {
        if (makers.contains(&instruction)) return watch_for_nan(instruction);
        watch(instruction, block);
      });
    }
  }

 private:
  // For the first value of the latest probe.
  void idle_within(lower::Bound bound) {
    bound.source = kFirstProbed;
    auto& bounds = emitted_.back().idle_within;
    (bounds ? *bounds : bounds.emplace()).push_back(bound);
  }

  void watch(const Instruction& instruction, const lower::BasicBlock& block) {
    if (instruction.is(Opcode::Pmevent) && instruction.sources.size() == 3) {
      return check_index(instruction);
    }
    if (is_cluster_barrier(instruction, Mod::Arrive)) {
      emit_probe(Rule::ClusterArrive, static_cast<u64>(arrival_of(instruction, block)));
    } else if (instruction.has(Mod::WaitGroup, Mod::WaitAll)) {
      using enum exec::CopyBatch::Queue;
      const auto queue = instruction.is(Opcode::Wgmma) ? Products
                         : instruction.has(Mod::Bulk)  ? Bulk
                                                       : Plain;
      emit_probe(Rule::AwaitCopies, static_cast<u64>(queue), instruction.sources);
    } else if (instruction.is(Opcode::Griddepcontrol) && instruction.has(Mod::Wait)) {
      emit_probe(Rule::AwaitGrid, 0);
    } else if (divides_by_variable(instruction)) {
      const u64 bytes = ptx::byte_size(*instruction.type());
      emit_probe(Rule::Divide, bytes, {instruction.sources[1]});
      idle_within({.mask = low_bits(8 * bytes), .lowest = 1, .highest = low_bits(8 * bytes)});
    }
    keep(instruction);
    if (is_cluster_barrier(instruction, Mod::Wait)) emit_probe(Rule::ClusterWait, 0);
  }

  void keep(const Instruction& instruction) {
    if (instruction.is(Opcode::External) && instruction.builtin == lower::Builtin::None) {
      emit_probe(Rule::Lend, 0, instruction.sources);
    }
    for (const Operand& result : instruction.results) {
      std::erase_if(checked_indices_, [&](const auto& known) { return known.first == result.reg; });
    }
    emitted_.push_back(instruction);
  }

  ClusterArrival arrival_of(const Instruction& arrival, const lower::BasicBlock& block) const {
    if (arrival.has(Mod::Relaxed)) return ClusterArrival::Relaxed;
    const Instruction& last = block.terminator();
    const auto is_event = [](const Instruction& next) {
      return touches_memory(next) || next.has(ptx::kSuspends) || !next.targets.empty();
    };
    if (last.is_jump()) {
      const auto& rest = function_.blocks[last.targets[0]].instructions;
      const auto next = std::ranges::find_if(rest, is_event);
      if (next != rest.end() && is_cluster_barrier(*next, Mod::Wait)) {
        return ClusterArrival::AndWaits;
      }
    }
    return ClusterArrival::AndGoesOn;
  }

  // passes/checks.cc writes `pmevent length, index, array` before an access.
  void check_index(const Instruction& mark) {
    const u64 length = mark.sources[0].bits;
    const Operand& index = mark.sources[1];
    const bool is_known = index.is_register() ? !checked_indices_.emplace(index.reg, length).second
                                              : index.bits < length;
    if (is_known) return;
    emit_probe(Rule::Index, length, {index, mark.sources[2]});
    if (length != 0) idle_within({.highest = length - 1});
  }

  void watch_for_nan(const Instruction& operation) {
    const Operand& result = operation.results[0];
    std::vector<Operand> operands{result};
    for (Operand source : operation.sources) {
      if (source.is_register() && source.reg == result.reg) {
        const Operand copy = function_.new_register(source.width);
        move(copy, std::exchange(source, copy));
      }
      operands.push_back(source);
    }
    keep(operation);
    const ptx::Type type = *nan_type_of(operation);
    emit_probe(Rule::MayBeNan, static_cast<u64>(type), std::move(operands));
    const ptx::NanTest test = nan_test_of(type);
    idle_within({.mask = test.magnitude, .highest = test.infinity});
    if (test.is_pair) idle_within({.mask = test.magnitude << 16, .highest = test.infinity << 16});
  }

  // The registers and lengths that this basic block has compared.
  std::set<std::pair<u32, u64>> checked_indices_;
};

}  // namespace

bool carries_nan(const Instruction& instruction) {
  const auto to = instruction.form.first_type();
  const bool makes_integer = instruction.is(Opcode::Cvt) && to && ptx::is_integer(*to) &&
                             ptx::is_floating(*instruction.type());
  const bool is_integer_arithmetic = instruction.is(Opcode::Add, Opcode::Sub, Opcode::Mul,
                                                    Opcode::Mad, Opcode::Div, Opcode::Rem) &&
                                     instruction.type() && ptx::is_integer(*instruction.type());
  // In `d > 0 ? sqrt(d) : NAN`, clang takes the root first, and the NaN is the program's own.
  const bool offers_nan =
      instruction.is(Opcode::Selp) && instruction.type() && ptx::is_floating(*instruction.type()) &&
      std::ranges::any_of(instruction.sources, [&](const lower::Operand& source) {
        const ptx::NanTest test = nan_test_of(*instruction.type());
        return !source.is_register() && (source.bits & test.magnitude) > test.infinity;
      });
  return !makes_integer && !is_integer_arithmetic && !offers_nan && !touches_memory(instruction) &&
         !instruction.is(Opcode::Setp, Opcode::Set, Opcode::Testp);
}

void add_event_probes(lower::Function& function) { EventProbes(function).run(); }

}  // namespace warplab::check
