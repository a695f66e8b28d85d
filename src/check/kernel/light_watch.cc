#include "check/kernel/light_watch.h"

#include "check/kernel/checks.h"

namespace warplab::check {

void LightWatch::on_access(const exec::View& /*context*/, const exec::Access& access) {
  if (access.space != exec::Space::Global || access.size == 0) return;
  const SpinLock::Guard guard(device_.lock);
  const Span span = extent_of(access, access.threads == whole_block_).span;
  Touch* touch = touch_at(span.begin);
  if (touch != nullptr && !span.empty() && touch->region->holds(span.begin, span.size()))
    return note(*touch, access, access.threads, span);
  access.threads.for_each([&](unsigned thread) {
    const u64 address = access.addresses[thread];
    touch = touch_at(address);
    // The executor faults on it.
    if (touch == nullptr || !touch->region->holds(address, access.size)) return;
    exec::ThreadSet alone;
    alone.add_thread(thread);
    note(*touch, access, alone, {address, address + access.size});
  });
}

LightWatch::Touch* LightWatch::touch_at(u64 address) {
  for (Touch& touch : touches_) {
    if (touch.region->holds(address, 1)) return &touch;
  }
  RegionPtr region = device_.allocations.find(address);
  return region ? &touches_.emplace_back(Touch{std::move(region)}) : nullptr;
}

void LightWatch::note(Touch& touch, const exec::Access& access, const exec::ThreadSet& threads,
                      Span span) {
  Region& region = *touch.region;
  const auto footprint =
      Footprint::from(region.array->address, threads, access.size, access.addresses, span);
  const bool reads = access.kind == AccessKind::Read;
  Traffic& traffic = reads ? touch.read : touch.written;
  traffic.span.cover(footprint.span);
  traffic.bytes += u64{access.size} * threads.count();
  if (region.unset.all_set()) return;
  if (!reads) return region.unset.set(footprint);
  // A framework reads its own junk where the value does not matter.
  if (!region.is_kernels_output || touch.unwritten_read || region.unset.all_set(footprint)) return;
  footprint.for_each_run([&](Span run) {
    const u64 unset = region.unset.find_unset(run);
    if (unset < run.end && !touch.unwritten_read) touch.unwritten_read = unset;
  });
}

}  // namespace warplab::check
