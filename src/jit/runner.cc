#include "jit/runner.h"

#include <algorithm>

#include "exec/waiting/synchronize.h"
#include "jit/describe.h"

namespace warplab::jit {

using exec::Op;
using exec::ThreadSet;
using exec::Value;

Runner::Runner(exec::Context& context, const Outline& outline, std::shared_ptr<const Code> code)
    : context_(context),
      outline_(outline),
      notes_(notes_for(std::move(code))),
      product_(notes_.code->product),
      entry_(notes_.code->entry),
      ops_(context.kernel.ops().data()),
      warps_(divide_up(context.workspace.threads(), exec::kWarpSize)) {
  waiting = notes_.waiting.data();
  windows = notes_.windows.data();
  trails = notes_.trails.data();
  parameters = context.config.parameters.data();
  fuel = &context.fuel();
  grid_size = {context.config.grid.x, context.config.grid.y, context.config.grid.z};
  blocks = context.config.grid.volume();
  interpret = exec::for_this_cpu<answer<&Runner::run_segment>>();
  leave = answer<&Runner::leave_before>;
  report = exec::for_this_cpu<answer<&Runner::report_accesses>>();
  note_divergence = exec::for_this_cpu<answer<&Runner::report_divergence>>();
}

Runner::Notes& Runner::notes_for(std::shared_ptr<const Code> code) {
  std::shared_ptr<void>& kept = context_.workspace.backend_notes;
  if (!kept || static_cast<Notes*>(kept.get())->code != code) {
    kept = std::make_shared<Notes>(
        Notes{code, std::vector<const exec::Pattern*>(code->product.tables.size()),
              std::vector<WarpMasks>(outline_.nodes.size()),
              std::vector<KnownWindow>(code->product.windows),
              std::vector<u64>(context_.kernel.ops().size())});
  }
  return *static_cast<Notes*>(kept.get());
}

void Runner::forget_windows() {
  std::ranges::fill(notes_.windows, KnownWindow{});
  const exec::Window shared = context_.likely_window(ops_, exec::Space::Shared);
  windows[kSharedWindowIndex] = {shared.address, shared.size, shared.bytes};
  window_epoch_ = context_.window_epoch();
}

void Runner::attach() {
  exec::Block& block = *context_.block;
  block.registers.reserve(outline_.slots);
  block.local.reserve(outline_.local_bytes);
  context_.group->values.resize(outline_.slots);
  context_.enter(*context_.group);
  values = context_.group->values.data();
  registers = block.registers.from(0).first;
  local = block.local.at(0, 0);
  activation_ = context_.group->calls.empty() ? 0 : ~u32{0};
  if (std::exchange(attached_, &block) != &block || window_epoch_ != context_.window_epoch())
    forget_windows();
}

WARPLAB_INLINE bool Runner::run_code(u32 node) {
  const Dim3 index = context_.block->index;
  block_index = {index.x, index.y, index.z};
  const i32 fuel_before = *fuel;
  const bool ended = entry_(this, node);
  runs_ += 1 + fuel_before - *fuel;
  context_.made_progress |= std::exchange(made_progress, 0) != 0;
  return ended;
}

const Op* Runner::start(bool follows_one) {
  if (!follows_one || attached_ == nullptr) attach();
  return run_code(kFromTheStart) ? nullptr : left_at_;
}

std::optional<const Op*> Runner::take_over(const Op* op) {
  constexpr unsigned kTriesAfterMisfit = 16;
  exec::Block& block = *context_.block;
  exec::Group& group = *context_.group;
  if (!block.groups.none_queued() || block.rendezvous.barriers_in_use != 0 || group.spinning ||
      group.frame != outline_.activations[0].frame || !group.calls.empty()) {
    return std::nullopt;
  }
  if (tries_to_skip_ != 0 && tries_to_skip_-- != 0) return std::nullopt;
  const u32 node = outline_.activations[0].nodes[op->starts->id];
  // The code has no way in where it never gets to itself.
  if (!std::ranges::binary_search(product_.entries, node)) return std::nullopt;
  if (!adopt(product_.holdings[node])) {
    tries_to_skip_ = kTriesAfterMisfit;
    return std::nullopt;
  }
  attach();
  for (unsigned warp = 0; warp < warps_; ++warp)
    running.of[warp] = live.of[warp] = group.threads.lanes(warp);
  if (!run_code(node)) {
    ++misses_;
    return left_at_;
  }
  exec::retire(context_, ThreadSet(block.live));
  block.groups.retire(group);
  return nullptr;
}

bool Runner::keeps_missing() {
  constexpr u64 kEnoughRuns = 512;
  if (runs_ < kEnoughRuns) return false;
  return std::exchange(misses_, 0) * 2 > std::exchange(runs_, 0);
}

ThreadSet Runner::threads_of(const WarpMasks& masks) const {
  ThreadSet threads;
  threads.assign(masks.of, warps_);
  return threads;
}

void Runner::enter(const SegmentNote& segment, const WarpMasks& threads) {
  exec::Block& block = *context_.block;
  exec::Group& group = *context_.group;
  const u32 activation = outline_.nodes[segment.node].activation;
  if (std::exchange(activation_, activation) != activation) {
    group.frame = outline_.activations[activation].frame;
    group.calls = outline_.activations[activation].calls;
    context_.enter(group);
  }
  group.threads.assign(threads.of, warps_);
  // Only in a cluster can others have been waiting for the threads that have exited.
  if (block.cluster.blocks.size() == 1) return block.live.assign(live.of, warps_);
  ThreadSet exited = block.live;
  exited -= threads_of(live);
  if (!exited.empty()) exec::retire(context_, exited);
}

const exec::Pattern* Runner::pattern_of(i32 table) {
  if (table < 0) return table == Holding::kVarying ? Value::varying().pattern : nullptr;
  const exec::Pattern*& pattern = notes_.patterns[table];
  if (pattern == nullptr)
    pattern = context_.workspace.patterns.intern(product_.tables[table], 64).pattern;
  return pattern;
}

void Runner::reveal(std::span<const Holding> holdings, exec::Group& group) {
  for (const Holding& holding : holdings) {
    Value& value = group.values[holding.slot];
    value.pattern = pattern_of(holding.table);
    if (holding.is_stale) value.base = holding.known_ones;
  }
}

bool Runner::adopt(std::span<const Holding> holdings) {
  const exec::RegisterFile& file = context_.block->registers;
  const ThreadSet& threads = context_.threads();
  for (const auto& [slot, width, table, known_zeros, known_ones, is_stale] : holdings) {
    Value& value = context_.group->values[slot];
    const exec::Pattern* pattern = pattern_of(table);
    if (table == Holding::kVarying) {
      if (!value.is_varying()) file.spell_out(slot, width, value, threads);
      value = Value::varying();
      continue;
    }
    if (value.pattern != pattern) {
      const unsigned first = threads.first();
      const Value fitted{
          file.read(slot, width, value, first) - (pattern ? pattern->offsets[first] : 0), pattern};
      const auto agrees = [&](unsigned thread) {
        return file.read(slot, width, fitted, thread) == file.read(slot, width, value, thread);
      };
      if (!threads.all_of(agrees)) return false;
      value = fitted;
    }
    if (((value.base & known_zeros) | (~value.base & known_ones)) != 0) return false;
  }
  return true;
}

bool Runner::would_wait(const Op& op) const {
  if (op.instruction == nullptr || !op.instruction->has(ptx::kSuspends)) return false;
  if (is_collective(*op.instruction)) return !exec::has_all_members(&op, context_);
  return context_.threads() != context_.block->live || !context_.value(op.sources[0]).is_uniform();
}

void Runner::learn_window(const AccessNote& access, const Op* op) {
  if (access.window == kSharedWindowIndex) return;
  const u64 address = context_.addresses(op->sources[0])[context_.threads().first()];
  exec::Window found = context_.window(op, op->space, address);
  if (window_epoch_ != context_.window_epoch()) forget_windows();
  // Stores share windows with loads, and must not reach the parameters.
  if (found.space == exec::Space::Parameter && op->space != exec::Space::Parameter) found = {};
  const u64 skipped = (address - found.address) / (kLargestWindow / 2) * (kLargestWindow / 2);
  const u64 start =
      found.size > kLargestWindow ? skipped - std::min(skipped, kLargestWindow / 4) : 0;
  windows[access.window] = {found.address + start, std::min(found.size - start, kLargestWindow),
                            found.bytes + start, found.space == exec::Space::Global};
}

bool Runner::run_ops(const SegmentNote& segment) {
  auto access = segment.accesses.begin();
  for (const Op* op = ops_ + segment.first_op; op != ops_ + segment.end_op; ++op) {
    if (access != segment.accesses.end() && access->op == op->id) learn_window(*access++, op);
    // It would make later blocks start with this one's values.
    if (op->instruction != nullptr && op->instruction->is(lower::Opcode::PrologueEnd)) continue;
    if (op->run(op, context_) == nullptr) return false;
  }
  if (window_epoch_ != context_.window_epoch()) forget_windows();
  return true;
}

// The code has stopped inside a warp, and a handler may write to all of a warp's lanes.
bool Runner::run_rest_of(const SegmentNote& segment) {
  const exec::RegisterFile& file = context_.block->registers;
  const unsigned warp = context_.threads().first() / exec::kWarpSize;
  ThreadSet done;
  done.add(warp, running.of[warp] & ~rest.of[warp]);
  std::vector<u64> kept;
  const auto for_each_done = [&](auto visit) {
    for (const Holding& output : segment.outputs) {
      if (output.table == Holding::kVarying)
        done.for_each([&](unsigned thread) { visit(output, thread); });
    }
  };
  for_each_done([&](const Holding& output, unsigned thread) {
    kept.push_back(file.read(output.slot, output.width, Value::varying(), thread));
  });
  if (!run_ops(segment)) return false;
  auto bits = kept.begin();
  for_each_done([&](const Holding& output, unsigned thread) {
    file.write(output.slot, output.width, thread, *bits++);
  });
  return true;
}

bool Runner::run_segment(const SegmentNote& segment) {
  enter(segment, segment.is_interpreted ? running : rest);
  reveal(segment.inputs, *context_.group);
  if (would_wait(ops_[segment.first_op])) {
    hand_back(segment, segment.first_op);
    return false;
  }
  const bool is_whole = segment.is_interpreted || rest.of == running.of;
  misses_ += segment.is_interpreted ? 0 : 1;
  context_.reported_until = segment.is_interpreted ? 0 : reported_until;
  const bool has_run = is_whole ? run_ops(segment) : run_rest_of(segment);
  context_.reported_until = 0;
  if (!has_run) {
    std::ranges::fill(notes_.waiting, WarpMasks{});
    left_at_ = nullptr;
    return false;
  }
  if (adopt(segment.outputs) && !context_.group->spinning) return true;
  context_.group->threads.assign(running.of, warps_);
  hand_back(segment, segment.end_op);
  return false;
}

bool Runner::leave_before(const SegmentNote& segment) {
  enter(segment, running);
  hand_back(segment, segment.first_op);
  return false;
}

void Runner::hand_back(const SegmentNote& segment, u32 op) {
  exec::Group& group = *context_.group;
  exec::Groups& groups = context_.block->groups;
  reveal(segment.others, group);
  for (u32 node = 0; node < outline_.nodes.size(); ++node) {
    const ThreadSet threads = threads_of(waiting[node]);
    if (threads.empty()) continue;
    waiting[node] = {};
    const Outline::Activation& activation = outline_.activations[outline_.nodes[node].activation];
    exec::Group& waiter = groups.split(group, threads);
    waiter.pc = outline_.nodes[node].first;
    waiter.frame = activation.frame;
    waiter.calls = activation.calls;
    waiter.spinning = false;
    reveal(product_.holdings[node], waiter);
    waiter.values.resize(activation.end_slot());
    groups.make_runnable(waiter);
  }
  group.values.resize(outline_.activations[activation_].end_slot());
  context_.enter(group);
  left_at_ = ops_ + op;
}

bool Runner::report_accesses(const SegmentNote& segment) {
  if (context_.observer == nullptr) return true;
  enter(segment, running);
  const u64* base = addresses.data();
  for (const AccessNote& access : segment.accesses) {
    if (!access.observed) continue;
    const Op* op = ops_ + access.op;
    const Value held{*base++ - op->sources[0].displacement(), pattern_of(access.table)};
    exec::Addresses named = exec::Addresses::of(op->sources[0], held);
    exec::Space space = op->space;
    if (space == exec::Space::Generic) {
      // They are all in one window.
      const u64 first = named[context_.threads().first()];
      const exec::Place place = exec::locate(space, first);
      named.base -= first - place.address;
      space = place.space;
    }
    const auto kind = access.is_store ? exec::AccessKind::Write : exec::AccessKind::Read;
    reported_until = access.op;
    if (!context_.observer->on_compiled_access(
            context_, {*op->instruction, kind, space, access.bytes, context_.threads(), named}))
      return false;
  }
  reported_until = segment.end_op;
  return true;
}

bool Runner::report_divergence(const SegmentNote& segment) {
  enter(segment, running);
  context_.note_divergence(ops_ + segment.first_op, threads_of(rest));
  return true;
}

}  // namespace warplab::jit
