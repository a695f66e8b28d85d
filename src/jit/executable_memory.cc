#include "jit/executable_memory.h"

#include <cstdio>
#include <cstdlib>

namespace warplab::jit {

// Never destroyed, since workers may outlive static objects.
asmjit::JitRuntime& executable_memory() {
  static auto* const runtime = new asmjit::JitRuntime;
  return *runtime;
}

}  // namespace warplab::jit

// Debian's AsmJit can go into a shared library but for the one file that defines these three.

const char* asmjit::DebugUtils::errorAsString(Error /*error*/) noexcept { return "AsmJit failed"; }

void asmjit::DebugUtils::debugOutput(const char* text) noexcept { std::fputs(text, stderr); }

void asmjit::DebugUtils::assertionFailed(const char* file, int line,
                                         const char* condition) noexcept {
  std::fprintf(stderr, "warplab: AsmJit failed at %s:%d: %s\n", file, line, condition);
  std::abort();
}
