#include "runtime/repeats/repeats.h"

#include <algorithm>
#include <utility>

#include "runtime/memory/transfer.h"
#include "runtime/process.h"
#include "support/language.h"

namespace warplab::runtime {

void Repeats::before_work(const Work& work) {
  if (const auto written = destination_of(work)) {
    digests_.forget(*written);
  } else if (!std::holds_alternative<KernelLaunch>(work)) {
    digests_.forget_all();
  }
}

// The runtime itself fills some new allocations, which may share a mapping with old ones.
PageDigests& Repeats::digests() {
  const u64 allocations = process_.memory.allocations_made();
  if (std::exchange(allocations_seen_, allocations) != allocations) digests_.forget_all();
  return digests_;
}

Series* Repeats::find(Digest key, const std::shared_ptr<exec::Kernel>& kernel) {
  const auto found = series_.find(key);
  // A new kernel may lie where one was unloaded.
  if (found == series_.end() || found->second.kernel.lock() != kernel) return nullptr;
  found->second.last_use = ++uses_;
  return &found->second;
}

Series& Repeats::add(Digest key, const std::shared_ptr<exec::Kernel>& kernel) {
  constexpr u64 kMostSeries = 2048;
  const bool is_full = series_.size() >= kMostSeries;
  for (auto entry = is_full ? series_.begin() : series_.find(key); entry != series_.end();) {
    const bool goes = entry->first == key || entry->second.last_use + kMostSeries / 2 < uses_;
    if (goes) drop_effects(entry->second);
    entry = goes ? series_.erase(entry) : std::next(entry);
    if (!is_full) break;
  }
  Series& series = series_.try_emplace(key, kernel).first->second;
  series.last_use = ++uses_;
  return series;
}

void Repeats::keep(Series& series, Digest state, Effect effect) {
  constexpr std::size_t kMostEffects = 256;
  if (const auto stale = series.effects.extract(state)) kept_bytes_ -= stale.mapped().bytes;
  if (series.effects.size() == kMostEffects) drop_effects(series);
  while (kept_bytes_ + effect.bytes > kMostKeptBytes) {
    const auto oldest = std::ranges::min_element(series_, {}, [](const auto& entry) {
      return std::pair(entry.second.effects.empty(), entry.second.last_use);
    });
    drop_effects(oldest->second);
  }
  kept_bytes_ += effect.bytes;
  series.effects.emplace(state, std::move(effect));
}

void Repeats::drop_effects(Series& series) {
  for (const auto& [state, effect] : series.effects) kept_bytes_ -= effect.bytes;
  series.effects.clear();
}

void Repeats::note_reuse(Clock::duration saved) {
  time_saved_ += std::max(saved, Clock::duration{});
  if (std::exchange(has_reused_, true)) return;
  process_.platform.report(report::Message{
      .text = tr("a launch repeats an earlier one exactly, so its results are reused, and the "
                 "host's clock no longer times it; --no-reuse (WARPLAB_REUSE=off) runs every "
                 "launch",
                 "某次启动与此前的一次完全相同，因此直接复用其结果，主机的时钟也就测不出它的耗时；"
                 "加上 --no-reuse（WARPLAB_REUSE=off）可以执行每一次启动"),
      .is_passing = true});
}

}  // namespace warplab::runtime
