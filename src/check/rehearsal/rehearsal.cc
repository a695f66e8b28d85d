#include "check/rehearsal/rehearsal.h"

#include <numeric>

#include "lower/search.h"

namespace warplab::check {
namespace {

Understudy::Summary sum_of(std::span<const Understudy::Notes* const> parts) {
  Understudy::Summary all;
  for (const Understudy::Notes* notes : parts) {
    all.read.cover(notes->read);
    all.read_through_cache.cover(notes->read_through_cache);
    all.written.cover(notes->written);
    all.has_atomics |= notes->has_atomics;
    all.has_others |= notes->has_others;
  }
  return all;
}

}  // namespace

bool Rehearsal::suits(const LaunchState& launch, const lower::Program& program) {
  // Their stores are not told of byte by byte, so they could not be undone.
  const auto hides_stores = [](const lower::Instruction& instruction) {
    return instruction.is(Opcode::Sust, Opcode::Tensormap);
  };
  return !launch.primary && !launch.has_async_proxy && !launch.is_tiled &&
         !any_instruction(program, hides_stores);
}

Rehearsal::Rehearsal(LaunchState& launch, const exec::Kernel& kernel,
                     const exec::LaunchConfig& config, const memory::AddressSpace& memory,
                     unsigned workers)
    : launch_(launch), kernel_(kernel), config_(config), blocks_in_round_(u64{2} * workers) {
  const SpinLock::Guard guard(device_.lock);
  stages_.swap(device_.spare_stages);
  while (stages_.size() < workers) stages_.push_back(std::make_unique<DeviceState>());
  for (unsigned worker = 0; worker < workers; ++worker)
    understudies_.push_back(std::make_unique<Understudy>(launch, *stages_[worker], memory));
}

Rehearsal::~Rehearsal() {
  const SpinLock::Guard guard(device_.lock);
  stages_.swap(device_.spare_stages);
}

void Rehearsal::work(unsigned worker, exec::Launch& run) {
  understudies_[worker]->work(run, kernel_, config_);
}

u64 Rehearsal::settle() {
  const u64 blocks = std::min(blocks_in_round_, config_.grid.volume() - done_);
  const SpinLock::Guard guard(device_.lock);
  if (!find_starts(blocks) || !record_accesses()) {
    std::vector<const exec::UndoLog*> logs;
    for (const auto& each : understudies_) logs.push_back(&each->undo);
    exec::UndoLog::undo_from(0, logs);
    return done_;
  }
  for (u64 index = 0; index < blocks; ++index) {
    device_.timeline.begin_turn(launch_.launch, done_ + index, device_.new_serial());
    device_.timeline.advance_to(starts_[index + 1] - 1);
  }
  std::vector<const exec::PostponedUpdates*> updates;
  for (const auto& each : understudies_) updates.push_back(&each->updates);
  exec::PostponedUpdates::apply(updates);
  plan_next_round();
  for (const auto& each : understudies_) {
    for (const Understudy::Notes& notes : each->notes) note_effects(notes);
    launch_.has_barriers |= each->has_barriers;
    each->forget_round();
  }
  launch_.started_blocks += blocks;
  return done_ += blocks;
}

bool Rehearsal::find_starts(u64 blocks) {
  starts_.assign(blocks + 1, 0);
  starts_[0] = device_.timeline.now() + 1;
  u64 ended = 0;
  for (const auto& each : understudies_) {
    if (each->has_given_up) return false;
    for (const auto& [block, ticks] : each->ended) starts_[block - done_ + 1] = ticks + 1;
    ended += each->ended.size();
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  return ended == blocks && starts_.back() < low_bits(kTickBits);
}

template <class Take>
bool Rehearsal::replay(const Parts& parts, Take take) const {
  const Tick period = parts[0]->visit->region->history.period();
  std::vector<std::span<const AccessLog::Entry>> left;
  for (const Understudy::Notes* notes : parts) left.push_back(notes->log.entries());
  const auto next_block = [](auto entries) { return entries.empty() ? ~u64{0} : entries[0].turn; };
  for (bool taken = true; taken;) {
    const auto earliest = std::ranges::min_element(left, {}, next_block);
    if (earliest->empty()) return true;
    const AccessLog& log = parts[earliest - left.begin()]->log;
    const u64 block = next_block(*earliest);
    const Tick start = starts_[block - done_];
    for (; taken && next_block(*earliest) == block; *earliest = earliest->subspan(1)) {
      log.unpack(earliest->front(), [&](const Footprint& footprint, Act act) {
        act.stamp.tick += start;
        act.horizon = {period, start, start + act.horizon.barrier};
        taken = take(footprint, act);
      });
    }
  }
  return false;
}

bool Rehearsal::is_plainly_harmless(const Parts& parts, const Understudy::Summary& all) const {
  Span read = parts[0]->visit->use->read;
  Span written = parts[0]->visit->use->written;
  if (all.has_atomics) return !all.has_others;
  if (all.written.empty()) return !all.read.overlaps(written);
  // As where each block stores its one result after those of the others.
  return replay(parts, [&](const Footprint& footprint, const Act& act) {
    const bool writes = act.stamp.writes != 0;
    if (footprint.span.overlaps(written)) return false;
    (writes ? written : read).cover(footprint.span);
    return !writes || (footprint.is_private() && !footprint.span.overlaps(read));
  });
}

// What may conflict comes first, since only a log can be taken back.
bool Rehearsal::record_accesses() {
  std::map<Visit*, Parts> by_allocation;
  for (const auto& each : understudies_) {
    for (const Understudy::Notes& notes : each->notes) {
      by_allocation[notes.visit].push_back(&notes);
    }
  }
  std::vector<std::pair<AccessHistory*, AccessHistory::Position>> positions;
  std::vector<const Parts*> harmless;
  for (const auto& [visit, parts] : by_allocation) {
    const Understudy::Summary all = sum_of(parts);
    if (is_plainly_harmless(parts, all)) {
      harmless.push_back(&parts);
      continue;
    }
    AccessHistory& history = visit->region->history;
    positions.emplace_back(&history, history.position());
    const bool reads_stale = all.read_through_cache.overlaps(all.written) ||
                             all.read_through_cache.overlaps(visit->use->written);
    const auto log = [&](const Footprint& footprint, const Act& act) {
      return history.try_log(footprint, act);
    };
    if (!all.has_atomics && !reads_stale && replay(parts, log)) continue;
    for (const auto& [logged, earlier] : positions) logged->go_back_to(earlier);
    return false;
  }
  for (const Parts* parts : harmless) record_harmless(*parts);
  return true;
}

void Rehearsal::record_harmless(const Parts& parts) const {
  AccessHistory& history = parts[0]->visit->region->history;
  const bool is_atomic = sum_of(parts).has_atomics;
  replay(parts, [&](const Footprint& footprint, Act act) {
    if (!is_atomic && history.try_log(footprint, act)) return true;
    act.updates = is_atomic;
    Cells& cells = history.cells();
    history.note_in_cells(footprint.span, act.stamp.writes != 0, is_atomic);
    record_without_conflict(launch_, cells, footprint, act);
    return true;
  });
}

void Rehearsal::note_effects(const Understudy::Notes& notes) const {
  Region& region = *notes.visit->region;
  notes.visit->use->read.cover(notes.read);
  notes.visit->use->written.cover(notes.written);
  if (notes.written.empty()) return;
  for (const AccessLog::Entry& entry : notes.log.entries()) {
    if (entry.stamp.writes == 0) continue;
    notes.log.unpack(entry, [&](const Footprint& footprint, const Act& act) {
      region.note_store(device_.sites[act.stamp.site], footprint, *launch_.launch);
      if (!region.unset.all_set()) region.unset.set(footprint);
    });
  }
}

// Long rounds keep the workers busy, and short ones keep their notes in the CPU's caches.
void Rehearsal::plan_next_round() {
  constexpr u64 kBytesForEachWorker = 512 << 10;
  constexpr u64 kMostBlocksForEachWorker = 4096;
  u64 bytes = 1;
  for (const auto& each : understudies_) bytes += each->bytes();
  const u64 workers = understudies_.size();
  const u64 each_can_take = kBytesForEachWorker * blocks_in_round_ / bytes;
  blocks_in_round_ = std::min(std::clamp<u64>(each_can_take, 2, kMostBlocksForEachWorker) * workers,
                              8 * blocks_in_round_);
}

}  // namespace warplab::check
