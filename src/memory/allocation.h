#pragma once

#include <cstddef>
#include <string>

#include "support/bits.h"

namespace warplab::memory {

enum class AllocationKind : u8 {
  Device,
  Pinned,
  // The program's own memory, lent to the device by cudaHostRegister.
  Registered,
  Managed,
  // The texels of a CUDA array.
  Array,
  // From malloc or new in a kernel.
  Heap,
  // The runtime's own: a grid barrier's counter, a child launch's parameters.
  Internal,
};

// The rows of cudaMallocPitch: of every `stride` bytes, the first `width` are meant for use.
struct Pitch {
  u64 width = 0;
  u64 stride = 0;
};

// One piece of memory that a kernel may use, with the size that was asked for.
struct Allocation {
  // Counts from 1 in order of allocation.
  u64 id = 0;
  AllocationKind kind = AllocationKind::Device;
  u64 address = 0;
  u64 size = 0;
  // The engine's view. The host's view, where there is one, is at `address`.
  std::byte* bytes = nullptr;
  // The symbol of a `__device__`, `__constant__` or `__managed__` variable; empty otherwise.
  std::string variable;
  bool constant = false;
  // The device that holds it, or that was current when the host's memory was allocated.
  u32 device = 0;
  Pitch pitch;

  bool host_visible() const {
    return kind == AllocationKind::Pinned || kind == AllocationKind::Registered ||
           kind == AllocationKind::Managed;
  }
  // A `__managed__` variable of a program built by clang lies in the program's own memory.
  bool is_managed() const {
    return kind == AllocationKind::Managed || (host_visible() && !variable.empty());
  }
  bool contains(u64 first, u64 count) const {
    return first - address < size && count <= size - (first - address);
  }
  std::byte* at(u64 inside) const { return bytes + (inside - address); }
};

}  // namespace warplab::memory
