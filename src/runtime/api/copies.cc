#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "runtime/api/call.h"
#include "runtime/memory/array.h"
#include "runtime/memory/transfer.h"

namespace warplab::runtime {
namespace {

// The stream of an asynchronous call, or nothing for a blocking one.
using Queue = std::optional<cudaStream_t>;
constexpr Queue kBlocking = std::nullopt;

// The driver stages a pageable source up to this size, and waits for a larger one.
constexpr u64 kLargestStagedCopy = u64{64} << 10;

// The other devices whose memory a copy touches. A blocking copy is in order with their work too.
std::set<Streams*> peers_of(Device& device, const Copy& copy) {
  std::set<Streams*> peers;
  for (const Region* side : {&copy.to, &copy.from}) {
    if (side->host_visible() || side->allocation->device == device.number) continue;
    peers.insert(&device.process.devices[side->allocation->device].streams);
  }
  return peers;
}

Status issue(Device& device, const Outcome<cudaMemcpy3DParms>& request, Queue queue) {
  if (!request) return request.error();
  auto copy = plan_copy(device, *request);
  if (!copy) return copy.error();
  if (copy->extent.bytes() == 0) return cudaSuccess;

  Streams& streams = device.streams;
  cudaStream_t handle = queue.value_or(nullptr);
  const Stream* stream = streams.find(handle);
  if (queue && stream != nullptr && stream->capturing())
    return streams.enqueue(handle, std::move(*copy));

  // A GPU's driver returns once it has staged a pageable source, before the bytes reach the device.
  using enum Streams::Promise;
  const bool staged = copy->from.pageable() && !copy->to.host_visible();
  const Streams::Promise promise = !staged ? Everything : queue ? Nothing : EarlierWork;
  bool waits = copy->to.host_visible() || copy->from.host_visible();
  if (queue) {
    waits = copy->to.pageable() ||
            (copy->from.pageable() && (!staged || copy->extent.bytes() > kLargestStagedCopy));
  }
  const std::set<Streams*> peers = queue ? std::set<Streams*>() : peers_of(device, *copy);
  for (const Streams* peer : peers) streams.follow(*peer);
  Work work = Marker{};
  if (!device.process.tools.ask(&Tool::forbids, *copy)) {
    if (!waits && staged) stage_source(device, *copy);
    work = std::move(*copy);
  }
  const Status status = waits ? streams.enqueue_and_wait(handle, std::move(work), promise)
                              : streams.enqueue(handle, std::move(work));
  for (Streams* peer : peers) peer->follow(streams);
  return status;
}

Status fill(Device& device, const cudaPitchedPtr& to, int value, cudaExtent extent, Queue queue) {
  return queue_fill(device, plan_fill(device, to, extent, static_cast<u8>(value)), queue);
}

Outcome<cudaMemcpy3DParms> checked(Process& process, const cudaMemcpy3DPeerParms* peer) {
  if (peer == nullptr) return Refusal(cudaErrorInvalidValue);
  if (!process.find_device(peer->srcDevice) || !process.find_device(peer->dstDevice))
    return Refusal(cudaErrorInvalidDevice);
  return cudaMemcpy3DParms{peer->srcArray, peer->srcPos, peer->srcPtr, peer->dstArray,
                           peer->dstPos,   peer->dstPtr, peer->extent, cudaMemcpyDefault};
}

Status copy_peer(Device& device, void* to, int to_device, const void* from, int from_device,
                 size_t size, Queue queue) {
  if (!device.process.find_device(to_device) || !device.process.find_device(from_device))
    return cudaErrorInvalidDevice;
  return issue(device, copy_request(to, from, size, cudaMemcpyDefault), queue);
}

Status copy_2d(Device& device, const cudaMemcpy3DParms& request, Queue queue) {
  const bool too_wide = request.extent.width > std::min(request.dstPtr.pitch, request.srcPtr.pitch);
  if (!too_wide || request.extent.height == 0) return issue(device, request, queue);
  return request.extent.height == 1 ? cudaErrorInvalidValue : cudaErrorInvalidPitchValue;
}

// One side of a two-dimensional copy that involves an array. Here `x` counts bytes.
struct Place {
  cudaArray_const_t array = nullptr;
  size_t x = 0;
  size_t y = 0;
  const void* pointer = nullptr;
  size_t pitch = 0;
};

Place linear(const void* pointer, size_t pitch = 0) { return {.pointer = pointer, .pitch = pitch}; }

Status copy_rectangle(Device& device, Place to, Place from, size_t width, size_t height,
                      cudaMemcpyKind kind, Queue queue) {
  const Array* array =
      Array::find_const(device.process, to.array != nullptr ? to.array : from.array);
  if (array == nullptr) return cudaErrorInvalidResourceHandle;
  const u32 element = array->element_bytes;
  if (width % element != 0 || to.x % element != 0 || from.x % element != 0)
    return cudaErrorInvalidValue;
  auto request = copy_request(const_cast<void*>(to.pointer), to.pitch, from.pointer, from.pitch,
                              width / element, height, kind);
  request.dstArray = const_cast<cudaArray_t>(to.array);
  request.dstPos = {to.x / element, to.y, 0};
  request.srcArray = const_cast<cudaArray_t>(from.array);
  request.srcPos = {from.x / element, from.y, 0};
  return issue(device, request, queue);
}

// The oldest calls treat an array as one run of bytes, which wraps from row to row.
Status copy_run(Device& device, Place to, Place from, size_t size, cudaMemcpyKind kind,
                Queue queue) {
  const auto address = [&](const Place& place) -> Outcome<void*> {
    if (place.array == nullptr) return const_cast<void*>(place.pointer);
    const Array* array = Array::find_const(device.process, place.array);
    if (array == nullptr) return Refusal(cudaErrorInvalidResourceHandle);
    if (size != 0 && (place.x >= array->row_bytes() || place.y >= array->rows()))
      return Refusal(cudaErrorInvalidValue);
    return pointer_to(array->buffer->address + place.y * array->row_bytes() + place.x);
  };
  const auto target = address(to);
  const auto source = address(from);
  if (!target || !source) return target ? source.error() : target.error();
  return issue(device, copy_request(*target, *source, size, kind), queue);
}

}  // namespace

Status queue_fill(Device& device, Outcome<Fill> work, Queue queue) {
  if (!work) return work.error();
  if (work->extent.bytes() == 0) return cudaSuccess;
  Streams& streams = device.streams;
  if (!queue && work->to.host_visible()) return streams.enqueue_and_wait(nullptr, std::move(*work));
  return streams.enqueue(queue.value_or(nullptr), std::move(*work));
}

// A blocking call, and its twin that takes a stream after the same parameters. `issued` makes
// either of them, as `queue` says.
#define WARPLAB_TWIN_CALLS(blocking, asynchronous, issued, ...) \
  Status Call::blocking(__VA_ARGS__) {                          \
    const Queue queue = kBlocking;                              \
    return issued;                                              \
  }                                                             \
  Status Call::asynchronous(__VA_ARGS__, cudaStream_t stream) { \
    const Queue queue = stream;                                 \
    return issued;                                              \
  }

WARPLAB_TWIN_CALLS(cudaMemcpy, cudaMemcpyAsync,
                   issue(device_, copy_request(to, from, size, kind), queue), void* to,
                   const void* from, size_t size, cudaMemcpyKind kind)
WARPLAB_TWIN_CALLS(cudaMemcpyPeer, cudaMemcpyPeerAsync,
                   copy_peer(device_, to, to_device, from, from_device, size, queue), void* to,
                   int to_device, const void* from, int from_device, size_t size)
WARPLAB_TWIN_CALLS(cudaMemcpy2D, cudaMemcpy2DAsync,
                   copy_2d(device_,
                           copy_request(to, to_pitch, from, from_pitch, width, height, kind),
                           queue),
                   void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                   size_t height, cudaMemcpyKind kind)
WARPLAB_TWIN_CALLS(cudaMemcpy3D, cudaMemcpy3DAsync, issue(device_, required(request), queue),
                   const cudaMemcpy3DParms* request)
WARPLAB_TWIN_CALLS(cudaMemcpy3DPeer, cudaMemcpy3DPeerAsync,
                   issue(device_, checked(process_, request), queue),
                   const cudaMemcpy3DPeerParms* request)
WARPLAB_TWIN_CALLS(cudaMemcpyToSymbol, cudaMemcpyToSymbolAsync,
                   issue(device_, copy_to_symbol_request(device_, symbol, from, size, offset, kind),
                         queue),
                   const void* symbol, const void* from, size_t size, size_t offset,
                   cudaMemcpyKind kind)
WARPLAB_TWIN_CALLS(cudaMemcpyFromSymbol, cudaMemcpyFromSymbolAsync,
                   issue(device_, copy_from_symbol_request(device_, to, symbol, size, offset, kind),
                         queue),
                   void* to, const void* symbol, size_t size, size_t offset, cudaMemcpyKind kind)
WARPLAB_TWIN_CALLS(cudaMemcpy2DToArray, cudaMemcpy2DToArrayAsync,
                   copy_rectangle(device_, {to, x_bytes, y}, linear(from, pitch), width, height,
                                  kind, queue),
                   cudaArray_t to, size_t x_bytes, size_t y, const void* from, size_t pitch,
                   size_t width, size_t height, cudaMemcpyKind kind)
WARPLAB_TWIN_CALLS(cudaMemcpy2DFromArray, cudaMemcpy2DFromArrayAsync,
                   copy_rectangle(device_, linear(to, pitch), {from, x_bytes, y}, width, height,
                                  kind, queue),
                   void* to, size_t pitch, cudaArray_const_t from, size_t x_bytes, size_t y,
                   size_t width, size_t height, cudaMemcpyKind kind)
WARPLAB_TWIN_CALLS(cudaMemcpyToArray, cudaMemcpyToArrayAsync,
                   copy_run(device_, {to, x_bytes, y}, linear(from), size, kind, queue),
                   cudaArray_t to, size_t x_bytes, size_t y, const void* from, size_t size,
                   cudaMemcpyKind kind)
WARPLAB_TWIN_CALLS(cudaMemcpyFromArray, cudaMemcpyFromArrayAsync,
                   copy_run(device_, linear(to), {from, x_bytes, y}, size, kind, queue), void* to,
                   cudaArray_const_t from, size_t x_bytes, size_t y, size_t size,
                   cudaMemcpyKind kind)
WARPLAB_TWIN_CALLS(cudaMemset, cudaMemsetAsync, fill(device_, {to}, value, {size, 1, 1}, queue),
                   void* to, int value, size_t size)
WARPLAB_TWIN_CALLS(cudaMemset2D, cudaMemset2DAsync,
                   fill(device_, {to, pitch}, value, {width, height, 1}, queue), void* to,
                   size_t pitch, int value, size_t width, size_t height)
WARPLAB_TWIN_CALLS(cudaMemset3D, cudaMemset3DAsync, fill(device_, to, value, extent, queue),
                   cudaPitchedPtr to, int value, cudaExtent extent)
#undef WARPLAB_TWIN_CALLS

Status Call::cudaMemcpy2DArrayToArray(cudaArray_t to, size_t to_x_bytes, size_t to_y,
                                      cudaArray_const_t from, size_t from_x_bytes, size_t from_y,
                                      size_t width, size_t height, cudaMemcpyKind kind) {
  return copy_rectangle(device_, {to, to_x_bytes, to_y}, {from, from_x_bytes, from_y}, width,
                        height, kind, kBlocking);
}

Status Call::cudaMemcpyArrayToArray(cudaArray_t to, size_t to_x_bytes, size_t to_y,
                                    cudaArray_const_t from, size_t from_x_bytes, size_t from_y,
                                    size_t size, cudaMemcpyKind kind) {
  return copy_run(device_, {to, to_x_bytes, to_y}, {from, from_x_bytes, from_y}, size, kind,
                  kBlocking);
}

Status Call::cudaMemcpyBatchAsync(void* const* to, const void* const* from, const size_t* sizes,
                                  size_t count, cudaMemcpyAttributes* attributes,
                                  size_t* first_of_attributes, size_t attribute_count,
                                  cudaStream_t stream) {
  if (to == nullptr || from == nullptr || sizes == nullptr || attributes == nullptr ||
      first_of_attributes == nullptr || attribute_count == 0) {
    return cudaErrorInvalidValue;
  }
  for (size_t index = 0, group = 0; index < count; ++index) {
    if (group + 1 < attribute_count && first_of_attributes[group + 1] == index) ++group;
    WARPLAB_PROPAGATE(
        cudaMemcpyAsync(to[index], from[index], sizes[index], cudaMemcpyDefault, stream));
    if (attributes[group].srcAccessOrder == cudaMemcpySrcAccessOrderDuringApiCall) {
      WARPLAB_PROPAGATE(cudaStreamSynchronize(stream));
    }
  }
  return cudaSuccess;
}

}  // namespace warplab::runtime
