#pragma once

#include "exec/binding/binder.h"
#include "exec/observer.h"

namespace warplab::exec {

// These take the operation of an atomic or a reduction. Null if `type` has no such operation.
AtomicUpdate take_update(Binder& binder, Type type);
AtomicUpdate take_float_update(Binder& binder, Type type);

}  // namespace warplab::exec
