#include "check/kernel/checks.h"

namespace warplab::check {
namespace {

u64 distance(const Array& array, u64 address) {
  const auto offset = static_cast<i32>(address - array.address);
  return offset < 0 ? -i64{offset} : offset - std::min<u64>(offset, array.size);
}

ArrayPtr nearest_shared(const BlockState& block, u64 address) {
  ArrayPtr nearest;
  for (const Region& region : block.shared) {
    if (region.array->symbol.empty()) continue;
    if (!nearest || distance(*region.array, address) < distance(*nearest, address)) {
      nearest = region.array;
    }
  }
  return nearest;
}

// Whether the bytes reach into the padding after a frame's variables.
bool in_padding(const lower::Function& function, const exec::Frame& frame, Span bytes) {
  if (function.locals.empty()) return false;
  const u64 end = function.locals.back().offset + function.locals.back().size;
  return bytes.overlaps({frame.local_base + end, frame.local_base + u64{function.frame_bytes}});
}

bool is_on_stack(const exec::View& context, const lower::Instruction& instruction, Span bytes) {
  const exec::Group& group = *context.group;
  if (bytes.empty() || bytes.end > group.frame.local_top) return false;
  if (instruction.synthetic) return true;
  if (in_padding(function_of(context.kernel.program(), instruction), group.frame, bytes))
    return false;
  if (bytes.begin >= group.frame.local_base) return true;
  return std::ranges::none_of(group.calls, [&](const exec::Call& call) {
    return in_padding(function_of(context.kernel.program(), *call.op->instruction), call.caller,
                      bytes);
  });
}

WARPLAB_INLINE Extent extent_of_each(const exec::Access& access, u64 alignment) {
  const exec::Addresses addresses = access.addresses;
  u64 lowest = ~u64{0};
  u64 highest = 0;
  u64 bits = 0;
  for_each_thread(access.threads, [&](std::size_t thread) WARPLAB_INLINE_LAMBDA {
    const u64 address = (addresses.base + addresses.offsets[thread]) & addresses.mask;
    lowest = std::min(lowest, address);
    highest = std::max(highest, address);
    bits |= address;
  });
  const u64 end = highest + access.size;
  return {{lowest, end < highest ? lowest : end}, (bits & alignment) == 0};
}

}  // namespace

Extent extent_of(const exec::Access& access, bool whole_block) {
  const exec::Addresses& addresses = access.addresses;
  const u64 alignment = std::has_single_bit(access.size) ? access.size - 1 : 0;
  if (addresses.is_uniform()) {
    return {{addresses[0], addresses[0] + access.size}, (addresses[0] & alignment) == 0};
  }
  const exec::Pattern* pattern = addresses.pattern;
  if (pattern == nullptr || ((addresses.base | pattern->used_bits) & alignment) != 0) {
    return exec::for_this_cpu<extent_of_each>()(access, alignment);
  }
  const exec::Range range = whole_block ? pattern->range : pattern->range_over(access.threads);
  const u64 begin = (addresses.base + range.lowest) & addresses.mask;
  return {{begin, begin + (static_cast<u64>(range.highest) - range.lowest) + access.size}};
}

Target find_target(LaunchState& state, const exec::View& context, exec::Space space, u64 address) {
  if (space != exec::Space::Shared) {
    Visit* visit = state.visit(address);
    if (visit == nullptr) return {};
    return {visit->region.get(), visit, visit->region->array->address};
  }
  const u64 owner = address >> lower::kSharedAddressBits;
  const auto& cluster = context.block->cluster.blocks;
  if (owner > cluster.size()) return {};
  BlockState& block = owner == 0 ? *state.block : state.state_of(*cluster[owner - 1]);
  const u64 within = address & low_bits(lower::kSharedAddressBits);
  for (Region& region : block.shared) {
    if (!region.holds(within, 1)) continue;
    return {&region, nullptr, address - within + region.array->address,
            &block == state.block ? nullptr : &block};
  }
  return {};
}

void accuse_of_bad_address(LaunchState& state, const exec::Access& access, SiteId site,
                           unsigned thread, bool in_region) {
  u64 address = access.addresses[thread];
  ArrayPtr array;
  if (access.space == exec::Space::Shared) {
    // Cooperative groups keep their scratch space here.
    if (address < lower::kReservedSharedBytes) return;
    if (state.in_clusters) address &= low_bits(lower::kSharedAddressBits);
    array = nearest_shared(*state.block, address);
    if (array) address = array->address + static_cast<i32>(address - array->address);
  } else {
    array = state.device.allocations.nearest(address);
  }
  if (Suspect* suspect =
          state.suspect(in_region ? Cause::Misaligned : Cause::StrayAccess, site, thread, array)) {
    suspect->address = address;
  }
}

bool may_miss_length(const exec::Context& context, const exec::Op& probe) {
  const u64 length = probe.sources[1].constant.base;
  const exec::Value index = context.value(probe.sources[2]);
  if (index.is_uniform()) return index.base >= length;
  if (!index.is_varying()) {
    const auto [lowest, highest] = index.pattern->range;
    if (index.base + lowest < length && index.base + highest < length) return false;
  }
  const exec::Addresses indices = context.addresses(probe.sources[2]);
  u64 highest = 0;
  for_each_thread(context.threads(),
                  [&](std::size_t thread) { highest = std::max(highest, indices[thread]); });
  return highest >= length;
}

void check_index(LaunchState& state, const exec::View& context, const exec::Op& probe) {
  const u64 length = probe.sources[1].constant.base;
  const SiteId site = state.site(context, *probe.instruction);
  if (state.device.sites[site].in_library()) return;
  context.threads().for_each([&](unsigned thread) {
    const u64 index = context.read(probe.sources[2], thread);
    if (index < length) return;
    const u64 address = context.read(probe.sources[3], thread);
    const exec::Place place = exec::locate(exec::Space::Generic, address);
    ArrayPtr array = state.device.origins.local_array;
    if (address != 0 && place.space != exec::Space::Local) {
      const Target target = find_target(state, context, place.space, place.address);
      array = target.region != nullptr ? target.region->array : nullptr;
    }
    if (Suspect* suspect = state.suspect(Cause::BadIndex, site, thread, array)) {
      suspect->index = static_cast<i64>(index);
      suspect->length = length;
    }
  });
}

bool check_local_bounds(LaunchState& state, const exec::View& context, const exec::Access& access,
                        SiteId site, const Extent& all) {
  const Span within_frame = state.roles().provenances[access.instruction.id].local;
  const u64 frame = context.group->frame.local_base;
  const Span variable{frame + within_frame.begin, frame + within_frame.end};
  const auto fits = [&](Span bytes) {
    return (variable.empty() || (bytes & variable) == bytes) &&
           is_on_stack(context, access.instruction, bytes);
  };
  if (all.aligned && fits(all.span)) return true;

  bool valid = true;
  access.threads.for_each([&](unsigned thread) {
    const u64 address = access.addresses[thread];
    const bool inside = fits({address, address + access.size});
    if (inside && address % access.size == 0) return;
    valid = false;
    Suspect* suspect = state.suspect(inside ? Cause::Misaligned : Cause::StrayAccess, site, thread);
    if (suspect == nullptr) return;
    // A function without local arrays is most likely using its kernel's.
    const auto& own = function_of(context.kernel.program(), access.instruction).locals;
    const auto& locals = own.empty() ? context.kernel.program().functions[0].locals : own;
    suspect->address = address;
    suspect->array = std::make_shared<Array>(
        Array{.storage = Storage::Local,
              .address = own.empty() ? 0 : context.group->frame.local_base,
              .size = locals.empty() ? 0 : locals.back().offset + locals.back().size});
    if (variable.empty()) return;
    suspect->array->address = variable.begin;
    suspect->array->size = variable.size();
  });
  return valid;
}

}  // namespace warplab::check
