#pragma once

#include "exec/binding/binder.h"
#include "exec/observer.h"

namespace warplab::exec {

// These take the operation of an atomic or a reduction. Null if `type` has no such operation.
AtomicUpdate take_update(Binder& binder, Type type);
AtomicUpdate take_float_update(Binder& binder, Type type);

u64 add_single(u64 old, u64 b, u64 c, Space space);

}  // namespace warplab::exec
