#pragma once

#include <cuda_runtime_api.h>

#include <mutex>

#include "runtime/process.h"

namespace warplab::runtime {

template <class Function>
struct WithStatus;
template <class... Arguments>
struct WithStatus<cudaError_t(Arguments...)> {
  using Type = Status(Arguments...);
};

// Before CUDA 13, a device's number stood for a location.
inline cudaMemLocation location_of(int device) {
  if (device == cudaCpuDeviceId) return {cudaMemLocationTypeHost, 0};
  return {cudaMemLocationTypeDevice, device};
}

// One call of the runtime API. It holds the runtime's lock, and sees to sticky errors, the last
// error and tools. Its other members are the calls of calls.def, with one file for each family.
class WARPLAB_CORE Call {
 public:
  Call(Process& process, const CallKind& kind);
  ~Call();

  // `run(&Call::cudaFree, pointer)` returns what the program gets.
  template <class Self, class... Parameters, class... Arguments>
  cudaError_t run(Status (Self::*body)(Parameters...), Arguments... arguments) {
    const Status refused = refusal();
    return end(refused != cudaSuccess ? refused : (static_cast<Self*>(this)->*body)(arguments...));
  }

#define WARPLAB_QUERY(name, ...) WithStatus<decltype(::name)>::Type name;
#define WARPLAB_CALL(name, ...) WARPLAB_QUERY(name)
#define WARPLAB_STREAM_CALL(name, ...) WARPLAB_QUERY(name)
#include "runtime/api/calls.def"
#undef WARPLAB_STREAM_CALL
#undef WARPLAB_CALL
#undef WARPLAB_QUERY
  // The runtime and the driver of CUDA 12 both have this form.
  Status capture_info_without_edges(cudaStream_t stream, cudaStreamCaptureStatus* status,
                                    unsigned long long* id, cudaGraph_t* graph,
                                    const cudaGraphNode_t** dependencies, size_t* count) {
    return cudaStreamGetCaptureInfo(stream, status, id, graph, dependencies, nullptr, count);
  }

 protected:
  Status refusal() const;
  void start_runtime();
  Status check_driver(DriverNeeds needs) const;
  // Null if the thread has none, or it has been destroyed.
  DriverContext* current_context() const;
  cudaError_t end(const Status& status);
  // A host function that waited for the device would wait for itself.
  Status check_outside_host_function() const;
  Status check_device(int number) const {
    return process_.find_device(number) != nullptr ? cudaSuccess : cudaErrorInvalidDevice;
  }
  // `unknown` is the status for a handle that is stale, or not the program's to destroy.
  template <class T, class Handle>
  Status destroy_handle(Handle handle, cudaError_t unknown) {
    T* found = T::find(process_, handle);
    if (found == nullptr || !found->owned_by_program()) return unknown;
    found->destroy();
    return cudaSuccess;
  }

  Process& process_;
  std::lock_guard<Threads> lock_;
  HostThread& thread_;
  // The thread's current device.
  Device& device_;
  const CallKind& kind_;
};

}  // namespace warplab::runtime
