#include "lower/transforms.h"

#include <algorithm>
#include <array>
#include <limits>
#include <queue>
#include <utility>

namespace warplab::lower {
namespace {

constexpr u32 kNever = std::numeric_limits<u32>::max();

// The stretch of the layout in which a register holds a value.
struct Interval {
  u32 first = kNever;
  u32 last = 0;
  Width width = Width::Wide;
  bool crosses_blocks = false;
  u32 slot = 0;
  std::vector<u32> writing_blocks;
  // Those that read it before they write it.
  std::vector<u32> reading_blocks;

  void cover(u32 position) {
    first = std::min(first, position);
    last = std::max(last, position);
  }
};

class Allocator {
 public:
  explicit Allocator(Function& function)
      : function_(function),
        intervals_(function.register_count),
        predecessors_(function.blocks.size()),
        live_registers_(function.blocks.size()),
        visited_by_(function.blocks.size(), kNever) {}

  void run() {
    scan();
    for (u32 reg = 0; reg < intervals_.size(); ++reg) extend_backwards(reg);
    choose_slots();
    rewrite();
  }

 private:
  void scan() {
    for (const Operand& parameter : function_.parameters) {
      touch(parameter, 0).crosses_blocks = true;
    }
    u32 position = 1;
    for (u32 block = 0; block < function_.blocks.size(); ++block) {
      starts_.push_back(position++);
      for (const Instruction& instruction : function_.blocks[block].instructions) {
        for (const Operand& source : instruction.sources) {
          if (!source.is_register()) continue;
          Interval& interval = touch(source, position);
          if (!ends_with(interval.writing_blocks, block)) interval.reading_blocks.push_back(block);
        }
        for (const Operand& result : instruction.results) {
          if (!result.is_register()) continue;
          Interval& interval = touch(result, position);
          if (!ends_with(interval.writing_blocks, block)) interval.writing_blocks.push_back(block);
        }
        ++position;
      }
      for (const u32 target : function_.blocks[block].terminator().targets) {
        predecessors_[target].push_back(block);
      }
    }
    starts_.push_back(position);
  }

  static bool ends_with(const std::vector<u32>& blocks, u32 block) {
    return !blocks.empty() && blocks.back() == block;
  }

  Interval& touch(const Operand& operand, u32 position) {
    Interval& interval = intervals_[operand.reg];
    interval.width = operand.width;
    interval.cover(position);
    return interval;
  }

  // Walks from the register's readers back to its writers.
  void extend_backwards(u32 reg) {
    Interval& interval = intervals_[reg];
    std::vector<u32> pending = std::move(interval.reading_blocks);
    while (!pending.empty()) {
      const u32 block = pending.back();
      pending.pop_back();
      if (std::exchange(visited_by_[block], reg) == reg) continue;
      live_registers_[block].push_back(reg);
      interval.crosses_blocks = true;
      interval.cover(block == 0 ? 0 : starts_[block]);
      for (const u32 predecessor : predecessors_[block]) {
        interval.cover(starts_[predecessor + 1] - 1);
        if (!std::ranges::binary_search(interval.writing_blocks, predecessor)) {
          pending.push_back(predecessor);
        }
      }
    }
  }

  // A linear scan. The slot freed last is taken first, as it is the likeliest to be in cache.
  void choose_slots() {
    std::vector<Interval*> by_start;
    for (Interval& interval : intervals_) {
      if (interval.first != kNever) by_start.push_back(&interval);
    }
    std::ranges::sort(by_start, {}, [](Interval* each) { return std::pair(each->first, each); });

    const auto ends_later = [](const Interval* a, const Interval* b) { return a->last > b->last; };
    std::priority_queue<Interval*, std::vector<Interval*>, decltype(ends_later)> active(ends_later);
    std::array<std::vector<u32>, 6> free_slots;
    const auto pool = [&](const Interval& interval) -> std::vector<u32>& {
      return free_slots[static_cast<std::size_t>(interval.width) * 2 +
                        (interval.crosses_blocks ? 1 : 0)];
    };
    for (Interval* interval : by_start) {
      for (; !active.empty() && active.top()->last < interval->first; active.pop()) {
        pool(*active.top()).push_back(active.top()->slot);
      }
      std::vector<u32>& free = pool(*interval);
      if (free.empty()) free.push_back(function_.slot_count++);
      interval->slot = free.back();
      free.pop_back();
      active.push(interval);
    }
    sink_slot_ = function_.slot_count++;
  }

  void rewrite(std::vector<Operand>& operands) const {
    for (Operand& operand : operands) {
      if (operand.kind == Operand::Kind::Sink) operand.slot = sink_slot_;
      if (!operand.is_register()) continue;
      operand.slot = intervals_[operand.reg].slot;
      operand.is_temporary = !intervals_[operand.reg].crosses_blocks;
    }
  }

  void rewrite() {
    rewrite(function_.parameters);
    for (u32 index = 0; index < function_.blocks.size(); ++index) {
      BasicBlock& block = function_.blocks[index];
      for (const u32 reg : live_registers_[index]) {
        block.live_in.push_back({intervals_[reg].slot, intervals_[reg].width});
      }
      for (Instruction& instruction : block.instructions) {
        rewrite(instruction.results);
        rewrite(instruction.sources);
      }
    }
  }

  Function& function_;
  std::vector<Interval> intervals_;
  std::vector<std::vector<u32>> predecessors_;
  std::vector<std::vector<u32>> live_registers_;
  std::vector<u32> visited_by_;
  std::vector<u32> starts_;
  u32 sink_slot_ = 0;
};

}  // namespace

void assign_slots(Function& function) { Allocator(function).run(); }

}  // namespace warplab::lower
