#include "check/kernel/launch_state.h"

namespace warplab::check {
namespace {

KernelNotes& notes_for(DeviceState& device, const exec::Kernel& kernel, u32 dynamic_bytes) {
  KernelNotes& notes =
      device.kernels[{&kernel, kernel.program().instruction_count, kernel.info().name}];
  const lower::SharedLayout& layout = kernel.program().shared;
  const auto array_of = [](const lower::SharedVariable& variable, Storage storage, u32 size) {
    return std::make_shared<Array>(Array{
        .storage = storage, .address = variable.address, .size = size, .symbol = variable.name});
  };
  if (notes.shared.empty()) {
    notes.sites.resize(kernel.program().instruction_count);
    notes.roles = find_roles(kernel.program());
    notes.has_async_proxy = any_instruction(
        kernel.program(), [](const auto& each) { return each.has(Mod::MmaAsync, Mod::Bulk); });
    for (const auto& variable : layout.variables) {
      notes.shared.push_back(array_of(variable, Storage::Shared, variable.size));
    }
    notes.shared.emplace_back();
  }
  if (!notes.shared.back() || notes.shared.back()->size != dynamic_bytes) {
    notes.shared.back() = array_of(layout.dynamic, Storage::DynamicShared, dynamic_bytes);
  }
  return notes;
}

}  // namespace

LaunchState::LaunchState(DeviceState& state, OperationPtr operation, const exec::Kernel& kernel,
                         const exec::LaunchConfig& config)
    : device(state),
      launch(std::move(operation)),
      primary(state.timeline.find(launch->overlaps)),
      threads(static_cast<unsigned>(config.block.volume())),
      whole_block(exec::ThreadSet::first_threads(threads)),
      in_clusters(config.cluster && config.cluster->volume() > 1),
      has_async_proxy(notes_for(state, kernel, config.dynamic_shared_bytes).has_async_proxy),
      is_tiled(kernel.info().required_threads.has_value()),
      notes_(notes_for(state, kernel, config.dynamic_shared_bytes)),
      shared_(notes_.shared) {}

void LaunchState::start_block(const exec::View& context) {
  ++started_blocks;
  BlockState& state = state_of(*context.block);
  state.index = context.block->linear_index;
  state.order.restart(device.new_serial(), threads);
  state.local_marks.restart(threads);
  state.dynamic_writers.clear();
  state.guests.clear();
  state.phases = {};
  state.has_ended = state.went_on = false;
  if (primary) state.after_primary = {};
  state.unheeded.reset();
  state.nans.clear();
  state.diverges = state.diverged_last = state.has_diverged = false;
  state.recent.clear();
  state.shuffling = {};
  state.arrival.barrier = nullptr;
  state.poll = {};
  state.awaited_bytes = 0;
  if (has_async_proxy) state.unfenced_stores.clear();
  state.counted.clear();
  switch_to(context);
  for (std::size_t index = 0; index < shared_.size(); ++index) {
    if (index == state.shared.size()) state.shared.emplace_back(shared_[index], true);
    Region& region = state.shared[index];
    region.serial = device.new_serial();
    region.bytes = context.block->shared.data() + region.array->address;
    region.unset.reset(true);
    region.history.begin_period(turn_start, true);
  }
}

SiteId LaunchState::intern_site(const lower::Instruction& instruction,
                                const lower::Location& location, AccessKind kind, u32 size) {
  Site site = site_of(instruction, location, kind, size, notes_.roles.roles[instruction.id]);
  site.dynamic_name = notes_.roles.provenances[instruction.id].dynamic_name;
  return device.sites.intern(std::move(site));
}

void LaunchState::switch_to(const exec::View& context) {
  block = &state_of(*context.block);
  entered_ = context.block;
  turn_start = device.timeline.begin_turn(launch, block->index, block->order.serial());
}

const BlockState* LaunchState::find_block(u64 index) const {
  for (const auto& [any, state] : blocks_) {
    if (state.index == index) return &state;
  }
  return nullptr;
}

const LaunchState::KnownShape& LaunchState::look_up_shape(const exec::Pattern* pattern) {
  static constexpr std::array<i64, exec::kMaxThreads> kUniform{};
  const auto [entry, is_new] = shapes_.try_emplace(pattern);
  if (is_new) {
    entry->second =
        device.shapes.intern({pattern ? pattern->offsets.data() : kUniform.data(), threads});
  }
  return *entry;
}

// Indices that are clamped, wrapped or divided have no pattern, yet most blocks' lie in even rows.
const Shape* LaunchState::find_strided_shape(exec::Addresses& addresses) {
  if (addresses.mask != ~u64{0} || threads < exec::kWarpSize) return nullptr;
  const u64* offsets = addresses.offsets;
  const u64 across = offsets[1] - offsets[0];
  u32 width = 2;
  while (width < threads && offsets[width] - offsets[width - 1] == across) ++width;
  // Any two rows are even, so data could give them ever new shapes.
  if (threads % width != 0 || (2 * width == threads && width != launch->block.x)) return nullptr;
  const u64 down = threads > width ? offsets[width] - offsets[0] : 0;
  u64 strays = 0;
  for (u32 row = 1; row * width < threads && strays == 0; ++row) {
    u64 expected = offsets[0] + row * down;
    for (const u64 offset : std::span(offsets + std::size_t{row} * width, width))
      strays |= offset ^ std::exchange(expected, expected + across);
  }
  if (strays != 0) return nullptr;
  const auto [entry, is_new] = strided_shapes_.try_emplace({width, across, down});
  if (is_new) {
    std::vector<i64> from_first(threads);
    for (unsigned thread = 0; thread < threads; ++thread)
      from_first[thread] = static_cast<i64>(offsets[thread] - offsets[0]);
    entry->second = device.shapes.intern(from_first);
  }
  if (const Shape* shape = entry->second)
    addresses = {addresses[0], reinterpret_cast<const u64*>(shape->offsets().data())};
  return entry->second;
}

Visit* LaunchState::look_up_visit(u64 address) {
  RegionPtr region = device.allocations.find(address);
  if (!region) return nullptr;
  // Kernels that allocate and free all the time must not keep every shadow.
  constexpr std::size_t kSweepInterval = 4096;
  if (++lookups_ % std::max(kSweepInterval, visits_.size()) == 0) {
    recent_visits_ = {};
    std::erase_if(visits_, [](const auto& entry) { return entry.first->array->freed; });
  }
  const auto [entry, is_new] = visits_.try_emplace(region.get());
  if (is_new) entry->second = begin_visit(std::move(region));
  return recent_visits_[lookups_ % recent_visits_.size()] = &entry->second;
}

Visit LaunchState::begin_visit(RegionPtr region) {
  Visit visit{.use = region->add_use(launch, device.timeline)};
  bool any_kernel = false;
  bool any_unordered = false;
  for (const std::shared_ptr<Use>& use : region->uses) {
    if (use == visit.use) continue;
    const bool ordered = use->operation != primary && use->operation->precedes(*launch);
    if (use->rows) {
      if (!ordered) visit.rivals.push_back(use);
      continue;
    }
    any_kernel = true;
    any_unordered |= !ordered;
    if (!ordered && use->operation->start < region->history.period()) {
      region->history.merge_periods();
    }
  }
  if (!any_unordered) region->history.begin_period(launch->start, !any_kernel);
  visit.number = visits_.size();
  visit.follows_all = !any_unordered && visit.rivals.empty();
  visit.unset_version = region->unset.version();
  visit.region = std::move(region);
  return visit;
}

Suspect* LaunchState::suspect(Cause cause, SiteId site, unsigned thread, const ArrayPtr& array,
                              SiteId other_site) {
  constexpr std::size_t kMostSuspects = 4096;
  const SuspectKey key{cause, site, other_site, array.get()};
  auto entry = suspects_by_key_.find(key);
  const bool is_new = entry == suspects_by_key_.end();
  if (is_new) {
    if (suspects.size() >= kMostSuspects) return latest_suspect_ = nullptr;
    suspects.push_back({.cause = cause, .actor = actor(site, thread), .array = array});
    suspects.back().out_of_step =
        block->diverges || block->diverged_last || (block->has_diverged && cause != Cause::Race);
    block->recent.push_back(&suspects.back());
    entry = suspects_by_key_.emplace(key, &suspects.back()).first;
  }
  exec::ThreadSet& counted = block->counted[entry->second];
  if (!counted.contains(thread)) {
    counted.add_thread(thread);
    ++entry->second->threads;
  }
  latest_suspect_ = entry->second;
  return is_new ? entry->second : nullptr;
}

void LaunchState::note_divergence() {
  block->diverges = block->has_diverged = true;
  for (Suspect* suspect : std::exchange(block->recent, {})) suspect->out_of_step = true;
}

}  // namespace warplab::check
