#include "codegen/registers.h"

namespace warplab::codegen {

Slots slots_of(const jit::Description& description, llvm::ArrayRef<u32> list) {
  Slots slots(description.slots);
  for (const u32 slot : list) slots.set(slot);
  return slots;
}

Waiting::Waiting(const jit::Description& description, const std::vector<bool>& diverges)
    : at(description.nodes.size()),
      needed(at.size(), Slots(description.slots)),
      overwritten(needed) {
  bool changed = true;
  // Any of the candidates up to `last` may run next, while those after it wait.
  const auto offer = [&](std::set<u32> candidates, std::initializer_list<u32> added, u32 last) {
    candidates.insert(added);
    for (auto next = candidates.begin(); next != candidates.end() && *next <= last; ++next) {
      for (auto later = std::next(next); later != candidates.end(); ++later)
        changed |= at[*next].insert(*later).second;
    }
  };
  while (std::exchange(changed, false)) {
    for (u32 index = 0; index < at.size(); ++index) {
      const jit::Node& node = description.nodes[index];
      if (node.ending == jit::Node::Ending::Exit) offer(at[index], {}, ~u32{0});
      for (const u32 target : node.targets) offer(at[index], {target}, target);
      if (!diverges[index]) continue;
      const auto [earlier, later] = std::ranges::minmax(node.targets);
      if (!description.nodes[later].only_exits) offer(at[index], {earlier, later}, earlier);
    }
  }

  for (u32 index = 0; index < at.size(); ++index) {
    const jit::Node& node = description.nodes[index];
    Slots written(description.slots);
    for (const jit::Step& step : llvm::concat<const jit::Step>(node.steps, node.passes)) {
      for (const jit::Place& result : results_of(step)) written.set(result.slot);
    }
    // A stale constant gets its base back whenever the interpreter looks.
    Slots stale = slots_of(description, node.live_in);
    stale &= overwritten[index];
    written |= stale;
    for (const u32 place : at[index]) {
      needed[index] |= slots_of(description, description.nodes[place].live_in);
      overwritten[place] |= written;
    }
  }
}

}  // namespace warplab::codegen
