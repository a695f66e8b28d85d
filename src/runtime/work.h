#pragma once

#include <driver_types.h>

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "exec/launch.h"
#include "lower/image.h"
#include "memory/allocation.h"

// What streams and graphs are made of, already checked and ready to run.
namespace warplab::runtime {

struct Device;
class Function;
struct HostObject;
class LibraryRun;
struct Task;

// Rows of `width` bytes; `height` of them make a slice.
struct Extent {
  u64 width = 0;
  u64 height = 1;
  u64 depth = 1;

  u64 bytes() const { return width * height * depth; }
};

// Where the rows of a copy or a fill lie.
struct Region {
  u64 address = 0;
  std::byte* bytes = nullptr;
  u64 row_pitch = 0;
  u64 slice_pitch = 0;
  // Null for pageable host memory.
  std::shared_ptr<const memory::Allocation> allocation;
  // What held pageable memory when the copy was described, and whether a graph has outlived it.
  std::shared_ptr<const HostObject> owner;
  bool owner_gone = false;

  bool pageable() const { return allocation == nullptr; }
  bool host_visible() const { return pageable() || allocation->host_visible(); }
};

// Only orders other work: an event, a wait, an empty node.
struct Marker {};

struct Copy {
  Region to;
  Region from;
  Extent extent;
  // The program's own wording of this copy.
  cudaMemcpy3DParms request{};
  // Holds a pageable source that was read when the copy was queued.
  std::shared_ptr<std::vector<std::byte>> staged;
};

struct Fill {
  Region to;
  Extent extent;
  u32 value = 0;
  u32 element_bytes = 1;
};

// Moves nothing here, since managed memory has one home, but a profile must count it.
struct Prefetch {
  std::shared_ptr<const memory::Allocation> allocation;
  u64 address = 0;
  u64 size = 0;
  bool to_device = true;
};

// What is known of a kernel before it runs.
struct KernelFacts {
  // As the source spells it.
  std::string name;
  std::shared_ptr<const lower::Image> image;
  lower::KernelInfo info;
  u32 registers = 0;
  // Whether `registers` comes from machine code for the chosen card; otherwise it is a guess.
  bool registers_counted = false;
  u32 local_bytes = 0;
  // It is PyTorch's own, which tools watch only lightly.
  bool of_framework = false;
};

struct KernelLaunch {
  std::shared_ptr<Function> function;
  std::shared_ptr<const KernelFacts> kernel;
  exec::LaunchConfig config;
  bool cooperative = false;
  // It may start before the kernel ahead of it in its stream has ended.
  bool may_overlap = false;
  // How many launches from kernels above it stay pending until it has ended, itself among them.
  u64 pending_above = 0;
  // The percentage of L1 that should be shared memory, or -1 for no preference.
  int carveout = -1;
};

// A call of cuBLAS or its like; see library_call.h.
struct LibraryWork {
  const char* name = "";
  std::function<void(LibraryRun&)> body;
};

// Runs on a thread of the runtime. The second form is a stream callback, which hears of faults.
struct HostCall {
  cudaHostFn_t function = nullptr;
  void* data = nullptr;
  cudaStreamCallback_t callback = nullptr;
  cudaStream_t stream = nullptr;
};

// A step that the runtime itself takes in stream order, under its lock: a free, a graph's branch.
struct Control {
  std::function<void(Task&)> step;
};

using Work =
    std::variant<Marker, Copy, Fill, Prefetch, KernelLaunch, LibraryWork, HostCall, Control>;

template <class... Kinds>
bool is_one_of(const Work& work) {
  return (std::holds_alternative<Kinds>(work) || ...);
}

// Work with its place in the order of the device.
struct Operation {
  // Counts from 1 in order of submission.
  u64 id = 0;
  Device* device = nullptr;
  // 0 is the first device's legacy default stream; others count from 1 in order of creation.
  u64 stream = 0;
  // The operation that made this one, or 0: a kernel that launches, a conditional node. This one
  // starts after its parent's own work, and the parent finishes only after its children.
  u64 parent = 0;
  // The operations that finish before this one starts, whether or not they already have. Kept
  // only under a tool.
  std::vector<u64> after;
  Work work;
  // For a launch that has started: whether `check` and `profile` look inside it.
  bool watched = true;
  // And whether its watchers may be asked for a Memento.
  bool is_recorded = false;
};

}  // namespace warplab::runtime
