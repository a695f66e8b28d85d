#pragma once

#include "lower/program.h"

namespace warplab::lower {

// Appends instructions and basic blocks to a function.
class Builder {
 public:
  explicit Builder(Function& function) : function_(function), current_(new_block()) {}

  u32 new_block() {
    function_.blocks.emplace_back();
    return static_cast<u32>(function_.blocks.size() - 1);
  }
  Operand new_register(Width width) { return function_.new_register(width); }
  void set_location(u32 location) { location_ = location; }

  Instruction& emit(Instruction instruction) {
    instruction.location = location_;
    return function_.blocks[current_].instructions.emplace_back(std::move(instruction));
  }

  // Emits an instruction that the PTX did not have.
  Instruction& add(Form form, std::vector<Operand> results, std::vector<Operand> sources) {
    return emit(synthesize(std::move(form), std::move(results), std::move(sources)));
  }
  Operand compute(Form form, Width width, std::vector<Operand> sources) {
    const Operand result = new_register(width);
    add(std::move(form), {result}, std::move(sources));
    return result;
  }
  void move(const Operand& to, const Operand& from) {
    add({Opcode::Mov, {bits_of(to.width)}}, {to}, {from});
  }

  // Goes on in `block`; the current one must have its terminator.
  void enter(u32 block) { current_ = block; }
  void fall_into(u32 block) {
    add(Opcode::Bra, {}, {}).targets = {block};
    enter(block);
  }

 private:
  Function& function_;
  u32 current_;
  u32 location_ = 0;
};

}  // namespace warplab::lower
