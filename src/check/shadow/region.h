#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>

#include "check/shadow/access_history.h"
#include "check/shadow/unset_map.h"
#include "memory/allocation.h"

namespace warplab::check {

enum class Storage : u8 { Global, Constant, Shared, DynamicShared, Local, Register };

// An allocation or variable as the user knows it. It outlives its memory, for findings to name.
struct Array {
  Storage storage = Storage::Global;
  memory::AllocationKind kind = memory::AllocationKind::Device;
  u64 address = 0;
  u64 size = 0;
  // Of a variable; mangled.
  std::string symbol;
  // What the latest kernel to get it called it, if that is known.
  std::string argument;
  // For one finding, the pointers into it through which the line at fault goes.
  std::string pointers;
  // For one finding, whether that line takes a member, whose size is not an element's.
  bool holds_structures = false;
  u32 device = 0;
  std::optional<HostSite> allocated_at;
  // Those of all allocations; see name_allocation.
  std::shared_ptr<const std::set<HostSite>> allocation_sites;
  std::optional<HostSite> freed_at;
  bool freed = false;
  // Its contents may be wrong through a bug that has been found.
  bool damaged = false;
  // A finding already says that it has unset values.
  bool read_unset = false;
  // The host's buffer from which unset bytes have been copied to it.
  std::shared_ptr<Array> unset_source;

  bool is_shared() const { return storage == Storage::Shared || storage == Storage::DynamicShared; }
  bool is_private() const { return storage == Storage::Local || storage == Storage::Register; }
  bool host_visible() const { return memory::Allocation{.kind = kind}.host_visible(); }
};

using ArrayPtr = std::shared_ptr<Array>;

// What one operation has done to a region.
struct Use {
  OperationPtr operation;
  Span read;
  Span written;
  // The exact bytes of a copy or a fill. A kernel's are in the AccessHistory.
  std::optional<Rows> rows;

  // The bytes that may conflict with another operation's read or write.
  Span contested(bool by_write) const {
    Span span = written;
    if (by_write) span.cover(read);
    return span;
  }
};

// The shadow of a live allocation, or of one block's copy of a shared variable.
struct Region {
  Region(ArrayPtr shadowed, bool starts_unset)
      : array(std::move(shadowed)), unset(array->size, starts_unset), history(array->size) {}

  bool holds(u64 first, u64 count) const {
    return first - array->address < array->size && count <= array->size - (first - array->address);
  }

  ArrayPtr array;
  // No other region has it, nor has this one in another block.
  u64 serial = 0;
  const std::byte* bytes = nullptr;
  UnsetMap unset;
  AccessHistory history;
  // The latest operations that the host has not waited for.
  std::vector<std::shared_ptr<Use>> uses;

  // The widest element that a kernel has stored in it, or in what was copied to it.
  u32 widest_store = 0;
  // A closely watched kernel has stored in it.
  bool is_kernels_output = false;
  bool is_reported_unwritten = false;
  // Its data may have decided how much of it was written, as in a filter.
  bool may_be_a_list = false;
  memory::Pitch pitch;
  // For a pool's memory, the point in a stream from which it exists.
  OperationPtr available_after;
  // For pinned and managed memory: brings part of `unset` up to date with the host's writes.
  std::function<void(Region&, Span)> before_use;

  void note_store(const Site& site, const Footprint& footprint, Operation& launch) {
    is_kernels_output = true;
    if (site.element_bytes > widest_store) widest_store = site.element_bytes;
    if (site.kind == AccessKind::Atomic && site.observes) launch.claims_places = true;
    if (footprint.shape == nullptr || launch.claims_places || site.in_library())
      may_be_a_list = true;
  }
  std::shared_ptr<Use> add_use(const OperationPtr& operation, const Timeline& timeline,
                               std::optional<Span> reach = std::nullopt);
};

using RegionPtr = std::shared_ptr<Region>;

// Global memory: what is allocated, and what has been.
class Allocations {
 public:
  RegionPtr add(const memory::Allocation& allocation, std::optional<HostSite> site, u64 serial);
  void remove(u64 address, std::optional<HostSite> site);

  RegionPtr find(u64 address) const;
  // The array, live or freed, that a stray address most likely belongs to; null if none is near.
  ArrayPtr nearest(u64 address) const;
  const std::map<u64, RegionPtr>& live() const { return live_; }

 private:
  std::map<u64, RegionPtr> live_;
  std::map<u64, ArrayPtr> arrays_;
  std::deque<ArrayPtr> freed_;
  std::shared_ptr<std::set<HostSite>> sites_ = std::make_shared<std::set<HostSite>>();
};

}  // namespace warplab::check
