#pragma once

#include <driver_types.h>

#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "exec/environment.h"
#include "runtime/kernel/child_queue.h"
#include "runtime/kernel/plan_launch.h"
#include "runtime/memory/device_memory.h"

namespace warplab::runtime {

// The functions that a kernel calls and the PTX does not define: the heap, dynamic parallelism,
// and a graph's conditions. One serves one launch.
class DeviceRuntime {
 public:
  explicit DeviceRuntime(Task& task)
      : device_(*task.device), launch_(std::get<KernelLaunch>(task.work)), children_(task) {}

  const exec::ExternalFunction* find(std::string_view name);
  // Call it under the runtime's lock, once the kernel has ended.
  void finish();

 private:
  struct Thread {
    cudaError_t last_error = cudaSuccess;
    u64 launches = 0;
  };
  // One thread's call. The functions below run under the runtime's lock, so they leave their
  // results here to be stored after it: a store may fault, and wakes observers.
  struct Call {
    DeviceRuntime& runtime;
    Device& device;
    ChildQueue& children;
    exec::Caller& caller;
    u64 result_address = 0;
    std::vector<std::byte> result;

    Thread& thread() const;
    u64 block() const;
    template <class T>
    cudaError_t store(u64 address, const T& value);
    cudaError_t launch(u64 buffer, u64 stream) const;
    cudaError_t copy(const cudaMemcpy3DParms& request, u64 stream) const;
    cudaError_t fill(const cudaPitchedPtr& to, cudaExtent extent, u8 value, u64 stream) const;
  };
  // Made from a lambda that takes a Call, and then the arguments by their own types.
  struct Entry {
    template <class Lambda>
    Entry(Lambda /*body*/) : Entry(&Lambda::operator()) {}
    template <class Lambda, class Returned, class... Parameters>
    Entry(Returned (Lambda::*signature)(Call&, Parameters...) const);

    std::size_t argument_words;
    u64 (*body)(Call&, const u64* words);
    // It returns a cudaError_t, which becomes the thread's last error.
    bool returns_status;
  };
  struct PendingLaunch {
    std::shared_ptr<Buffer> parameters;
    u64 kernel = 0;
    LaunchRequest request;
  };

  static const std::map<std::string_view, Entry>& entries();
  u64 invoke(const Entry& entry, exec::Caller& caller, std::span<const u64> arguments);

  Function* function_at(u64 address) const;
  u64 parameter_buffer(u64 size, u64 kernel, const LaunchRequest& request);

  Device& device_;
  const KernelLaunch& launch_;
  ChildQueue children_;
  std::map<std::string, exec::ExternalFunction, std::less<>> bound_;
  std::map<u64, PendingLaunch> pending_;
  // By block and thread.
  std::map<std::pair<u64, u64>, Thread> threads_;
};

// The maths functions that warplab's headers leave to the host, since clang has no libdevice.
// Null for any other name.
const exec::ExternalFunction* find_host_math(std::string_view name);

}  // namespace warplab::runtime
