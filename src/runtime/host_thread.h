#pragma once

#include <driver_types.h>

#include <algorithm>
#include <array>
#include <optional>

#include "support/bits.h"

namespace warplab::runtime {

struct Operation;

// What a call is for, where tools care.
enum class CallRole : u8 { Other, Launch, Transfer, Free, Query, Timing, LastError, Library };

// What a call of the driver API needs: cuInit, then a device without a fault, then a context.
enum class DriverNeeds : u8 { Nothing, Driver, Device, Context };

struct CallKind {
  // Without _ptsz or _ptds.
  const char* name;
  CallRole role = CallRole::Other;
  // It fails once a kernel has, and may not be made from a host function.
  bool needs_device = true;
  // Stream 0 means the thread's own stream.
  bool per_thread_default = false;
  // CUDART_VERSION of the library that was called.
  int version = 0;
  // Set for a call of the driver API.
  std::optional<DriverNeeds> driver;
};

// A host thread's return addresses, innermost first. Capturing is cheap; naming lines is not.
using HostStack = std::array<void*, 32>;

// What belongs to each thread. It has no destructor, since static destructors make calls too.
struct HostThread {
  // Counts from 1 in order of first call.
  u64 id = 0;
  u32 device = 0;
  // The handles of its stack of contexts, from entry 1 on. The current one is that of `device`.
  std::array<u64, 64> contexts{};
  u32 context_depth = 0;
  cudaError_t last_error = cudaSuccess;
  cudaStreamCaptureMode capture_mode = cudaStreamCaptureModeGlobal;
  // The call that it is in, and that call's stack once someone has asked.
  const CallKind* call = nullptr;
  HostStack stack{};
  // The device's work that it is doing.
  const Operation* operation = nullptr;
  bool in_host_function = false;

  // 0 if there is none.
  u64 context() const { return contexts[context_depth]; }
  void replace_context(u64 handle) {
    contexts[context_depth = std::max(context_depth, 1U)] = handle;
  }
};

}  // namespace warplab::runtime
