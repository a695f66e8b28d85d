#pragma once

#include "ptx/form.h"
#include "support/dim3.h"

namespace warplab::exec {

// The value of one whose source is the thread.
u32 thread_register(ptx::Special special, Dim3 block, unsigned thread);

}  // namespace warplab::exec
