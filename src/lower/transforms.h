#pragma once

#include "lower/program.h"

// What lowering does to a decoded function, in this order.
namespace warplab::lower {

// Drops unreachable blocks and orders the rest so that running the earliest waiting threads first
// brings them together again: a block comes after all that lead to it, a loop's blocks are
// consecutive, and only its last block branches back.
void lay_out_blocks(Function& function);

// Fuses a floating-point mul and add that name no rounding mode, as ptxas does. It changes results,
// so it must happen to match a GPU.
void contract_multiply_adds(Function& function);

// Has an instruction write straight to the register that its result is only copied to.
void remove_copies(Function& function);

// Moves what is the same in every block of a launch, such as parameters and arithmetic on them and
// on threadIdx, into a new first basic block that ends in `$prologue_end`. A worker runs it once.
void hoist_launch_invariants(Function& kernel);

// Turns a scaled index and its base into one `mad`, to save a dispatch.
void fuse_address_arithmetic(Function& function);

void mark_unused_results(Function& function);

// Sets Instruction::any_nan_will_do.
void mark_unseen_nans(Function& function);

// Gives every register a slot, reusing slots so that a block's registers stay in the CPU's cache,
// and records which are live at the start of each basic block.
void assign_slots(Function& function);

}  // namespace warplab::lower
