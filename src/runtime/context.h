#pragma once

#include <driver_types.h>

#include <memory>
#include <mutex>
#include <optional>

#include "gpu/catalogue.h"
#include "report/channel.h"
#include "report/settings.h"
#include "runtime/memory/device_memory.h"
#include "runtime/memory/texture_table.h"
#include "runtime/program/program.h"
#include "runtime/queue/print_buffer.h"
#include "runtime/queue/scheduler.h"
#include "runtime/queue/streams.h"
#include "runtime/queue/worker_pool.h"
#include "runtime/tool.h"

namespace warplab::runtime {

// What a program can set for the device as a whole. The defaults are an H100's.
struct DeviceOptions {
  u64 stack_bytes = 1024;
  u64 printf_bytes = 8'650'752;
  u64 heap_bytes = u64{8} << 20;
  u64 pending_launches = 2048;
  u64 l2_fetch_bytes = 64;
  std::optional<u64> persisting_l2_bytes;
  // A kernel has called malloc, so the heap's size is fixed.
  bool heap_in_use = false;
  unsigned flags = cudaDeviceMapHost;
  cudaFuncCache cache = cudaFuncCachePreferNone;
};

// The one simulated device. `mutex` is the runtime's lock: it guards all of this but the channel,
// the workers, the textures and the page table, and is held throughout every call except while that
// waits.
struct Context {
  Context();

  std::mutex mutex;
  const report::Settings settings;
  const gpu::Gpu& gpu;
  report::ChannelWriter channel;
  const std::unique_ptr<Tool> tool;
  DeviceOptions options;
  DeviceMemory memory;
  Program program;
  WorkerPool workers;
  Scheduler scheduler;
  Streams streams;
  PrintBuffer output;
  TextureTable textures;

  // A kernel's failure. Later work is skipped at once, but calls fail only from the next
  // synchronisation, so that a program behaves the same in every run.
  cudaError_t fault = cudaSuccess;
  cudaError_t sticky_error = cudaSuccess;
};

// Made at first use and never destroyed, since programs call CUDA from static destructors.
Context& context();

// What belongs to each host thread.
struct ThreadState {
  cudaError_t last_error = cudaSuccess;
  // In the current call, stream 0 means the thread's own stream.
  bool per_thread_default = false;
  bool in_host_function = false;
  // The scheduler knows of this thread.
  bool counted = false;
  cudaStreamCaptureMode capture_mode = cudaStreamCaptureModeGlobal;
  // The handle of its per-thread default stream, once it has one.
  cudaStream_t stream = nullptr;
};

ThreadState& this_thread();
// A host function that waited for the device would wait for itself.
cudaError_t check_outside_host_function();

// Releases the runtime's lock for a scope.
class Unlocked {
 public:
  Unlocked() { context().mutex.unlock(); }
  ~Unlocked() { context().mutex.lock(); }
  Unlocked(const Unlocked&) = delete;
  Unlocked& operator=(const Unlocked&) = delete;
};

// CUDART_VERSION of the library that this is: each of the two defines it.
int runtime_version();

}  // namespace warplab::runtime
