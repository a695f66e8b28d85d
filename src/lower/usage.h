#pragma once

#include "lower/search.h"

namespace warplab::lower {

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
