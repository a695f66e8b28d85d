// mbarrier: a barrier that is 8 bytes of shared memory, and that threads poll rather than wait at.
// A cluster stays on one worker, so it needs none of the host's atomics.
#include "exec/instructions/memory_barrier.h"

#include "exec/instructions/table.h"
#include "exec/memory/transfer.h"

namespace warplab::exec {
namespace {

constexpr u32 kBarrierBytes = 8;

// The object, and also the token that an arrival returns. PTX leaves the layout open.
struct BarrierState {
  i64 pending : 21;
  i64 expected : 21;
  i64 bytes : 21;
  u64 parity : 1;
};
static_assert(sizeof(BarrierState) == kBarrierBytes);

// What one thread does to an mbarrier object.
struct BarrierUpdate {
  // Added to the arrivals that this phase waits for, to those of later phases, and to the bytes
  // that this phase waits for.
  i64 pending = 0;
  i64 expected = 0;
  i64 bytes = 0;
};

u64 apply(Context& context, std::byte* object, BarrierUpdate update) {
  const auto before = load_from<BarrierState>(object);
  BarrierState state = before;
  state.pending += update.pending;
  state.expected += update.expected;
  state.bytes += update.bytes;
  if (state.pending == 0 && state.bytes == 0) {
    state.pending = state.expected;
    state.parity ^= 1;
    ++context.block->events;
    if (const auto& copies = context.block->cluster.copies) copies->phase_completed(object);
  }
  store_to(object, state);
  return std::bit_cast<u64>(before);
}

// One thread's part of an instruction, given its second source, or 1 if there is none.
// Returns its result.
using Step = u64 (*)(Context&, std::byte* object, u64 operand);

u64 initialize(Context& /*context*/, std::byte* object, u64 count) {
  const auto threads = static_cast<i32>(count);
  store_to(object, BarrierState{threads, threads, 0, 0});
  return 0;
}

u64 leave_alone(Context& /*context*/, std::byte* /*object*/, u64 /*operand*/) { return 0; }

template <i64 kSign>
u64 count_bytes(Context& context, std::byte* object, u64 bytes) {
  return apply(context, object, {.bytes = kSign * static_cast<u32>(bytes)});
}

template <bool kDrops>
u64 arrive(Context& context, std::byte* object, u64 count) {
  const i64 arrivals = static_cast<u32>(count);
  return apply(context, object, {.pending = -arrivals, .expected = kDrops ? -arrivals : 0});
}

template <bool kDrops>
u64 expect_and_arrive(Context& context, std::byte* object, u64 bytes) {
  return apply(context, object,
               {.pending = -1, .expected = kDrops ? -1 : 0, .bytes = static_cast<u32>(bytes)});
}

u64 test_parity(Context& context, std::byte* object, u64 parity) {
  if (load_from<BarrierState>(object).parity == (parity & 1)) {
    context.group->spinning = true;
    return 0;
  }
  if (const auto& copies = context.block->cluster.copies) copies->phase_awaited(object);
  return 1;
}

u64 test_token(Context& context, std::byte* object, u64 token) {
  return test_parity(context, object, std::bit_cast<BarrierState>(token).parity);
}

const Op* run_step(const Op* op, Context& context) {
  const Step step = op->attached<Step>();
  MemoryOperand barrier(op, context, 0, op->space, AccessKind::Atomic);
  barrier.report(kBarrierBytes, context.threads());
  return context.in_each_thread(op, [&](unsigned thread) {
    std::byte* object =
        barrier.bytes(barrier.address(thread), thread, kBarrierBytes, kBarrierBytes);
    if (object == nullptr) return false;
    const u64 operand = op->sources.size() > 1 ? context.read(op->sources[1], thread) : 1;
    const u64 result = step(context, object, operand);
    if (!op->results.empty()) context.write(op->results[0], thread, result);
    return true;
  });
}

const Op* run_arrival_of_copies(const Op* op, Context& context) {
  MemoryOperand barrier(op, context, 0, op->space, AccessKind::Atomic);
  for (ThreadSet rest = context.threads(); !rest.empty();) {
    const u64 address = barrier.address(rest.first());
    const ThreadSet alike =
        rest.where([&](unsigned thread) { return barrier.address(thread) == address; });
    const std::byte* object = barrier.bytes(address, rest.first(), kBarrierBytes, kBarrierBytes);
    if (object == nullptr) return nullptr;
    CopiesInFlight::of(*context.block).attach(*context.block, alike, object);
    rest -= alike;
  }
  return run_step(op, context);
}

bool bind_step(Binder& binder, Step step, std::initializer_list<Width> results) {
  binder.op.space = binder.take_space();
  binder.take_ordering();
  binder.attach(step);
  const auto matches = [&](Operand& result, Width width) { return binder.expect(result, width); };
  return binder.take(Mod::B64) && binder.has_address(0) &&
         std::ranges::equal(binder.results(), results, matches) && binder.use(run_step);
}

template <bool kDrops>
bool bind_arrival(Binder& binder) {
  binder.take(Mod::NoComplete);
  return bind_step(binder, binder.take(Mod::ExpectTx) ? expect_and_arrive<kDrops> : arrive<kDrops>,
                   {Width::Wide});
}

const Op* run_pending_count(const Op* op, Context& context) {
  return context.compute_each(op, [&](unsigned thread) -> u64 {
    return std::bit_cast<BarrierState>(context.read(op->sources[0], thread)).pending;
  });
}

bool bind_barrier(Binder& binder) {
  if (binder.take(Mod::Init)) return bind_step(binder, initialize, {});
  if (binder.take(Mod::Inval)) return bind_step(binder, leave_alone, {});
  if (binder.take(Mod::Arrive)) return bind_arrival<false>(binder);
  if (binder.take(Mod::ArriveDrop)) return bind_arrival<true>(binder);
  if (binder.take(Mod::ExpectTx)) return bind_step(binder, count_bytes<1>, {});
  if (binder.take(Mod::CompleteTx)) return bind_step(binder, count_bytes<-1>, {});
  if (binder.take_one_of({Mod::TestWait, Mod::TryWait})) {
    return bind_step(binder, binder.take(Mod::Parity) ? test_parity : test_token,
                     {Width::Predicate});
  }
  return binder.take(Mod::PendingCount) && binder.take(Mod::B64) &&
         binder.expect({Width::Narrow}, {Width::Wide}) && binder.use(run_pending_count);
}

// It arrives at once, and the thread's copies land when that phase has been awaited. Without
// .noinc, the arrival is one that the instruction itself adds.
bool bind_arrival_of_copies(Binder& binder) {
  return bind_step(binder, binder.take(Mod::Noinc) ? arrive<false> : leave_alone, {}) &&
         binder.use(run_arrival_of_copies);
}

}  // namespace

bool complete_bytes(Context& context, MemoryOperand& barrier, u64 address, unsigned thread,
                    u32 count, CopyBatch* copy) {
  std::byte* object = barrier.reach(address, thread, kBarrierBytes, kBarrierBytes);
  if (object == nullptr) return false;
  if (copy != nullptr) {
    copy->barriers.push_back({object});
    CopiesInFlight::of(*context.block).begin(std::move(*copy));
  }
  count_bytes<-1>(context, object, count);
  return true;
}

i64 bytes_awaited(u64 barrier) { return std::bit_cast<BarrierState>(barrier).bytes; }

constinit const InstructionRows kMemoryBarrierInstructions{
    {Opcode::Cp, taking<bind_arrival_of_copies, Mod::Async, Mod::Mbarrier, Mod::Arrive>},
    {Opcode::Mbarrier, bind_barrier},
};

}  // namespace warplab::exec
