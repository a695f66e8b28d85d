#pragma once

#include <vector>

#include "exec/binding/binder.h"

namespace warplab::exec {

struct InstructionRow {
  Opcode opcode;
  Bind bind;
};

// Each file in this folder is a family of instructions and ends with its rows. An opcode may have
// rows in several families, such as `add` for integers and for floats; the first to accept it wins.
using InstructionRows = std::span<const InstructionRow>;

InstructionRows address_query_instructions();
InstructionRows approximate_instructions();
InstructionRows async_copy_instructions();
InstructionRows atomic_instructions();
InstructionRows barrier_instructions();
InstructionRows bit_manipulation_instructions();
InstructionRows call_instructions();
InstructionRows comparison_instructions();
InstructionRows control_instructions();
InstructionRows conversion_instructions();
InstructionRows extended_integer_instructions();
InstructionRows float_instructions();
InstructionRows float_selection_instructions();
InstructionRows half_precision_instructions();
InstructionRows integer_instructions();
InstructionRows load_instructions();
InstructionRows store_instructions();
InstructionRows logic_instructions();
InstructionRows matrix_move_instructions();
InstructionRows matrix_multiply_instructions();
InstructionRows memory_barrier_instructions();
InstructionRows move_instructions();
InstructionRows packing_instructions();
InstructionRows predicate_instructions();
InstructionRows special_register_instructions();
InstructionRows surface_instructions();
InstructionRows tensor_copy_instructions();
InstructionRows tensor_map_instructions();
InstructionRows texture_instructions();
InstructionRows video_instructions();
InstructionRows warp_instructions();
InstructionRows warpgroup_multiply_instructions();

// An instruction that no family accepts becomes an op that fails, by name, when it is reached.
Op bind_instruction(const lower::Instruction& instruction, std::span<Operand> operands,
                    const lower::Instrumentation& instrumentation);

// In alphabetical order.
std::vector<std::string_view> supported_opcodes();

}  // namespace warplab::exec
