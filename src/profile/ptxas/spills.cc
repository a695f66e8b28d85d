// ptxas reports how much it spilled, but not what. The rules here fit
// tests/hardware/timing/spills.cu.
#include "profile/ptxas/spills.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "profile/ptxas/instruction_kinds.h"
#include "profile/ptxas/loops.h"

namespace warplab::profile {
namespace {

// The stack pointer, and room to compute in.
constexpr u32 kWorkingRegisters = 6;
// The stack is less tightly packed than the registers.
constexpr double kWordsPerMissingRegister = 1.35;
// To make room, a loop also moves values to the stack that it never changes.
constexpr double kStoresPerRead = 0.45;
constexpr double kRoundsOfALoop = 8;

// For each register, its words while it is live and 0 otherwise.
using Live = std::vector<u8>;

// Most wide sums and products are addresses, of which ptxas keeps 32 bits and one common base.
bool is_offset(const Instruction& instruction) {
  return instruction.is(Opcode::Add, Opcode::Mul, Opcode::Mad, Opcode::Shl, Opcode::Cvt,
                        Opcode::Cvta) &&
         !is_floating(instruction);
}

// Constants and parameters are operands in machine code, and so are values that all threads share.
std::vector<u8> words_of_registers(const Function& function) {
  std::vector<u8> words(function.register_count);
  for (const Instruction& instruction : instructions_of(function.blocks)) {
    const auto is_held = [&](const Operand& source) {
      return source.is_register() && words[source.reg] != 0;
    };
    const bool is_copy = instruction.is(Opcode::Mov, Opcode::Cvta) &&
                         std::ranges::none_of(instruction.sources, is_held);
    const bool is_shared_by_all = instruction.is(Opcode::Special) &&
                                  instruction.special.source() == ptx::Special::Source::Launch;
    if (instruction.space() == ptx::Space::Parameter || is_copy || is_shared_by_all) continue;
    for (const Operand& result : instruction.results) {
      if (!result.is_register()) continue;
      words[result.reg] = static_cast<u8>(
          is_offset(instruction) ? std::min(result.width, lower::Width::Narrow) : result.width);
    }
  }
  return words;
}

// The words that a basic block takes over from the one before and computes with.
u32 carried_operands(const BasicBlock& block) {
  std::set<u32> known;
  u32 words = 0;
  for (const Instruction& instruction : block.instructions) {
    for (const Operand& source : instruction.sources) {
      if (source.is_register() && is_floating(instruction) && known.insert(source.reg).second)
        words += static_cast<u32>(source.width);
    }
    for (const Operand& result : instruction.results) {
      if (result.is_register()) known.insert(result.reg);
    }
  }
  return words;
}

u32 loaded_words(const BasicBlock& block) {
  u32 words = 0;
  for (const Instruction& instruction : block.instructions) {
    if (!instruction.is(Opcode::Ld) || instruction.space() == ptx::Space::Parameter) continue;
    for (const Operand& result : instruction.results) words += static_cast<u32>(result.width);
  }
  return words;
}

class Liveness {
 public:
  explicit Liveness(const Function& function)
      : function_(function),
        words_(words_of_registers(function)),
        live_in_(function.blocks.size()),
        live_(words_.size()) {
    for (bool grew = true; grew;) {
      grew = false;
      for (std::size_t index = live_in_.size(); index-- > 0;) grew |= walk_back(index);
    }
  }

  // Within a basic block, ptxas reorders the instructions when too many values pile up.
  u32 peak_words() const {
    constexpr u32 kUnforced = 32;
    const u32 piled_up = peak_words_ - std::min(peak_words_, carried_words_ + kUnforced);
    return peak_words_ - piled_up * 3 / 5;
  }
  const Live& at_peak() const { return at_peak_; }

 private:
  void make_live(u32 reg) {
    if (live_[reg] != 0 || words_[reg] == 0) return;
    live_words_ += live_[reg] = words_[reg];
    touched_.push_back(reg);
  }

  bool walk_back(std::size_t index) {
    const BasicBlock& block = function_.blocks[index];
    for (const u32 next : block.terminator().targets) {
      for (const u32 reg : live_in_[next]) make_live(reg);
    }
    for (auto at = block.instructions.rbegin(); at != block.instructions.rend(); ++at) {
      if (live_words_ > peak_words_) {
        peak_words_ = live_words_;
        at_peak_ = live_;
      }
      for (const Operand& result : at->results) {
        if (result.is_register()) live_words_ -= std::exchange(live_[result.reg], 0);
      }
      for (const Operand& source : at->sources) {
        if (source.is_register()) make_live(source.reg);
      }
    }
    std::erase_if(touched_, [&](u32 reg) { return std::exchange(live_[reg], 0) == 0; });
    carried_words_ = std::max(carried_words_, std::exchange(live_words_, 0));
    const bool grew = touched_.size() > live_in_[index].size();
    live_in_[index] = std::exchange(touched_, {});
    return grew;
  }

