#pragma once

#include <asmjit/core.h>

namespace warplab::jit {

// Shared by all workers.
asmjit::JitRuntime& executable_memory();

}  // namespace warplab::jit
