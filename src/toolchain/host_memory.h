#pragma once

#include <sys/types.h>

#include "support/bits.h"

namespace warplab::toolchain {

// The bytes that a new program could fill without the system killing something: free memory and
// swap, or the container's share if that is less.
u64 memory_to_spare();

// The bytes that a process and its descendants have filled.
u64 memory_held_by(pid_t process);

}  // namespace warplab::toolchain
