#pragma once

#include "jit/scalar_code.h"

namespace warplab::jit {

// One loop over the running lanes for all of a piece's varying values, which stay in the CPU's
// registers from their load to their store.
void emit_lane_loop(VectorCode& code, ScalarCode& scalars, const Piece& piece,
                    const exec::Context& context);

}  // namespace warplab::jit
