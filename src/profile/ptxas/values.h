#pragma once

#include <vector>

#include "lower/program.h"

namespace warplab::profile {

// A value's lowest `count` bits are always `bits`.
struct LowBits {
  u32 count = 0;
  u64 bits = 0;

  bool operator==(const LowBits&) const = default;
};

// An address as a register, or none, plus a constant.
struct SplitAddress {
  static constexpr u32 kNoRegister = ~u32{0};

  u32 reg = kNoRegister;
  i64 offset = 0;
};

// What an assembler can prove about one function's registers without running it.
class Values {
 public:
  explicit Values(const lower::Function& function);

  // Null unless exactly one instruction writes the register.
  const lower::Instruction* definition(const lower::Operand& operand) const;
  // Its bits if it is an immediate, or a register that is only ever given one.
  std::optional<u64> constant(const lower::Operand& operand) const;
  u32 readers(const lower::Operand& operand) const { return registers_[operand.reg].readers; }
  bool is_only_an_address(const lower::Operand& operand) const;

  // Whether it is made from the thread's index, or anything else that lanes do not share.
  bool varies(const lower::Operand& operand) const {
    return operand.is_register() && registers_[operand.reg].varies;
  }

  // For an address, these two include its offset.
  LowBits low_bits_of(const lower::Operand& operand) const;
  SplitAddress split(const lower::Operand& address) const;

 private:
  struct Register {
    const lower::Instruction* writer = nullptr;
    u32 writers = 0;
    u32 readers = 0;
    u32 address_readers = 0;
    // Empty until some definition has been evaluated.
    std::optional<LowBits> known;
    bool varies = false;
  };

  bool refine(const lower::Instruction& instruction);
  LowBits evaluate(const lower::Instruction& instruction) const;

  std::vector<Register> registers_;
};

}  // namespace warplab::profile
