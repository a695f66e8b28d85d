#pragma once

#include <cstdio>

#include "exec/kernel.h"

// Runs hot kernels as machine code from src/codegen. The threads of a block keep the interpreter's
// order, so results are the same to the bit, and the interpreter takes over wherever a check fails.
namespace warplab::jit {

struct Options {
  // Compiles each kernel before it runs, however short it is.
  bool waits = false;
  bool caches = true;
  // Hears that a kernel which was waited for could not be compiled. It is interpreted.
  void (*on_failure)() = [] { std::fputs("warplab: a kernel could not be compiled\n", stderr); };
};

#ifdef WARPLAB_JIT
// Call before the kernel's first launch.
void enable(exec::Kernel& kernel, Options options = {});
#else
inline void enable(exec::Kernel& /*kernel*/, Options /*options*/ = {}) {}
#endif

}  // namespace warplab::jit