  const Function& function_;
  const std::vector<u8> words_;
  std::vector<std::vector<u32>> live_in_;
  Live live_;
  std::vector<u32> touched_;
  u32 live_words_ = 0;
  u32 peak_words_ = 0;
  // The most that pass from one basic block to the next.
  u32 carried_words_ = 0;
  Live at_peak_;
};

}  // namespace

RegisterPressure::RegisterPressure(const lower::Program& program) {
  for (const Function& function : program.functions) {
    const Liveness liveness(function);
    if (liveness.peak_words() <= peak_words_) continue;
    peak_words_ = liveness.peak_words();
    choose_values(function, liveness.at_peak());
    const BasicBlock& busiest = *std::ranges::max_element(function.blocks, {}, loaded_words);
    sum_words_ = carried_operands(busiest);
    factor_words_ = loaded_words(busiest);
  }
}

// A spilled value is loaded once in each basic block that reads it, and stored once in each that
// writes it.
void RegisterPressure::choose_values(const Function& function, const Live& live_words) {
  const std::vector<Loop> loops = loops_of(function);
  std::map<u32, Value> values;
  for (const BasicBlock& block : function.blocks) {
    const auto depth =
        std::ranges::count_if(loops, [&](Loop loop) { return contains(loop, block.terminator()); });
    std::map<u32, SpillMove> moves;
    for (const Instruction& instruction : block.instructions) {
      const auto move_of = [&](const Operand& operand) -> SpillMove* {
        if (!operand.is_register() || live_words[operand.reg] == 0) return nullptr;
        return &moves.try_emplace(operand.reg, SpillMove{&block, &instruction}).first->second;
      };
      for (const Operand& source : instruction.sources) {
        if (SpillMove* move = move_of(source)) move->loaded_words = live_words[source.reg];
      }
      for (const Operand& result : instruction.results) {
        if (SpillMove* move = move_of(result)) move->stored_words = live_words[result.reg];
      }
    }
    for (auto& [reg, move] : moves) {
      if (depth != 0)
        move.stored_words = std::max(move.stored_words, move.loaded_words * kStoresPerRead);
      Value& value = values[reg];
      value.words = live_words[reg];
      value.weight +=
          std::pow(kRoundsOfALoop, depth) * (move.loaded_words + move.stored_words) / value.words;
      value.moves.push_back(move);
    }
  }
  values_.clear();
  for (auto& [reg, value] : values) values_.push_back(std::move(value));
  std::ranges::sort(values_, {}, &Value::weight);
}

u32 RegisterPressure::registers_needed() const { return peak_words_ + kWorkingRegisters; }

u32 RegisterPressure::words_spilled_at(u32 registers) const {
  // Before it spills, ptxas computes some values afresh wherever they are used.
  const u32 least = registers_needed() - registers_needed() / 12;
  const u32 missing = least - std::min(registers, least);
  // Once the sums of a product do not fit, most of its factors go to the stack as well.
  const u32 factors = sum_words_ >= registers ? factor_words_ * 4 / 5 : 0;
  return missing == 0 ? 0 : static_cast<u32>(missing * kWordsPerMissingRegister) + factors;
}

std::vector<SpillMove> RegisterPressure::moves(u32 spilled_words) const {
  // A long basic block comes back to each value several times, the more so the less room it has.
  constexpr double kRepeatsPerLength = 0.17;
  const double shortage =
      std::min(1.0, static_cast<double>(spilled_words) / std::max(peak_words_, 1U));
  std::vector<SpillMove> all;
  // ptxas holds more values than the PTX shows, so the list may have to serve more than once.
  for (u32 words = 0, next = 0; words < spilled_words && !values_.empty(); ++next) {
    const Value& value = values_[next % values_.size()];
    for (SpillMove move : value.moves) {
      const double length = static_cast<double>(move.block->instructions.size()) / peak_words_;
      const double times = 1 + kRepeatsPerLength * shortage * std::clamp(length - 2, 0.0, 8.0);
      move.loaded_words *= times;
      move.stored_words *= times;
      all.push_back(move);
    }
    words += value.words;
  }
  return all;
}

}  // namespace warplab::profile
