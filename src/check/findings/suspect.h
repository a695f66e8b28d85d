#pragma once

#include <deque>

#include "check/flow/probes.h"
#include "check/shadow/region.h"

namespace warplab::check {

// A thread at a line of a kernel, or a copy or fill as a whole.
struct Actor {
  OperationPtr operation;
  SiteId site = 0;
  u64 block = 0;
  unsigned thread = 0;
  // For a copy or a fill, which has no site.
  bool writes = false;
};

// Where an unset value came from. Only a variable may lack its site.
inline constexpr SiteId kNoSite = ~SiteId{0};
struct Origin {
  // Null for a shuffle from a lane that took no part.
  ArrayPtr array;
  // The first such offset that was read, or that lane.
  u64 offset = 0;
  SiteId read_at = 0;
  // Where it first became more than a copy.
  std::optional<SiteId> computed_at;
};

enum class Cause : u8 {
  // Outside any live array. `array` is the nearest, if there is one.
  StrayAccess,
  Misaligned,
  InvalidFree,
  Race,
  UnsetUse,
  NotInMask,
  LaneNeverArrives,
  DifferentBarriers,
  MasksDiffer,
  BadWidth,
  Hang,
  // Past the end of a row or of a local array.
  BadIndex,
  ExitedBlock,
  SharedAlias,
  NotANumber,
  ZeroDivisor,
  // The sums of a wgmma that has not been waited for, and a wgmma with no wgmma.fence before it.
  EarlySums,
  UnfencedProduct,
  // `other` is the store that a wgmma or a bulk copy may not see.
  UnfencedStore,
};

// Why two accesses are in no order, where it is more than a missing barrier.
enum class Hint : u8 {
  None,
  CopyInFlight,
  ProductInFlight,
  ReadOnlyCache,
  DependentLaunch,
  MissingAcquire,
  UntestedTicket,
  AfterArrival,
  RoundsOfALoop,
};

enum class Apart : u8 { Lanes, Warps, Blocks };

// A bug as the running kernel sees it: all the facts, and none of the words.
struct Suspect {
  Cause cause = Cause::Race;
  Actor actor;
  std::optional<Actor> other;
  ArrayPtr array;
  // In the array's own state space.
  u64 address = 0;
  // The mask that a lane passed, and the lanes that it named in vain.
  exec::LaneMask mask = 0;
  exec::LaneMask missing = 0;
  Origin origin;
  Purpose purpose = Purpose::Branch;
  u64 threads = 0;
  Hint hint = Hint::None;
  // The farthest that any two of its racing threads are, which a fix must reach.
  Apart apart = Apart::Lanes;
  // A bad index and the length that it misses; a shuffle's width; or the bytes that a hung
  // mbarrier still waits for.
  i64 index = 0;
  u64 length = 0;
  // What made a NaN, such as "inf - inf", and the array that it came to.
  std::string expression;
  ArrayPtr target;
  // It may only follow from threads that have fallen out of step.
  bool out_of_step = false;
};

// Those of a launch's suspects that do not merely follow from another. Races that will be one
// finding get the advice that mends them all.
std::deque<Suspect> without_follow_ons(std::deque<Suspect> suspects, const Sites& sites);

}  // namespace warplab::check
