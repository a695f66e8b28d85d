#pragma once

#include "gpu/timing.h"
#include "lower/program.h"

namespace warplab::profile {

// Floating-point instructions of one thread.
struct Arithmetic {
  u8 adds = 0;
  u8 multiplies = 0;
  u8 fmas = 0;
};

// The machine instructions that ptxas usually makes of one PTX instruction.
struct InstructionCost {
  u32 instructions = 0;
  // Cycles beyond one each, in which its scheduler issues nothing else.
  u32 extra_slots = 0;
  // Those that go to the load and store unit.
  u32 memory_instructions = 0;
  // Cycles in L1 that no memory access accounts for: shuffles and textures.
  u32 l1_cycles = 0;
  // Until its result can be used, leaving out any wait for global memory.
  u32 latency = 0;
  gpu::PipeLoads pipes;
  Arithmetic fp32;
  Arithmetic fp64;
  u8 half_operations = 0;
  // For the whole warp.
  u32 tensor_operations = 0;
  bool is_library_call = false;
  bool divides_integers = false;
  // An exact quotient or root.
  bool divides_floats = false;
};

InstructionCost cost_of(const lower::Instruction& instruction, const gpu::Gpu& card);
// Of an integer division whose divisor is the same in every round of a loop.
InstructionCost without_reciprocal(const lower::Instruction& division, InstructionCost cost);

}  // namespace warplab::profile
