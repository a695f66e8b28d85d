#pragma once

#include <driver_types.h>

#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "gpu/catalogue.h"
#include "runtime/handle.h"
#include "runtime/memory/pool.h"
#include "runtime/memory/texture_table.h"
#include "runtime/program/program.h"
#include "runtime/queue/print_buffer.h"
#include "runtime/queue/streams.h"

struct CUctx_st;

namespace warplab::runtime {

// A context of the driver API. Those of one device share all of it; a context only remembers what
// was made in it, which ends with it. The runtime works in the device's primary one by default.
class DriverContext : public Handled<DriverContext, CUctx_st*> {
 public:
  using Handled::Handled;

  bool survives_reset() const override { return true; }
  u64 number() const { return number_; }
  bool is_primary() const { return !owned_by_program(); }
  bool is_active() const { return !is_primary() || retained != 0 || used_by_runtime; }

  // Frees what was made in it. If no other context of the device is active, that is a reset.
  void clear();

  unsigned flags = 0;
  u32 retained = 0;
  bool used_by_runtime = false;
  std::vector<cudaLibrary_t> modules;
};

// What a program can set for the device as a whole. The defaults are an H100's.
struct DeviceOptions {
  u64 stack_bytes = 1024;
  u64 printf_bytes = 8'650'752;
  u64 heap_bytes = u64{8} << 20;
  u64 pending_launches = 2048;
  u64 l2_fetch_bytes = 64;
  std::optional<u64> persisting_l2_bytes;
  // A kernel has called malloc, or one that can print has run, so the size of its memory is fixed.
  bool heap_in_use = false;
  bool printf_in_use = false;
  unsigned flags = cudaDeviceMapHost;
  cudaFuncCache cache = cudaFuncCachePreferNone;
};

// One simulated card.
struct Device {
  Process& process;
  const u32 number;
  const gpu::Gpu& gpu;

  DeviceOptions options;
  Program program{*this};
  Streams streams{*this};
  Pools pools{*this};
  PrintBuffer output{*this};
  TextureTable textures;
  const std::shared_ptr<DriverContext> primary_context = std::make_shared<DriverContext>(*this);
  // Those of cuCtxCreate that still exist.
  u32 created_contexts = 0;
  // The bytes of all graphs' memory, and the most that there have been.
  u64 graph_bytes = 0;
  u64 peak_graph_bytes = 0;
  // The same for PyTorch's tensors while its cache is off, and so cannot count them.
  u64 tensor_bytes = 0;
  u64 peak_tensor_bytes = 0;
  // The runtime's own strings that kernels have been given.
  std::map<const char*, std::shared_ptr<Buffer>> strings;
  u64 grids_launched = 0;

  // A kernel's failure. Later work is skipped at once, but calls fail only from the next
  // synchronisation, so that a program behaves the same in every run.
  cudaError_t fault = cudaSuccess;
  cudaError_t sticky_error = cudaSuccess;

  // Waits for its work, and frees all but the variables.
  void reset();
  Outcome<u64> limit(cudaLimit which) const;
  // Returns `code`, explaining that this card cannot do `what`, and which cards can.
  Status lacking(cudaError_t code, const std::string& what,
                 const std::function<bool(const gpu::Gpu&)>& has_it) const;
  // Refuses `what`, a stream, an event or a kernel of this device, for use on another.
  Status not_on(const Device& other, const std::string& what) const;
};

// A card, as the runtime API describes one. The first also fills in the fields that CUDA 13
// dropped.
cudaDeviceProp properties_of(const gpu::Gpu& card, u32 device = 0);
std::optional<int> attribute_of(const gpu::Gpu& card, cudaDeviceAttr attribute, u32 device = 0);

// Allocating and freeing as the program asks for it, with the reason for each refusal.
// Takes the program's pointer for a free, or explains why it cannot be freed.
Outcome<std::shared_ptr<Buffer>> buffer_to_free(Device& device, void* pointer, bool host_memory);
// Settles the accounts of a buffer that the program frees. Returns whether its memory should go.
bool give_up(Buffer& buffer);
// If memory is short, first lets queued frees happen.
Outcome<std::shared_ptr<Buffer>> allocate_for_program(Device& device, AllocationKind kind, u64 size,
                                                      memory::Pitch pitch = {});

}  // namespace warplab::runtime
