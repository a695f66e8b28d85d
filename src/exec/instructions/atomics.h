#pragma once

#include "exec/binding/binder.h"
#include "exec/observer.h"

namespace warplab::exec {

// These take the operation of an atomic or a reduction. Null if `type` has no such operation.
AtomicUpdate take_integer_update(Binder& binder, Type type);
AtomicUpdate take_float_update(Binder& binder, Type type);

// Takes the modifiers that all `atom` and `red` have, and binds one that updates elements of
// `size` bytes. `operands` is 2 for a compare-and-swap and otherwise 1.
bool bind_atomic(Binder& binder, AtomicUpdate update, unsigned size, unsigned operands = 1);

}  // namespace warplab::exec
