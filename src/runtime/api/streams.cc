#include <algorithm>

#include "runtime/api/call.h"
#include "runtime/graph/capture.h"

namespace warplab::runtime {
namespace {

// A lower number is more urgent. Priorities are only hints, and order nothing here.
constexpr int kLeastPriority = 0;
constexpr int kGreatestPriority = -5;

template <class Use>
Status with_stream(Device& device, cudaStream_t handle, Use use) {
  Stream* stream = device.streams.find(handle);
  return stream == nullptr ? cudaErrorInvalidResourceHandle : use(*stream);
}

// What the host waits for when it waits for a stream.
Outcome<std::vector<TaskPtr>> outstanding(Device& device, cudaStream_t handle) {
  const auto stream = device.streams.use(handle);
  if (!stream) return Refusal(stream.error());
  if ((*stream)->capturing()) return Refusal(invalidate(*(*stream)->point.capture));
  if (const Status status = device.process.captures.check_unsafe_call(); status != cudaSuccess)
    return Refusal(status);
  if ((*stream)->is_legacy) return Streams::predecessors(**stream);
  return (*stream)->last ? std::vector{(*stream)->last} : std::vector<TaskPtr>{};
}

bool is_stream_attribute(cudaLaunchAttributeID id) {
  return id == cudaStreamAttributeAccessPolicyWindow ||
         id == cudaStreamAttributeSynchronizationPolicy || id == cudaStreamAttributePriority ||
         id == cudaStreamAttributeMemSyncDomain || id == cudaStreamAttributeMemSyncDomainMap;
}

}  // namespace

Status Call::cudaStreamCreate(cudaStream_t* stream) {
  return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}

Status Call::cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned int flags) {
  return cudaStreamCreateWithPriority(stream, flags, kLeastPriority);
}

Status Call::cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned int flags, int priority) {
  if (stream == nullptr || flags > cudaStreamNonBlocking) return cudaErrorInvalidValue;
  Stream& created = device_.streams.create(flags);
  created.attributes[cudaStreamAttributePriority].priority =
      std::clamp(priority, kGreatestPriority, kLeastPriority);
  return answer(stream, created.handle());
}

Status Call::cudaStreamDestroy(cudaStream_t stream) {
  Stream* found = Stream::find(process_, stream);
  if (found == nullptr) return cudaErrorInvalidResourceHandle;
  process_.captures.abandon(*found);
  Streams::destroy(*found);
  return cudaSuccess;
}

Status Call::cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  answer_if_wanted(least, kLeastPriority);
  answer_if_wanted(greatest, kGreatestPriority);
  return cudaSuccess;
}

Status Call::cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  return with_stream(device_, stream, [&](Stream& found) {
    return answer(priority, found.attributes[cudaStreamAttributePriority].priority);
  });
}

Status Call::cudaStreamGetFlags(cudaStream_t stream, unsigned int* flags) {
  return with_stream(device_, stream,
                     [&](const Stream& found) { return answer(flags, found.flags); });
}

Status Call::cudaStreamGetId(cudaStream_t stream, unsigned long long* id) {
  return with_stream(device_, stream,
                     [&](const Stream& found) { return answer(id, found.id + 1); });
}

Status Call::cudaStreamGetDevice(cudaStream_t stream, int* device) {
  return with_stream(device_, stream,
                     [&](const Stream& found) { return answer(device, found.device.number); });
}

Status Call::cudaStreamGetAttribute(cudaStream_t stream, cudaLaunchAttributeID id,
                                    cudaLaunchAttributeValue* value) {
  if (!is_stream_attribute(id)) return cudaErrorInvalidValue;
  return with_stream(device_, stream,
                     [&](Stream& found) { return answer(value, found.attributes[id]); });
}

Status Call::cudaStreamSetAttribute(cudaStream_t stream, cudaLaunchAttributeID id,
                                    const cudaLaunchAttributeValue* value) {
  if (!is_stream_attribute(id) || value == nullptr) return cudaErrorInvalidValue;
  const bool window_too_large =
      id == cudaStreamAttributeAccessPolicyWindow &&
      value->accessPolicyWindow.num_bytes > device_.gpu.memory.access_policy_window_bytes;
  if (window_too_large) return cudaErrorInvalidValue;
  return with_stream(device_, stream,
                     [&](Stream& found) { return answer(&found.attributes[id], *value); });
}

Status Call::cudaStreamCopyAttributes(cudaStream_t to, cudaStream_t from) {
  return with_stream(device_, from, [&](const Stream& source) {
    return with_stream(
        device_, to, [&](Stream& target) { return answer(&target.attributes, source.attributes); });
  });
}

Status Call::cudaStreamSynchronize(cudaStream_t stream) {
  const auto tasks = outstanding(device_, stream);
  return tasks ? device_.streams.synchronize(*tasks) : tasks.error();
}

Status Call::cudaStreamQuery(cudaStream_t stream) {
  const auto tasks = outstanding(device_, stream);
  return tasks ? device_.streams.query(*tasks) : tasks.error();
}

Status Call::cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  if (function == nullptr) return cudaErrorInvalidValue;
  return device_.streams.enqueue(stream, HostCall{function, data});
}

Status Call::cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data,
                                   unsigned int flags) {
  if (callback == nullptr || flags != 0) return cudaErrorInvalidValue;
  return device_.streams.enqueue(stream, HostCall{nullptr, data, callback, stream});
}

}  // namespace warplab::runtime
