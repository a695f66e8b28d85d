#pragma once

#include <vector>

#include "exec/binding/binder.h"

namespace warplab::exec {

struct InstructionRow {
  Opcode opcode;
  Bind bind;
};

// Each file in this folder is a family of instructions and ends with its rows. An opcode may have
// several rows, such as `add` for integers and for floats; the first to accept it wins.
using InstructionRows = std::initializer_list<InstructionRow>;

#define FAMILY(rows) extern const InstructionRows rows;
#include "exec/instructions/families.def"
#undef FAMILY

// An instruction that no family accepts becomes an op that fails, by name, when it is reached.
Op bind_instruction(const lower::Instruction& instruction, std::span<Operand> operands,
                    const lower::Instrumentation& instrumentation);

// In alphabetical order.
std::vector<std::string_view> supported_opcodes();

}  // namespace warplab::exec
