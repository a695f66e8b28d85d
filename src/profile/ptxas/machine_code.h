#pragma once

#include <optional>
#include <span>
#include <vector>

#include "exec/kernel.h"
#include "profile/ptxas/instruction_cost.h"
#include "profile/ptxas/instruction_kinds.h"
#include "profile/ptxas/spills.h"

// A guess at what ptxas makes of a kernel, wherever that changes what a profiler shows.
namespace warplab::profile {

enum class AtomicForm : u8 {
  Plain,
  // One lane acts for the warp if all name the same address.
  Combining,
  // Adding 1 in shared memory: lanes with the same address count as one.
  Counting,
  // Shared memory has no such instruction, so it is a loop of loads and compare-and-swaps.
  Looping,
};

// How a load or an atomic waits for another block.
enum class Polling : u8 {
  None,
  // Until something is first written there.
  Flag,
  // Until the last holder has let go.
  Lock,
};

struct MachineInstruction {
  InstructionCost cost;
  // A load or store that is merged into another, or whose array lives in registers.
  bool vanishes = false;
  // If not 0, it stands for its neighbours too, and moves this many bytes for each lane.
  u8 merged_bytes = 0;
  // For a store to global memory: how many in a row write neighbouring fields, itself included.
  u8 stores_in_row = 1;
  AtomicForm atomic_form = AtomicForm::Plain;
  bool is_floating_atomic = false;
  Polling polling = Polling::None;
  // A compare-and-swap that is tried again until no other thread has come between.
  bool retries = false;
  // It writes where another block may be polling.
  bool signals = false;
  bool moves_matrix_rows = false;
  bool moves_boxes = false;
  // It goes past L1, to see what other multiprocessors wrote.
  bool bypasses_l1 = false;
  // A branch that remains one, and so can diverge.
  bool branches = false;
  // For a load from global memory: how many such loads of its basic block must arrive, one after
  // another, before it can start.
  u16 depth = 0;
  // It starts before its basic block does, beside a load that has been waited for since.
  bool hoisted = false;
};

// A point in a basic block, for a warp that has the multiprocessor to itself.
struct Progress {
  u32 cycles = 0;
  // Loads of smaller depth have arrived.
  u16 depth = 0;
};

struct MachineBlock {
  // If its instructions are predicated, every warp that runs this other block issues them.
  std::optional<u32> issued_with;
  // In the machine code, no branch parts it from the block before.
  bool continues = false;
  // For the body of a loop that is unrolled further: the rounds whose loads start together.
  u8 rounds_together = 1;
  u32 instructions = 0;
  Progress end;
  // The part of its cycles that can pass while loads are under way.
  u32 overlapping_cycles = 0;
  std::vector<Progress> clock_readings;
};

// What is known from the real machine code for the card.
struct Assembled {
  u32 registers = 0;
  u32 local_bytes = 0;
};

struct MachineCode {
  MachineCode(const exec::Kernel& kernel, const gpu::Gpu& card, std::optional<Assembled> assembled);

  RegisterPressure pressure;
  u32 registers = 0;
  bool registers_counted = false;
  // Of each thread.
  u32 spilled_words = 0;
  // By the ids of lower::Program.
  std::vector<MachineInstruction> instructions;
  std::vector<MachineBlock> blocks;
  u16 greatest_depth = 0;
};

class Values;

// The passes, in their own files.
void merge_shared_accesses(std::span<const BasicBlock> blocks, const Values& values,
                           MachineCode& code);
void find_store_rows(const BasicBlock& block, const Values& values, MachineCode& code);
void fold_instructions(const BasicBlock& block, const Values& values, MachineCode& code);
void predicate_branches(const Function& function, MachineCode& code);
void optimise_loops(const Function& function, MachineCode& code);
void find_polling(const Function& function, const Values& values, MachineCode& code);
void schedule(const Function& function, const gpu::Gpu& card, MachineCode& code);

}  // namespace warplab::profile
