#include "lower/transforms.h"

#include <algorithm>
#include <set>
#include <span>
#include <unordered_map>

namespace warplab::lower {
namespace {

using Blocks = std::vector<u32>;

// Sends branches straight past blocks that only jump on.
void skip_empty_blocks(Function& function) {
  for (BasicBlock& block : function.blocks) {
    for (u32& target : block.terminator().targets) {
      // The bound ends the walk around an empty endless loop.
      for (int hops = 0; hops < 8; ++hops) {
        const auto& instructions = function.blocks[target].instructions;
        if (instructions.size() != 1 || !instructions[0].is_jump()) break;
        target = instructions[0].targets[0];
      }
    }
  }
}

class Layout {
 public:
  explicit Layout(Function& function) : function_(function) {}

  Blocks run() {
    std::set<u32> everything;
    for (u32 block = 0; block < function_.blocks.size(); ++block) everything.insert(block);
    order_region(0, everything);
    return std::move(order_);
  }

 private:
  Blocks& targets(u32 block) { return function_.blocks[block].terminator().targets; }

  // Kosaraju's first pass: the region's blocks that `entry` reaches, in reverse postorder.
  // Visiting a branch's target before its fall-through leaves the fall-through first.
  Blocks reverse_postorder(u32 entry, const std::set<u32>& region) {
    Blocks finished;
    std::set<u32> seen{entry};
    std::vector<std::pair<u32, std::size_t>> path{{entry, 0}};
    while (!path.empty()) {
      auto& [block, visited] = path.back();
      if (visited == targets(block).size()) {
        finished.push_back(block);
        path.pop_back();
        continue;
      }
      const u32 next = targets(block)[visited++];
      if (region.contains(next) && seen.insert(next).second) path.emplace_back(next, 0);
    }
    std::ranges::reverse(finished);
    return finished;
  }

  // Orders a region as if nothing in it branched back to `entry`. Its strongly connected
  // components are the loops directly inside it, and come out in topological order.
  void order_region(u32 entry, const std::set<u32>& region) {
    const Blocks blocks = reverse_postorder(entry, region);
    std::unordered_map<u32, Blocks> predecessors;
    for (const u32 block : blocks) {
      for (const u32 target : targets(block)) {
        if (target != entry) predecessors[target].push_back(block);
      }
    }
    std::set<u32> assigned;
    for (const u32 header : blocks) {
      if (!assigned.insert(header).second) continue;
      std::set<u32> component{header};
      for (Blocks pending{header}; !pending.empty();) {
        const u32 block = pending.back();
        pending.pop_back();
        for (const u32 predecessor : predecessors[block]) {
          if (!assigned.insert(predecessor).second) continue;
          component.insert(predecessor);
          pending.push_back(predecessor);
        }
      }
      if (component.size() == 1) {
        order_.push_back(header);
      } else {
        order_loop(header, component);
      }
    }
  }

  void order_loop(u32 header, const std::set<u32>& loop) {
    const std::size_t first = order_.size();
    order_region(header, loop);
    const auto branches_back = [&](u32 block) {
      return std::ranges::count(targets(block), header);
    };
    const std::span body = std::span(order_).subspan(first);
    if (std::ranges::none_of(body.first(body.size() - 1), branches_back)) return;

    // Threads that `continue` wait for the others in one last block.
    const auto latch = static_cast<u32>(function_.blocks.size());
    for (const u32 block : body) std::ranges::replace(targets(block), header, latch);
    const u32 location = function_.blocks[body.back()].terminator().location;
    function_.blocks.emplace_back().instructions.push_back(
        {.form = Opcode::Bra, .targets = {header}, .location = location, .synthetic = true});
    order_.push_back(latch);
  }

  Function& function_;
  Blocks order_;
};

}  // namespace

void lay_out_blocks(Function& function) {
  skip_empty_blocks(function);
  const Blocks order = Layout(function).run();
  Blocks position(function.blocks.size());
  std::vector<BasicBlock> ordered;
  for (const u32 block : order) {
    position[block] = static_cast<u32>(ordered.size());
    ordered.push_back(std::move(function.blocks[block]));
  }
  for (BasicBlock& block : ordered) {
    for (u32& target : block.terminator().targets) target = position[target];
  }
  function.blocks = std::move(ordered);
}

}  // namespace warplab::lower
