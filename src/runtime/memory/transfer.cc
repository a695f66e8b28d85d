#include "runtime/memory/transfer.h"

#include <algorithm>
#include <cstring>
#include <limits>

#include "runtime/memory/array.h"
#include "runtime/process.h"
#include "support/language.h"

namespace warplab::runtime {
namespace {

// What the kind of a copy says of one of its sides. The driver objects only to pageable memory
// that is called device memory.
enum class Side : u8 { Host, Device, Either };

// a * b + c, or a size that nothing has if that overflows.
u64 scaled(u64 a, u64 b, u64 c) {
  u64 result = 0;
  const bool overflows =
      __builtin_mul_overflow(a, b, &result) || __builtin_add_overflow(result, c, &result);
  return overflows ? std::numeric_limits<u64>::max() : result;
}

u64 span_of(const Region& region, const Extent& extent) {
  return scaled(extent.depth - 1, region.slice_pitch,
                scaled(extent.height - 1, region.row_pitch, extent.width));
}

Refusal refuse_pointer(u64 address, std::string reason) {
  return Refusal(explain(cudaErrorInvalidValue, std::move(reason), address));
}

Outcome<Region> pageable_region(Device& device, Region region, Side side) {
  if (device.process.memory.is_reserved(region.address)) {
    return Refusal(
        blame_pointer(region.address, tr("is not in any allocation; it may have been freed",
                                         "不在任何已分配的内存中，可能已被释放")));
  }
  if (side == Side::Device) {
    return Refusal(
        blame_pointer(region.address, tr("is given as device memory, but is ordinary host memory",
                                         "被当作设备内存传入，但它是普通的主机内存")));
  }
  region.bytes = static_cast<std::byte*>(pointer_to(region.address));
  Process& process = device.process;
  if (!process.tools.needs.host_objects) return region;
  if (auto object = process.platform.host->object_at(region.address)) {
    object->named_by = process.call_stack();
    region.owner = std::make_shared<const HostObject>(std::move(*object));
  }
  return region;
}

Outcome<Region> linear_region(Device& device, const cudaPitchedPtr& base, cudaPos at,
                              const Extent& extent, Side side, Requester requester) {
  if (base.ptr == nullptr) return refuse_pointer(0, tr("a pointer is null", "指针为空"));
  const bool has_rows = extent.height > 1 || extent.depth > 1;
  if (has_rows && scaled(1, at.x, extent.width) > base.pitch)
    return Refusal(cudaErrorInvalidPitchValue);
  if (extent.depth > 1 && scaled(1, at.y, extent.height) > base.ysize)
    return Refusal(cudaErrorInvalidValue);

  Region region{.row_pitch = base.pitch, .slice_pitch = scaled(base.pitch, base.ysize, 0)};
  region.address = address_of(base.ptr) + at.z * region.slice_pitch + at.y * base.pitch + at.x;
  const auto buffer = device.process.memory.find(region.address);
  if (!buffer) return pageable_region(device, region, side);
  if (buffer->kind == AllocationKind::Heap && requester == Requester::Host) {
    return Refusal(
        blame_pointer(region.address, tr("was allocated in a kernel, and only kernels can use it",
                                         "是在核函数中分配的，只有核函数才能使用")));
  }
  if (const u64 span = span_of(region, extent); !buffer->contains(region.address, span)) {
    return refuse_pointer(region.address,
                          tr("{} bytes at offset {} do not fit in an allocation of {} bytes",
                             "{} 字节（从偏移 {} 起）超出了大小为 {} 字节的分配", span,
                             region.address - buffer->address, buffer->size));
  }
  if (!buffer->is_mapped(region.address, span_of(region, extent))) {
    return Refusal(blame_pointer(
        region.address,
        tr("reaches reserved addresses that have no memory mapped", "涉及尚未映射内存的预留地址")));
  }
  region.bytes = buffer->at(region.address);
  region.allocation = buffer;
  return region;
}

Outcome<Region> array_region(const Array& array, cudaPos at, const Extent& extent, Side side) {
  if (side == Side::Host) return Refusal(cudaErrorInvalidMemcpyDirection);
  if (scaled(at.x, array.element_bytes, extent.width) > array.row_bytes() ||
      scaled(1, at.y, extent.height) > array.rows() ||
      scaled(1, at.z, extent.depth) > array.slices()) {
    return refuse_pointer(array.buffer->address,
                          tr("the copy does not fit in the array", "复制的范围超出了数组"));
  }
  Region region{.row_pitch = array.row_bytes(),
                .slice_pitch = array.row_bytes() * array.rows(),
                .allocation = array.buffer};
  region.address = array.buffer->address + at.z * region.slice_pitch + at.y * region.row_pitch +
                   at.x * array.element_bytes;
  region.bytes = array.buffer->at(region.address);
  return region;
}

Outcome<void*> symbol_range(Device& device, const void* symbol, u64 size, u64 offset) {
  // A copy of nothing succeeds, whatever it names.
  if (size == 0) return nullptr;
  const auto buffer = device.program.variable(symbol);
  if (!buffer) return Refusal(buffer.error());
  if (scaled(1, offset, size) > (*buffer)->size) {
    return refuse_pointer(
        (*buffer)->address,
        tr("{} bytes at offset {} do not fit in a variable of {} bytes",
           "{} 字节（从偏移 {} 起）超出了大小为 {} 字节的变量", size, offset, (*buffer)->size));
  }
  return pointer_to((*buffer)->address + offset);
}

bool is_contiguous(const Region& region, const Extent& extent) {
  return (extent.height == 1 || region.row_pitch == extent.width) &&
         (extent.depth == 1 || region.slice_pitch == extent.width * extent.height);
}

std::byte* row_of(const Region& region, const Extent& extent, u64 row) {
  return region.bytes + row / extent.height * region.slice_pitch +
         row % extent.height * region.row_pitch;
}

// Calls `part(row, offset in the row, size)` for all of an extent. Most of the time of a first
// touch goes to page faults, which scale with the cores.
template <class Part>
void for_each_part(Threads& threads, const Extent& extent, bool in_parallel, Part part) {
  const u64 total = extent.bytes();
  const u64 useful = in_parallel ? total / kBlockBytes : 1;
  threads.share_each(divide_up(total, kBlockBytes), useful, [&](u64 block) {
    for (u64 at = block * kBlockBytes, end = std::min(at + kBlockBytes, total); at < end;) {
      const u64 size = std::min(extent.width - at % extent.width, end - at);
      part(at / extent.width, at % extent.width, size);
      at += size;
    }
  });
}

void expect_writes(Pages& pages, const Region& to, const Extent& extent) {
  const u64 span = span_of(to, extent);
  if (!to.pageable() && to.allocation->kind != AllocationKind::Registered &&
      extent.bytes() >= span / 2) {
    pages.expect_dense_use({address_of(to.bytes), span});
  }
}

// Giving pages back zeroes them, and keeps a huge allocation free of charge. For smaller ones the
// page faults that follow would cost more than writing zeros.
bool zero_lazily(Pages& pages, const Fill& fill) {
  constexpr u64 kSmallest = u64{256} << 20;
  const u64 size = fill.extent.bytes();
  if (fill.value != 0 || size < kSmallest || fill.to.host_visible() ||
      !is_contiguous(fill.to, fill.extent))
    return false;
  std::byte* start = fill.to.bytes;
  const u64 head = -address_of(start) % kBlockBytes;
  const u64 tail = (size - head) % kBlockBytes;
  std::memset(start, 0, head);
  std::memset(start + size - tail, 0, tail);
  return pages.discard({address_of(start + head), size - head - tail});
}

}  // namespace

cudaMemcpy3DParms copy_request(void* to, const void* from, u64 size, cudaMemcpyKind kind) {
  return copy_request(to, size, from, size, size, 1, kind);
}

cudaMemcpy3DParms copy_request(void* to, u64 to_pitch, const void* from, u64 from_pitch, u64 width,
                               u64 height, cudaMemcpyKind kind) {
  return {.srcPtr = {const_cast<void*>(from), from_pitch, width, height},
          .dstPtr = {to, to_pitch, width, height},
          .extent = {width, height, 1},
          .kind = kind};
}

Outcome<cudaMemcpy3DParms> copy_to_symbol_request(Device& device, const void* symbol,
                                                  const void* from, u64 size, u64 offset,
                                                  cudaMemcpyKind kind) {
  const auto to = symbol_range(device, symbol, size, offset);
  if (!to) return Refusal(to.error());
  if (kind == cudaMemcpyHostToHost || kind == cudaMemcpyDeviceToHost)
    return Refusal(cudaErrorInvalidMemcpyDirection);
  return copy_request(*to, from, size, kind);
}

Outcome<cudaMemcpy3DParms> copy_from_symbol_request(Device& device, void* to, const void* symbol,
                                                    u64 size, u64 offset, cudaMemcpyKind kind) {
  const auto from = symbol_range(device, symbol, size, offset);
  if (!from) return Refusal(from.error());
  if (kind == cudaMemcpyHostToHost || kind == cudaMemcpyHostToDevice)
    return Refusal(cudaErrorInvalidMemcpyDirection);
  return copy_request(to, *from, size, kind);
}

Outcome<Copy> plan_copy(Device& device, const cudaMemcpy3DParms& request, Requester requester) {
  const cudaMemcpyKind kind = request.kind;
  if (static_cast<unsigned>(kind) > cudaMemcpyDefault)
    return Refusal(cudaErrorInvalidMemcpyDirection);
  const Array* to_array = Array::find(device.process, request.dstArray);
  const Array* from_array = Array::find(device.process, request.srcArray);
  if ((request.dstArray != nullptr && to_array == nullptr) ||
      (request.srcArray != nullptr && from_array == nullptr)) {
    return Refusal(cudaErrorInvalidResourceHandle);
  }
  const Array* array = to_array != nullptr ? to_array : from_array;
  if (from_array != nullptr && from_array->element_bytes != array->element_bytes)
    return Refusal(cudaErrorInvalidValue);
  const Extent extent{scaled(request.extent.width, array != nullptr ? array->element_bytes : 1, 0),
                      request.extent.height, request.extent.depth};
  if (extent.width == 0 || extent.height == 0 || extent.depth == 0) return Copy{.request = request};

  const auto region = [&](const Array* in, const cudaPitchedPtr& base, cudaPos at,
                          cudaMemcpyKind device_if) -> Outcome<Region> {
    Side side = kind == cudaMemcpyDeviceToDevice || kind == device_if ? Side::Device : Side::Host;
    if (kind == cudaMemcpyDefault) side = Side::Either;
    if (in == nullptr) return linear_region(device, base, at, extent, side, requester);
    if (base.ptr != nullptr) return Refusal(cudaErrorInvalidValue);
    return array_region(*in, at, extent, side);
  };
  auto to = region(to_array, request.dstPtr, request.dstPos, cudaMemcpyHostToDevice);
  if (!to) return Refusal(to.error());
  auto from = region(from_array, request.srcPtr, request.srcPos, cudaMemcpyDeviceToHost);
  if (!from) return Refusal(from.error());
  return Copy{std::move(*to), std::move(*from), extent, request};
}

Outcome<Fill> plan_fill(Device& device, const cudaPitchedPtr& to, cudaExtent extent, u32 value,
                        u32 element_bytes, Requester requester) {
  if ((element_bytes != 1 && element_bytes != 2 && element_bytes != 4) ||
      address_of(to.ptr) % element_bytes != 0) {
    return Refusal(cudaErrorInvalidValue);
  }
  if (extent.width == 0 || extent.height == 0 || extent.depth == 0) return Fill{};
  const Extent bytes{scaled(extent.width, element_bytes, 0), extent.height, extent.depth};
  auto region = linear_region(device, to, {}, bytes, Side::Device, requester);
  if (!region) return Refusal(region.error().reason ? region.error() : cudaErrorInvalidValue);
  return Fill{std::move(*region), bytes, value, element_bytes};
}

std::optional<Range> destination_of(const Work& work) {
  const auto hull = [](const auto& of) { return Range{of.to.address, span_of(of.to, of.extent)}; };
  if (const auto* copy = std::get_if<Copy>(&work)) return hull(*copy);
  if (const auto* fill = std::get_if<Fill>(&work)) return hull(*fill);
  return std::nullopt;
}

void stage_source(Device& device, Copy& copy) {
  const Extent& extent = copy.extent;
  copy.staged = std::make_shared<std::vector<std::byte>>(extent.bytes());
  const Region staged{copy.from.address, copy.staged->data(), extent.width,
                      extent.width * extent.height};
  perform(device.process.platform, Copy{staged, copy.from, extent});
  copy.from = staged;
}

void perform(const Platform& platform, const Copy& copy) {
  expect_writes(*platform.pages, copy.to, copy.extent);
  const bool flat = is_contiguous(copy.to, copy.extent) && is_contiguous(copy.from, copy.extent);
  const Extent extent = flat ? Extent{copy.extent.bytes()} : copy.extent;
  const bool overlaps = copy.to.address - copy.from.address < span_of(copy.from, copy.extent) ||
                        copy.from.address - copy.to.address < span_of(copy.to, copy.extent);
  for_each_part(*platform.threads, extent, !overlaps, [&](u64 row, u64 offset, u64 size) {
    std::memmove(row_of(copy.to, extent, row) + offset, row_of(copy.from, extent, row) + offset,
                 size);
  });
}

void perform(const Platform& platform, const Fill& fill) {
  if (zero_lazily(*platform.pages, fill)) return;
  expect_writes(*platform.pages, fill.to, fill.extent);
  const Extent extent =
      is_contiguous(fill.to, fill.extent) ? Extent{fill.extent.bytes()} : fill.extent;
  for_each_part(*platform.threads, extent, true, [&](u64 row, u64 offset, u64 size) {
    void* start = row_of(fill.to, extent, row) + offset;
    if (fill.element_bytes == 1) std::memset(start, static_cast<u8>(fill.value), size);
    if (fill.element_bytes == 2)
      std::fill_n(static_cast<u16*>(start), size / 2, static_cast<u16>(fill.value));
    if (fill.element_bytes == 4) std::fill_n(static_cast<u32*>(start), size / 4, fill.value);
  });
}

}  // namespace warplab::runtime
