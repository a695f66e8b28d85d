// The table of what a kernel may call in the runtime.
#include <cstring>
#include <tuple>
#include <utility>

#include "runtime/graph/graph.h"
#include "runtime/kernel/device_runtime.h"
#include "runtime/memory/transfer.h"
#include "runtime/process.h"
#include "support/language.h"

namespace warplab::runtime {
namespace {

u64 heap_allocate(Device& device, u64 size) {
  device.options.heap_in_use = true;
  const u64 limit = device.options.heap_bytes;
  if (size > limit || device.process.memory.heap_bytes(device.number) + size > limit) return 0;
  const auto buffer = device.process.memory.allocate(device.number, AllocationKind::Heap, size);
  return buffer ? buffer->address : 0;
}

bool heap_free(Device& device, u64 address) {
  if (address == 0) return true;
  const auto buffer = device.process.memory.find(address);
  if (!buffer || buffer->kind != AllocationKind::Heap || buffer->address != address) return false;
  device.process.memory.free(*buffer);
  return true;
}

// A copy of a string that kernels can read.
u64 device_string(Device& device, const char* text) {
  auto& copy = device.strings[text];
  if (!copy) {
    const u64 size = std::strlen(text) + 1;
    copy = device.process.memory.allocate({.kind = AllocationKind::Internal,
                                           .size = size,
                                           .variable = "message",
                                           .device = device.number});
    if (!copy) return 0;
    std::memcpy(copy->bytes, text, size);
  }
  return copy->address;
}

template <class T>
constexpr std::size_t kWordsOf = divide_up(sizeof(T), sizeof(u64));

template <class T>
T take_argument(const u64*& words) {
  T value;
  std::memcpy(static_cast<void*>(&value), std::exchange(words, words + kWordsOf<T>), sizeof value);
  return value;
}

}  // namespace

template <class Lambda, class Returned, class... Parameters>
DeviceRuntime::Entry::Entry(Returned (Lambda::* /*signature*/)(Call&, Parameters...) const)
    : argument_words((kWordsOf<Parameters> + ... + 0)),
      body([](Call& call, [[maybe_unused]] const u64* words) -> u64 {
        // Braces take the arguments in order.
        return std::apply(
            Lambda(), std::tuple<Call&, Parameters...>{call, take_argument<Parameters>(words)...});
      }),
      returns_status(std::is_same_v<Returned, cudaError_t>) {}

template <class T>
cudaError_t DeviceRuntime::Call::store(u64 address, const T& value) {
  if (address == 0) return cudaErrorInvalidValue;
  const auto bytes = std::as_bytes(std::span(&value, 1));
  result_address = address;
  result.assign(bytes.begin(), bytes.end());
  return cudaSuccess;
}

// Device runtime functions are listed without their prefix and their _ptsz ending.
const std::map<std::string_view, DeviceRuntime::Entry>& DeviceRuntime::entries() {
  static constexpr auto kOccupancy = [](Call& call, u64 out, u64 kernel, u32 threads,
                                        u64 shared_bytes) {
    const Function* function = call.runtime.function_at(kernel);
    if (function == nullptr) return cudaErrorInvalidDeviceFunction;
    return call.store(out, blocks_per_multiprocessor(*function, threads, shared_bytes));
  };
  static const std::map<std::string_view, Entry> kEntries = {
      {"malloc", [](Call& call, u64 size) { return heap_allocate(call.device, size); }},
      {"free",
       [](Call& call, u64 address) -> u64 {
         if (heap_free(call.device, address)) return 0;
         // An H100 traps on a second free, and faults on memory that was never in the heap.
         const bool foreign = call.device.process.memory.find(address) != nullptr;
         call.caller.fail(
             foreign ? exec::FaultKind::IllegalAddress : exec::FaultKind::Trap,
             tr("free of {:#x}, which is not a live allocation from a kernel's malloc or new",
                "释放的 {:#x} 不是核函数中 malloc 或 new 得到且尚未释放的内存", address));
         return 0;
       }},
      {"cudaGraphSetConditional",
       [](Call& call, cudaGraphConditionalHandle handle, u32 value) -> u64 {
         if (Condition* condition = Condition::find(call.device.process, handle)) {
           condition->value = value;
         } else {
           call.caller.fail(exec::FaultKind::IllegalAddress,
                            tr("cudaGraphSetConditional was given no valid handle",
                               "传给 cudaGraphSetConditional 的句柄无效"));
         }
         return 0;
       }},

      {"Malloc",
       [](Call& call, u64 out, u64 size) {
         const u64 address = heap_allocate(call.device, size);
         return address == 0 && size != 0 ? cudaErrorMemoryAllocation : call.store(out, address);
       }},
      {"Free",
       [](Call& call, u64 address) {
         return heap_free(call.device, address) ? cudaSuccess : cudaErrorInvalidValue;
       }},

      // What these two return is a value, and no status of their own.
      {"GetLastError",
       [](Call& call) -> u64 { return std::exchange(call.thread().last_error, cudaSuccess); }},
      {"PeekAtLastError", [](Call& call) -> u64 { return call.thread().last_error; }},
      {"GetErrorName",
       [](Call& call, cudaError_t code) { return device_string(call.device, error_name(code)); }},
      {"GetErrorString",
       [](Call& call, cudaError_t code) {
         return device_string(call.device, error_description(code));
       }},

      {"GetDevice", [](Call& call, u64 out) { return call.store(out, call.device.number); }},
      {"GetDeviceCount",
       [](Call& call, u64 out) {
         return call.store(out, static_cast<int>(call.device.process.devices.size()));
       }},
      {"RuntimeGetVersion",
       [](Call& call, u64 out) { return call.store(out, call.device.process.runtime_version); }},
      {"DeviceGetCacheConfig",
       [](Call& call, u64 out) { return call.store(out, call.device.options.cache); }},
      {"DeviceGetSharedMemConfig",
       [](Call& call, u64 out) { return call.store(out, cudaSharedMemBankSizeFourByte); }},
      {"DeviceGetAttribute",
       [](Call& call, u64 out, cudaDeviceAttr attribute, int number) {
         const Device* device = call.device.process.find_device(number);
         if (device == nullptr) return cudaErrorInvalidDevice;
         const auto value = attribute_of(device->gpu, attribute);
         return value ? call.store(out, *value) : cudaErrorInvalidValue;
       }},
      {"DeviceGetLimit",
       [](Call& call, u64 out, cudaLimit limit) {
         const auto value = call.device.limit(limit);
         return value ? call.store(out, *value) : value.error().code;
       }},
      {"FuncGetAttributes",
       [](Call& call, u64 out, u64 kernel) {
         const Function* function = call.runtime.function_at(kernel);
         if (function == nullptr) return cudaErrorInvalidDeviceFunction;
         return call.store(out, function->attributes());
       }},
      {"OccupancyMaxActiveBlocksPerMultiprocessor", kOccupancy},
      {"OccupancyMaxActiveBlocksPerMultiprocessorWithFlags",
       [](Call& call, u64 out, u64 kernel, u32 threads, u64 shared_bytes, u32 /*flags*/) {
         return kOccupancy(call, out, kernel, threads, shared_bytes);
       }},

      {"StreamCreateWithFlags",
       [](Call& call, u64 out, u32 flags) {
         if (flags != cudaStreamNonBlocking) return cudaErrorInvalidValue;
         return call.store(out, call.children.create_stream());
       }},
      {"StreamDestroy",
       [](Call& call, u64 stream) { return call.children.destroy_stream(stream); }},
      {"StreamWaitEvent",
       [](Call& call, u64 stream, u64 event, u32 /*flags*/) {
         return call.children.wait(call.block(), stream, event);
       }},
      {"EventCreateWithFlags",
       [](Call& call, u64 out, u32 flags) {
         if (flags != cudaEventDisableTiming) return cudaErrorInvalidValue;
         return call.store(out, call.children.create_event());
       }},
      {"EventDestroy", [](Call& call, u64 event) { return call.children.destroy_event(event); }},
      {"EventRecord", [](Call& call, u64 event,
                         u64 stream) { return call.children.record(event, call.block(), stream); }},
      {"EventRecordWithFlags",
       [](Call& call, u64 event, u64 stream, u32 /*flags*/) {
         return call.children.record(event, call.block(), stream);
       }},

      {"MemcpyAsync",
       [](Call& call, void* to, void* from, u64 size, cudaMemcpyKind kind, u64 stream) {
         return call.copy(copy_request(to, from, size, kind), stream);
       }},
      {"Memcpy2DAsync",
       [](Call& call, void* to, u64 to_pitch, void* from, u64 from_pitch, u64 width, u64 height,
          cudaMemcpyKind kind, u64 stream) {
         return call.copy(copy_request(to, to_pitch, from, from_pitch, width, height, kind),
                          stream);
       }},
      {"Memcpy3DAsync",
       [](Call& call, u64 address, u64 stream) {
         cudaMemcpy3DParms request{};
         const bool readable = [&] {
           const Unlocked unlocked(call.device.process);
           return call.caller.read(address, std::as_writable_bytes(std::span(&request, 1)));
         }();
         return readable ? call.copy(request, stream) : cudaErrorInvalidValue;
       }},
      {"MemsetAsync", [](Call& call, void* to, u8 value, u64 size,
                         u64 stream) { return call.fill({to}, {size, 1, 1}, value, stream); }},
      {"Memset2DAsync",
       [](Call& call, void* to, u64 pitch, u8 value, u64 width, u64 height, u64 stream) {
         return call.fill({to, pitch}, {width, height, 1}, value, stream);
       }},
      {"Memset3DAsync", [](Call& call, cudaPitchedPtr to, u8 value, cudaExtent extent,
                           u64 stream) { return call.fill(to, extent, value, stream); }},

      {"GetParameterBufferV2",
       [](Call& call, u64 kernel, dim3 grid, dim3 block, u32 shared_bytes) {
         const Function* function = call.runtime.function_at(kernel);
         const u64 size = function != nullptr ? function->facts()->info.parameter_bytes
                                              : gpu::kMaxParameterBytes;
         return call.runtime.parameter_buffer(size, kernel, {grid, block, shared_bytes});
       }},
      {"LaunchDeviceV2",
       [](Call& call, u64 buffer, u64 stream) { return call.launch(buffer, stream); }},
      {"GetParameterBuffer", [](Call& call, u64 /*alignment*/,
                                u64 size) { return call.runtime.parameter_buffer(size, 0, {}); }},
      {"LaunchDevice",
       [](Call& call, u64 kernel, u64 buffer, dim3 grid, dim3 block, u32 shared_bytes, u64 stream) {
         if (buffer == 0) buffer = call.runtime.parameter_buffer(0, 0, {});
         const auto pending = call.runtime.pending_.find(buffer);
         if (pending == call.runtime.pending_.end()) return cudaErrorInvalidValue;
         pending->second.kernel = kernel;
         pending->second.request = {grid, block, shared_bytes};
         return call.launch(buffer, stream);
       }},
  };
  return kEntries;
}

}  // namespace warplab::runtime
