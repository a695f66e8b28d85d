#pragma once

#include <deque>
#include <set>
#include <unordered_set>

#include "check/device_state.h"
#include "check/kernel/local_marks.h"
#include "check/order/block_order.h"
#include "exec/context.h"
#include "lower/data_flow.h"

namespace warplab::check {

// What the checker keeps for a resident block.
struct BlockState {
  u64 index = 0;
  BlockOrder order;
  // As KernelNotes::shared.
  std::vector<Region> shared;
  LocalMarks local_marks;
  // By byte of dynamic shared memory, since the last barrier; empty unless it has several names.
  std::vector<std::optional<SiteId>> dynamic_writers;

  // By block of the cluster, its latest access to this one's shared memory.
  struct Guest {
    Actor actor;
    Moment moment;
    ArrayPtr array;
    u64 address = 0;
  };
  std::map<u64, Guest> guests;
  bool has_ended = false;

  // How often each of its barriers has opened, the cluster's last.
  std::array<u8, exec::Rendezvous::kBarriers + 1> phases{};
  // Some threads have gone on after they arrived at the cluster's barrier.
  bool went_on = false;
  // Those that have waited for the kernel before this one.
  exec::ThreadSet after_primary;
  // A signal that an atomic could have told of, had its result been tested.
  std::optional<Link> unheeded;

  // An operation that has made a NaN from numbers, with the first thread's operands.
  struct NanBirth {
    const lower::Instruction* operation = nullptr;
    SiteId site = 0;
    unsigned thread = 0;
    std::vector<u64> operands;
    ptx::Type type = ptx::Type::F32;
    exec::ThreadSet threads;
  };
  std::vector<NanBirth> nans;

  // Its threads have waited at different barriers: just now, at the last one, or ever.
  bool diverges = false;
  bool diverged_last = false;
  bool has_diverged = false;
  // Those found since its last barrier.
  std::vector<Suspect*> recent;

  // The marks that lanes bring to a shuffle and take from it, by thread.
  struct ShuffleLane {
    Marks offered = 0;
    Marks received = 0;
    u8 source = 0;
    bool source_in_mask = false;
    SiteId site = 0;
  };
  std::vector<ShuffleLane> shuffle;
  exec::ThreadSet shuffling;

  // The first arrival at the __syncthreads() that the block is gathering for.
  struct Arrival {
    const lower::Instruction* barrier = nullptr;
    std::vector<exec::Call> calls;
    SiteId site = 0;
    unsigned thread = 0;
  };
  Arrival arrival;

  // The latest atomic or volatile read, and how many came in a row.
  struct Poll {
    SiteId site = 0;
    unsigned thread = 0;
    ArrayPtr array;
    u64 offset = 0;
    u64 count = 0;
  };
  Poll poll;
  // A poll of an mbarrier that still lacks bytes, or has had too many.
  Poll unbalanced;
  i64 awaited_bytes = 0;

  // By 16 bytes of shared memory: the latest ordinary store since any thread's proxy fence.
  std::unordered_map<u64, std::pair<SiteId, unsigned>> unfenced_stores;

  // The threads that each suspect has counted.
  std::map<const Suspect*, exec::ThreadSet> counted;
};

// A launch's dealings with one allocation.
struct Visit {
  RegionPtr region;
  std::shared_ptr<Use> use;
  // Copies and fills that nothing orders with the launch.
  std::vector<std::shared_ptr<Use>> rivals;
  // For a LaunchRecord: its place among the launch's visits, whether the launch comes after every
  // other use, and UnsetMap::version() at first.
  std::size_t number = 0;
  bool follows_all = false;
  u64 unset_version = 0;
};

// An access, narrowed to threads that all stay within one region.
struct RegionAccess {
  const exec::Access& access;
  SiteId site;
  const Site& facts;
  Region& region;
  // Null for shared memory.
  Visit* visit;
  Footprint footprint;
  // Set for the shared memory of another block.
  BlockState* owner = nullptr;
};

// What the parts of a launch's checker share.
class LaunchState {
 public:
  LaunchState(DeviceState& state, OperationPtr operation, const exec::Kernel& kernel,
              const exec::LaunchConfig& config);

  // Makes the context's block the running one.
  void enter(const exec::View& context) {
    if (context.block != entered_ || device.timeline.running_serial() != block->order.serial())
      switch_to(context);
  }
  void start_block(const exec::View& context);
  // The same without the timeline, and so without the lock.
  BlockState& state_of(const exec::Block& any) { return &any == entered_ ? *block : blocks_[&any]; }
  const BlockState* find_block(u64 index) const;

