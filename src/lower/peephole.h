#pragma once

#include "lower/program.h"

namespace warplab::lower {

// Fuses a floating-point mul and add that name no rounding mode, as ptxas does. It changes results,
// so it must happen to match a GPU.
void contract_multiply_adds(Function& function);

// Turns a scaled index and its base into one `mad`, to save a dispatch.
void fuse_address_arithmetic(Function& function);

// Has an instruction write straight to the register that its result is only copied to.
void remove_copies(Function& function);

void mark_unused_results(Function& function);

// Sets Instruction::any_nan_will_do.
void mark_unseen_nans(Function& function);

}  // namespace warplab::lower
