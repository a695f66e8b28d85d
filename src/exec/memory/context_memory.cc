// The members of Context that turn a thread's address into host memory.
#include "exec/context.h"
#include "support/language.h"

namespace warplab::exec {
namespace {

// A GPU hands out shared memory in units of this size, and faults only beyond the last.
constexpr u32 kSharedGranule = 128;

std::string describe(AccessKind kind, u64 size) {
  if (kind == AccessKind::Read) return tr("{}-byte read", "{} 字节的读取", size);
  if (kind == AccessKind::Write) return tr("{}-byte write", "{} 字节的写入", size);
  return tr("{}-byte atomic operation", "{} 字节的原子操作", size);
}

// Those whose generic address lies in `space`.
ThreadSet threads_in(Space space, const Addresses& addresses, const ThreadSet& threads) {
  const auto lies_there = [&](u64 address) {
    return locate(Space::Generic, address).space == space;
  };
  if (addresses.is_uniform()) return threads;
  if (addresses.pattern != nullptr) {
    // No window fits between two addresses that are closer than its size.
    const auto [lowest, highest] = addresses.pattern->range;
    if (static_cast<u64>(highest) - static_cast<u64>(lowest) < kWindowSize &&
        lies_there(addresses.base + lowest) && lies_there(addresses.base + highest)) {
      return threads;
    }
  }
  return threads.where([&](unsigned thread) { return lies_there(addresses[thread]); });
}

}  // namespace

u32 shared_extent(const Kernel& kernel, const LaunchConfig& config) {
  return round_up(kernel.program().shared.dynamic.address + config.dynamic_shared_bytes,
                  kSharedGranule);
}

Addresses Context::varying_addresses(const Operand& source) const {
  const u64 offset = source.displacement();
  if (source.width == Width::Wide) return {offset, lanes<u64>(source)};
  const u32* narrow = lanes<u32>(source);
  u64* wide = scratch_lanes<u64>(kScratchRegisters - 1);
  for (const unsigned warp : threads().warps()) {
    const std::size_t first = std::size_t{warp} * kWarpSize;
    write_row(wide + first, kAllLanes, [=](unsigned lane) { return u64{narrow[first + lane]}; });
  }
  return {offset, wide, nullptr, low_bits(32)};
}

Window Context::shared_window_of(const Block& owner, u64 first_address) const {
  const u32 unused = lower::kReservedSharedBytes -
                     std::min(config.machine.reserved_shared_bytes, lower::kReservedSharedBytes);
  return {first_address + unused, shared_extent(kernel, config) - unused,
          owner.shared.data() + unused, Space::Shared};
}

Window Context::find_global_window(const Op* op, u64 address) {
  u32& hint = cache(op).window;
  for (u32 index = 0; index < mappings_.size(); ++index) {
    if (global_windows_[index].holds(address, 1)) return global_windows_[hint = index];
  }
  stop_deferring_at(address, 1);
  auto mapping = memory_.find(address);
  if (!mapping) return {};
  environment.reaches(mapping);
  if (mappings_.size() == global_windows_.size()) forget_global_windows();
  hint = static_cast<u32>(mappings_.size());
  global_windows_[hint] = deferred_adds.beside_table(
      {mapping->address, mapping->size, mapping->bytes, Space::Global, mapping->host_visible},
      address);
  mappings_.push_back(std::move(mapping));
  return global_windows_[hint];
}

void Context::forget_global_windows() {
  global_windows_.fill({});
  ++window_epoch_;
  mappings_.clear();
}

void Context::defer_adds(const Window& table, u32 word_bytes) {
  const auto owner = std::ranges::find_if(
      mappings_, [&](const auto& mapping) { return mapping->contains(table.address, table.size); });
  deferred_adds.start(table, word_bytes, *owner);
  forget_global_windows();
}

void Context::stop_deferring_at(u64 address, u64 size) {
  if (!deferred_adds.overlaps(address, size)) return;
  deferred_adds.stop();
  forget_global_windows();
}

Window Context::find_window(const Op* op, Space space, u64 address) {
  const Place place = locate(space, address);
  if (place.space == Space::Global) return find_global_window(op, address);
  if (place.space == Space::Parameter) {
    // Never written through: checked_window and the store handlers refuse this space.
    auto* parameters = const_cast<std::byte*>(config.parameters.data());
    return {lower::kParameterWindow, config.parameters.size(), parameters, Space::Parameter};
  }
  // Above a shared address's own bits is 0 for this block, or a block's rank in the cluster plus 1.
  const u64 owner = place.address >> lower::kSharedAddressBits;
  if (place.space == Space::Local || owner > block->cluster.blocks.size()) return {};
  return shared_window_of(owner == 0 ? *block : *block->cluster.blocks[owner - 1],
                          address - (place.address & low_bits(lower::kSharedAddressBits)));
}

void Context::fail_access(const Op* op, Place place, AccessKind kind, unsigned thread, u64 size,
                          u32 alignment) {
  const std::string access = describe(kind, size);
  FaultKind fault_kind = FaultKind::IllegalAddress;
  std::string what;
  if (place.address % alignment != 0) {
    fault_kind = FaultKind::MisalignedAddress;
    what = tr("{} at {:#x}, which is not a multiple of {}", "{}，地址 {:#x} 不是 {} 的倍数", access,
              place.address, alignment);
  } else if (place.space == Space::Shared) {
    what =
        tr("{} outside the block's {} bytes of shared memory", "{}超出了线程块的 {} 字节共享内存",
           access, kernel.program().shared.static_bytes + config.dynamic_shared_bytes);
  } else if (place.space == Space::Local) {
    what = tr("{} outside the thread's local memory", "{}超出了线程的局部内存", access);
  } else if (place.space == Space::Parameter) {
    what = tr("invalid {} among the kernel's parameters", "对核函数参数进行了无效的 {}", access);
  } else {
    what = tr("{} at {:#x}, which is not device memory", "{}，地址 {:#x} 不是设备内存", access,
              place.address);
  }
  fail(op, fault_kind, std::move(what), thread, place.address);
}

std::optional<Window> Context::checked_window(const Op* op, Space space, AccessKind kind,
                                              u64 address, unsigned thread, u64 size,
                                              u32 alignment) {
  // It may start beside the table and reach into it.
  stop_deferring_at(address, size);
  const Window found = window(op, space, address);
  const bool read_only = found.space == Space::Parameter && kind != AccessKind::Read;
  if (address % alignment == 0 && found.holds(address, size) && !read_only) return found;
  fail_access(op, locate(space, address), kind, thread, size, alignment);
  return std::nullopt;
}

bool Context::check_local(const Op* op, AccessKind kind, u64 address, unsigned thread, u64 size,
                          u32 alignment) {
  const Window stack{.size = group->frame.local_top};
  if (address % alignment == 0 && stack.holds(address, size)) return true;
  fail_access(op, {Space::Local, address}, kind, thread, size, alignment);
  return false;
}

bool Context::load(const Op* op, Space space, u64 address, unsigned thread,
                   std::span<std::byte> into, u32 alignment) {
  if (const Place place = locate(space, address); place.space == Space::Local) {
    if (!check_local(op, AccessKind::Read, place.address, thread, into.size(), alignment))
      return false;
    for (std::size_t byte = 0; byte < into.size(); ++byte) {
      into[byte] = *block->local.at(place.address + byte, thread);
    }
    return true;
  }
  const auto found =
      checked_window(op, space, AccessKind::Read, address, thread, into.size(), alignment);
  if (found) std::memcpy(into.data(), found->at(address), into.size());
  return found.has_value();
}

bool Context::store(const Op* op, Space space, u64 address, unsigned thread,
                    std::span<const std::byte> from, u32 alignment) {
  if (const Place place = locate(space, address); place.space == Space::Local) {
    if (!check_local(op, AccessKind::Write, place.address, thread, from.size(), alignment))
      return false;
    for (std::size_t byte = 0; byte < from.size(); ++byte) {
      *block->local.at(place.address + byte, thread) = from[byte];
    }
    return true;
  }
  const auto found =
      checked_window(op, space, AccessKind::Write, address, thread, from.size(), alignment);
  if (!found) return false;
  std::memcpy(found->at(address), from.data(), from.size());
  if (found->space == Space::Global) note_progress();
  return true;
}

void Context::report_generic_access(const Access& access) const {
  for (ThreadSet rest = access.threads; !rest.empty();) {
    const u64 first = access.addresses[rest.first()];
    const Place place = locate(Space::Generic, first);
    const ThreadSet alike = threads_in(place.space, access.addresses, rest);
    Addresses within = access.addresses;
    within.base -= first - place.address;
    observer->on_access(*this,
                        {access.instruction, access.kind, place.space, access.size, alike, within});
    rest -= alike;
  }
}

}  // namespace warplab::exec