  SiteId site(const exec::View& context, const lower::Instruction& instruction,
              AccessKind kind = AccessKind::Read, u32 size = 0) {
    KernelNotes::KnownSite& known = notes_.sites[instruction.id][static_cast<std::size_t>(kind)];
    const lower::Location& location = context.location(instruction);
    if (known.location != &location || known.size != size) [[unlikely]] {
      known = {&location, intern_site(instruction, location, kind, size), size};
    }
    return known.id;
  }
  SiteId latest_site(const lower::Instruction& instruction, AccessKind kind) const {
    return notes_.sites[instruction.id][static_cast<std::size_t>(kind)].id;
  }
  const KernelRoles& roles() const { return notes_.roles; }
  const lower::DataFlow& flow_of(const lower::Function& function) {
    return flows_.try_emplace(&function, function).first->second;
  }
  Actor actor(SiteId site, unsigned thread) const { return {launch, site, block->index, thread}; }
  // Null for irregular addresses. It may restate them as a base and the shape's offsets.
  const Shape* shape_of(exec::Addresses& addresses, bool is_whole_block) {
    const exec::Pattern* pattern = addresses.pattern;
    if (pattern == nullptr && !addresses.is_uniform())
      return is_whole_block ? find_strided_shape(addresses) : nullptr;
    const KnownShape*& recent = recent_shapes_[slot_of(pattern)];
    if (recent == nullptr || recent->first != pattern) recent = &look_up_shape(pattern);
    return recent->second;
  }
  // Null if no live allocation holds the address.
  Visit* visit(u64 address) {
    for (Visit* recent : recent_visits_) {
      if (recent != nullptr && recent->region->holds(address, 1) && !recent->region->array->freed) {
        return recent;
      }
    }
    return look_up_visit(address);
  }

  const std::unordered_map<const Region*, Visit>& visits() const { return visits_; }

  // Counts the running block's thread towards a suspect. Returns it if it is new, to be filled in.
  Suspect* suspect(Cause cause, SiteId site, unsigned thread, const ArrayPtr& array = nullptr,
                   SiteId other_site = 0);
  // The one that the last call counted towards, new or not; null if there was no room.
  Suspect* latest_suspect() const { return latest_suspect_; }
  // The running block's threads have fallen out of step.
  void note_divergence();

  DeviceState& device;
  const OperationPtr launch;
  // The kernel before a programmatic dependent launch, which may still be running.
  const OperationPtr primary;
  const unsigned threads;
  const exec::ThreadSet whole_block;
  const bool in_clusters;
  // The kernel has wgmma or bulk copies.
  const bool has_async_proxy;
  // Triton's, which alone fix the size of their blocks.
  const bool is_tiled;
  // There, the loads by which several threads fetch the same element.
  std::set<SiteId> repeated_loads;
  BlockState* block = nullptr;
  Tick turn_start = 0;
  u64 started_blocks = 0;
  // In the order in which they were found.
  std::deque<Suspect> suspects;
  // It has used atomics or fences that the host may be polling.
  bool signals_host = false;
  // Other launches may acquire from it.
  bool releases_globally = false;
  // Threads have arrived at a barrier without waiting there.
  bool splits_barriers = false;
  bool has_barriers = false;
  // The signal_key of each word that a loop has waited for, in a kernel that uses volatile.
  std::unordered_set<Signals::Key> polled_words;
  bool has_stored_nan = false;
  // Operations, and the stores that their results never come to.
  std::set<std::pair<const lower::Instruction*, const lower::Instruction*>> unconnected_nans;

 private:
  using SuspectKey = std::tuple<Cause, SiteId, SiteId, const Array*>;
  using KnownShape = std::pair<const exec::Pattern* const, const Shape*>;

  static constexpr unsigned kRecentShapeBits = 6;

  static std::size_t slot_of(const exec::Pattern* pattern) {
    constexpr u64 kGoldenRatio = 0x9e37'79b9'7f4a'7c15;
    return reinterpret_cast<std::uintptr_t>(pattern) * kGoldenRatio >> (64 - kRecentShapeBits);
  }
  const KnownShape& look_up_shape(const exec::Pattern* pattern);
  const Shape* find_strided_shape(exec::Addresses& addresses);
  SiteId intern_site(const lower::Instruction& instruction, const lower::Location& location,
                     AccessKind kind, u32 size);
  void switch_to(const exec::View& context);
  Visit* look_up_visit(u64 address);
  Visit begin_visit(RegionPtr region);

  KernelNotes& notes_;
  const std::vector<ArrayPtr> shared_;
  const exec::Block* entered_ = nullptr;
  std::unordered_map<const exec::Block*, BlockState> blocks_;
  // The null pattern is that of a uniform address.
  std::unordered_map<const exec::Pattern*, const Shape*> shapes_;
  // By the length of their rows, and their steps along and between those.
  std::map<std::array<u64, 3>, const Shape*> strided_shapes_;
  std::array<const KnownShape*, 1 << kRecentShapeBits> recent_shapes_{};
  std::unordered_map<const Region*, Visit> visits_;
  std::array<Visit*, 4> recent_visits_{};
  u64 lookups_ = 0;
  std::map<const lower::Function*, lower::DataFlow> flows_;
  std::map<SuspectKey, Suspect*> suspects_by_key_;
  Suspect* latest_suspect_ = nullptr;
};

}  // namespace warplab::check
