#include "check/findings/suspect.h"

#include <map>
#include <set>
#include <utility>
#include <variant>

namespace warplab::check {
namespace {

// Races that share an array or a line become one finding, whose advice must mend them all.
void share_reach(std::deque<Suspect>& suspects, const Sites& sites) {
  std::map<std::variant<const Array*, SourceLine>, Apart> farthest;
  std::map<const Array*, Hint> hints;
  for (bool grew = true; std::exchange(grew, false);) {
    for (Suspect& race : suspects) {
      if (race.cause != Cause::Race || race.other->operation != race.actor.operation) continue;
      const std::array topics{&farthest[race.array.get()], &farthest[sites[race.actor.site].where],
                              &farthest[sites[race.other->site].where]};
      for (const Apart* apart : topics) race.apart = std::max(race.apart, *apart);
      for (Apart* apart : topics) grew |= std::exchange(*apart, race.apart) != race.apart;
      Hint& hint = hints[race.array.get()];
      if (race.hint == Hint::None) race.hint = hint;
      if (hint == Hint::None) grew |= (hint = race.hint) != Hint::None;
    }
  }
}

}  // namespace

std::deque<Suspect> without_follow_ons(std::deque<Suspect> suspects, const Sites& sites) {
  std::set<Cause> causes;
  bool is_lost = false;
  bool unset_address = false;
  for (const Suspect& suspect : suspects) {
    causes.insert(suspect.cause);
    // It is anyone's guess which array such a write was meant to fill.
    is_lost |= suspect.cause == Cause::StrayAccess && !suspect.array;
    unset_address |= suspect.cause == Cause::UnsetUse && suspect.purpose == Purpose::Address;
  }
  std::erase_if(suspects, [&](const Suspect& suspect) {
    switch (suspect.cause) {
      case Cause::Race: {
        if (causes.contains(Cause::SharedAlias) && suspect.array->storage == Storage::DynamicShared)
          return true;
        // No barrier can part the threads of one store.
        const bool one_store =
            suspect.actor.site == suspect.other->site && sites[suspect.actor.site].writes();
        return suspect.out_of_step && suspect.apart != Apart::Blocks && !one_store &&
               suspect.other->operation == suspect.actor.operation;
      }
      case Cause::UnsetUse:
        return (is_lost && !unset_address) ||
               (suspect.out_of_step && (!suspect.array || suspect.array->is_shared()));
      case Cause::NotANumber:
        return causes.size() > 1;
      default:
        return false;
    }
  });
  share_reach(suspects, sites);
  return suspects;
}

}  // namespace warplab::check
