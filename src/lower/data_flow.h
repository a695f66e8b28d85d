#pragma once

#include <unordered_set>

#include "lower/search.h"

namespace warplab::lower {

// Which instructions of a function may pass values to which, through registers. It ignores the
// order of instructions, and observers' probes.
class DataFlow {
 public:
  struct Step {
    const Instruction* instruction = nullptr;
    u32 block = 0;
    // Which of its sources or results the register is.
    u32 operand = 0;
  };

  using Registers = std::unordered_set<u32>;

  explicit DataFlow(const Function& function);

  std::span<const Step> readers_of(const Operand& operand) const {
    return operand.is_register() ? readers_[operand.reg] : std::span<const Step>();
  }
  std::span<const Step> writers_of(const Operand& operand) const {
    return operand.is_register() ? writers_[operand.reg] : std::span<const Step>();
  }

  // Visits each reader of these values, and goes on through its results if `visit` returns true.
  // Returns the registers that it has come to, with those of the values.
  Registers follow(std::span<const Operand> values, auto visit) const {
    return walk(values, readers_, &Instruction::results, visit);
  }
  // The same backwards, through writers and their sources.
  Registers trace(std::span<const Operand> values, auto visit) const {
    return walk(values, writers_, &Instruction::sources, visit);
  }

  bool is_in_loop(u32 block) const;
  // Whether `branch` can leave a loop that holds `block`.
  bool leaves_loop_of(const Step& branch, u32 block) const;

 private:
  using Steps = std::vector<std::vector<Step>>;

  static Registers walk(std::span<const Operand> values, const Steps& steps,
                        std::vector<Operand> Instruction::* next, auto visit) {
    Registers seen;
    std::vector<u32> pending;
    const auto add = [&](std::span<const Operand> operands) {
      for (const Operand& operand : operands) {
        if (operand.is_register() && seen.insert(operand.reg).second)
          pending.push_back(operand.reg);
      }
    };
    for (add(values); !pending.empty();) {
      const u32 reg = pending.back();
      pending.pop_back();
      for (const Step& step : steps[reg]) {
        if (visit(step)) add(step.instruction->*next);
      }
    }
    return seen;
  }

  // By register.
  Steps readers_;
  Steps writers_;
  // The first and last block of each.
  std::vector<std::pair<u32, u32>> loops_;
};

bool touches_memory(const Instruction& instruction);

// The function of a lowered program that holds the instruction.
const Function& function_of(const Program& program, const Instruction& instruction);

// How often a function reads and writes each of its registers.
class Usage {
 public:
  explicit Usage(const Function& function)
      : reads_(function.register_count), writes_(function.register_count) {
    count(function.parameters, writes_);
    for (const Instruction& instruction : instructions_of(function)) {
      count(instruction.sources, reads_);
      count(instruction.results, writes_);
    }
  }

  bool is_read(const Operand& operand) const {
    return operand.is_register() && reads_[operand.reg] != 0;
  }
  bool has_one_writer(const Operand& operand) const {
    return operand.is_register() && writes_[operand.reg] == 1;
  }
  bool has_one_writer_and_reader(const Operand& operand) const {
    return has_one_writer(operand) && reads_[operand.reg] == 1;
  }

 private:
  static void count(std::span<const Operand> operands, std::vector<u32>& counts) {
    for (const Operand& operand : operands) {
      if (operand.is_register()) ++counts[operand.reg];
    }
  }

  std::vector<u32> reads_;
  std::vector<u32> writes_;
};

}  // namespace warplab::lower
