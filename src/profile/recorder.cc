#include "profile/recorder.h"

#include "exec/context.h"
#include "profile/zero_operands.h"

namespace warplab::profile {
namespace {

// Not every x86-64 has an instruction that counts bits.
WARPLAB_INLINE void count_entry(BasicBlockCounts& counts, const exec::ThreadSet& threads) {
  counts.warps += std::popcount(threads.warp_mask());
  counts.threads += threads.count();
}

bool takes_part_in_signals(const MachineInstruction& machine) {
  return machine.signals || machine.polling != Polling::None;
}

}  // namespace

Recorder::Recorder(const MachineCode& code, Instruments& instruments, const Placement& placement,
                   const Sample& sample)
    : code_(code),
      instruments_(instruments),
      sample_(sample),
      sites_(code.instructions.size()),
      count_entry_(exec::for_this_cpu<count_entry>()),
      card_(code, instruments.memory, placement) {
  recording_.basic_blocks.resize(code.blocks.size());
  recording_.zeros.resize(code.instructions.size());
}

bool Recorder::can_use_assistant() const {
  const auto reads_clock = [](const MachineBlock& block) { return !block.clock_readings.empty(); };
  return std::ranges::none_of(code_.blocks, reads_clock) &&
         std::ranges::none_of(code_.instructions, takes_part_in_signals);
}

template <class Event>
WARPLAB_INLINE void Recorder::tell(const Event& event) {
  is_assisted_ ? queue_.push(event) : card_.on(event);
}

WARPLAB_INLINE void Recorder::enter(const exec::View& context) {
  if (context.block == running_block_) [[likely]]
    return;
  running_block_ = context.block;
  is_sampled_ = sample_.includes(context.block->linear_index);
  tell(CardModel::Switch{context.block});
}

void Recorder::on_block_start(const exec::View& context) {
  enter(context);
  is_sampled_ = sample_.includes(context.block->linear_index);
  if (is_sampled_) tell(CardModel::BlockStart{});
}

void Recorder::on_block_end(const exec::View& context) {
  record_box(context);
  enter(context);
  if (is_sampled_) tell(CardModel::BlockEnd{});
}

void Recorder::on_probe(exec::Context& context, const exec::Op& probe) {
  if (!probe.results.empty()) {
    enter(context);
    return context.set(probe.results[0], {.base = is_sampled_ ? 1U : 0U});
  }
  // A prime, so that it falls in step with no loop.
  constexpr u64 kSpacing = 13;
  ZeroSample& sample = recording_.zeros[probe.instruction->id + 1];
  if (sample.visits++ % kSpacing != 0) return;
  ++sample.warps;
  sample.with_zero += finds_zero(context, probe) ? 1 : 0;
}

void Recorder::on_basic_block(const exec::View& context, const BasicBlock& block) {
  if (box_.count != 0) [[unlikely]]
    record_box(context);
  if (!is_assisted_) is_assisted_ = queue_.is_served();
  enter(context);
  BasicBlockCounts& counts = recording_.basic_blocks[block.id];
  running_counts_ = &counts;
  if (!is_sampled_) return;
  const exec::ThreadSet& threads = context.threads();
  if (counts.warps == 0) counts.caller = &context.location(block.terminator());
  count_entry_(counts, threads);
  tell(CardModel::Entry{block.id, threads.warp_mask()});
}

void Recorder::on_divergence(const exec::View& /*context*/, const Instruction& branch, u32 warps) {
  if (code_.instructions[branch.id].branches)
    running_counts_->divergent_branches += std::popcount(warps);
}

void Recorder::on_barrier_release(const exec::View& context, unsigned /*id*/,
                                  const exec::ThreadSet& arrived,
                                  const exec::ThreadSet& /*released*/) {
  enter(context);
  tell(CardModel::Barrier{arrived.warp_mask()});
}

AccessSite& Recorder::site_of(const exec::View& context, const exec::Access& access) {
  const std::size_t space = access.space == Space::Shared  ? 0
                            : access.space == Space::Local ? 1
                                                           : 2;
  AccessSite*& site = sites_[access.instruction.id][space];
  if (site == nullptr) [[unlikely]] {
    site = &recording_.sites.emplace_back(AccessSite{&access.instruction, access.space, access.kind,
                                                     &context.location(access.instruction)});
    site->first_address = access.addresses[access.threads.first()];
  }
  return *site;
}

void Recorder::on_access(const exec::View& context, const exec::Access& access) {
  if (!code_.instructions[access.instruction.id].moves_boxes) [[likely]]
    return record(context, access);
  if (access.space != Space::Global) return;
  if (box_.count == gpu::kWarpSize || box_.instruction != &access.instruction) record_box(context);
  box_.instruction = &access.instruction;
  box_.kind = access.kind;
  box_.addresses[box_.count++] = access.addresses[access.threads.first()];
}

// The copy engine asks for whole lines, as a warp does whose lanes take 16 bytes each.
void Recorder::record_box(const exec::View& context) {
  constexpr u32 kPieceBytes = 16;
  if (box_.count == 0) return;
  const auto lanes = exec::ThreadSet::first_threads(std::exchange(box_.count, 0));
  record(context, {*box_.instruction,
                   box_.kind,
                   Space::Global,
                   kPieceBytes,
                   lanes,
                   {0, box_.addresses.data()}});
}

void Recorder::record(const exec::View& context, const exec::Access& access) {
  const MachineInstruction& machine = code_.instructions[access.instruction.id];
  if (machine.vanishes || access.space == Space::Parameter) return;
  if (access.space == Space::Constant && access.addresses.is_uniform()) return;
  // Surfaces are not modelled.
  if (access.space == Space::Texture && !access.instruction.is(ptx::Opcode::Tex, ptx::Opcode::Tld4))
    return;
  const MachineAccess made{access, machine};
  const Footprint& footprint = instruments_.footprints.of(made);
  AccessSite& site = site_of(context, access);
  site.counts.add(footprint.counts);
  if (footprint.worst_excess > site.worst_excess) [[unlikely]] {
    site.worst_excess = footprint.worst_excess;
    site.worst = made.sample(footprint.worst_warp);
  }

  enter(context);
  if (footprint.longest_cycles > 1) {
    const u64 replays = u64{footprint.longest_cycles - 1} * gpu::kWavefrontCycles;
    tell(CardModel::Delay{replays});
    site.replay_cycles += replays * footprint.warps;
  }
  if (!footprint.lines.empty()) reach_caches(made, footprint, site);
  if (machine.retries) [[unlikely]] {
    access.threads.for_each([&](unsigned thread) {
      site.has_one_address &= access.addresses[thread] == site.first_address;
    });
  }
  if (takes_part_in_signals(machine)) card_.follow_signals(made, site);
}

void Recorder::reach_caches(const MachineAccess& made, const Footprint& footprint,
                            AccessSite& site) {
  const exec::Access& access = made.access;
  const Trail::Move move = site.trail.follow(access, running_block_->linear_index);
  if (access.kind == AccessKind::Write) {
    const bool again =
        stores_.follow(access, running_block_->linear_index).stands_still() || move.stands_still();
    // A volatile store is meant to be seen each time.
    if (again && !made.machine.bypasses_l1) site.rewritten_sectors += footprint.counts.cost;
  }
  const bool atomic = access.kind == AccessKind::Atomic;
  tell(CardModel::Request{
      .lines = footprint.lines,
      .origin_line = made.origin_line(),
      .later_origin_line = (access.addresses.base + Forecast::kSteps * move.step) / gpu::kLineBytes,
      .site = &site,
      .machine = &made.machine,
      .requests = static_cast<u32>(footprint.counts.lines),
      .sectors = static_cast<u32>(atomic ? footprint.counts.queued_cost : footprint.counts.cost),
      .kind = access.kind,
      .is_local = access.space == Space::Local,
      .is_steady = move.is_steady && access.space == Space::Global,
      .loops = move.loops,
      .is_awaited = !made.machine.hoisted && !(atomic && access.instruction.results_unused)});
}

}  // namespace warplab::profile
