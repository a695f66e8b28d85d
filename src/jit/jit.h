#pragma once

#include "exec/kernel.h"

// Compiles hot straight-line code to x86-64, for the classes of value that it was seen with.
// Results are the interpreter's to the bit, and the interpreter takes over wherever a guess fails.
namespace warplab::jit {

// Compiling takes about as long as this many runs of the same code.
inline constexpr u32 kUsualWarmUp = 200;

#ifdef WARPLAB_JIT
// Call before the kernel's first launch. Code is compiled once a worker has run it `warm_up` times.
void enable(exec::Kernel& kernel, u32 warm_up = kUsualWarmUp);
#else
inline void enable(exec::Kernel& /*kernel*/, u32 /*warm_up*/ = kUsualWarmUp) {}
#endif

}  // namespace warplab::jit
