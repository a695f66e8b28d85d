#pragma once

#include "check/findings/suspect.h"
#include "memory/operand.h"

// What is wrong with an argument of a library call.
namespace warplab::check {

// It starts in no live allocation. `nearest` may be null.
Finding explain_wild_operand(const Operation& call, const memory::Operand& operand,
                             const ArrayPtr& nearest, Host& host);
// It is misaligned in `array`, or reaches outside it.
Finding explain_stray_operand(const Operation& call, const memory::Operand& operand,
                              const Array& array, Host& host);
// An output that the same call also uses otherwise, at `offset`.
Finding explain_shared_operand(const Operation& call, const memory::Operand& operand,
                               const Array& array, u64 offset, Host& host);
Finding explain_unset_operand(const Operation& call, const memory::Operand& operand,
                              const Array& array, u64 offset, Host& host);

}  // namespace warplab::check
