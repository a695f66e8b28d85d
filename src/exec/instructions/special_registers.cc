// %tid, %clock and the other registers that say where and when a thread runs.
#include "exec/instructions/special_registers.h"

#include "exec/context.h"
#include "exec/instructions/table.h"

namespace warplab::exec {
namespace {

// These depend on the block's shape alone, as the op's cache does.
const Op* per_thread(const Op* op, Context& context) {
  OpCache& cache = context.cache(op);
  if (std::exchange(cache.guesses, 1) == 0) {
    cache.result = context.workspace.tabulate(32, [&](unsigned thread) {
      return thread_register(op->instruction->special, context.config.block, thread);
    });
  }
  context.set(op->results[0], cache.result);
  return op + 1;
}

// Every block reads it, and a light block does little else.
const Op* block_index(const Op* op, Context& context) {
  context.set(op->results[0], {context.block->index[op->mode.variant]});
  return op + 1;
}

// Without a clock, each reading is a little later than the last, so waits for a time do end.
u64 nanoseconds(Context& context) {
  constexpr u64 kNanosecondsPerReading = 32;
  context.note_progress();
  context.block->ticks += kNanosecondsPerReading;
  return context.environment.nanoseconds().value_or(context.block->ticks);
}

u64 cycles(Context& context) {
  constexpr u64 kNanosecondsPerMillisecond = 1'000'000;
  const u64 now = nanoseconds(context);
  const u64 khz = context.config.machine.clock_khz;
  return now / kNanosecondsPerMillisecond * khz +
         now % kNanosecondsPerMillisecond * khz / kNanosecondsPerMillisecond;
}

// Cooperative groups keep their scratch space in the driver's part of shared memory.
constexpr u64 kReservedScratch = 64;

u64 block_register(ptx::Special special, Context& context) {
  const auto [name, index] = special;
  const LaunchConfig& config = context.config;
  const Block& block = *context.block;
  const Dim3 cluster = config.cluster.value_or(Dim3{});
  const u64 shared = context.kernel.program().shared.static_bytes + config.dynamic_shared_bytes;
  using enum ptx::Special::Name;
  // clang-format off
  switch (name) {
    case Ntid: return config.block[index];
    case Nctaid: return config.grid[index];
    case Gridid: return config.grid_id;
    case Nwarpid: return 64;
    case Smid: return block.linear_index % config.machine.multiprocessors;
    case Nsmid: return config.machine.multiprocessors;
    case Clusterid: return block.cluster.index[index];
    case Nclusterid: return config.grid[index] / cluster[index];
    case ClusterCtaid: return cluster.position(block.cluster_rank)[index];
    case ClusterNctaid: return cluster[index];
    case ClusterCtarank: return block.cluster_rank;
    case ClusterNctarank: return cluster.volume();
    case IsExplicitCluster: return config.cluster ? 1 : 0;
    case Clock: case Clock64: return cycles(context);
    case ClockHi: return cycles(context) >> 32;
    case Globaltimer: case GlobaltimerLo: return nanoseconds(context);
    case GlobaltimerHi: return nanoseconds(context) >> 32;
    case DynamicSmemSize: return config.dynamic_shared_bytes;
    case TotalSmemSize: return shared;
    case AggrSmemSize: return shared + config.machine.reserved_shared_bytes;
    case ReservedSmemOffsetBegin: case ReservedSmemOffset0: case CurrentGraphExec: return 0;
    case ReservedSmemOffset1: return kReservedScratch;
    case ReservedSmemOffsetEnd: case ReservedSmemOffsetCap: return lower::kReservedSharedBytes;
    case Envreg: return config.environment_registers[index];
    // These have handlers of their own.
    case Ctaid: case Tid: case Laneid: case Warpid:
    case LanemaskEq: case LanemaskLt: case LanemaskLe: case LanemaskGt: case LanemaskGe: break;
  }
  // clang-format on
  std::unreachable();
}

const Op* per_block(const Op* op, Context& context) {
  context.set(op->results[0], {block_register(op->instruction->special, context)});
  return op + 1;
}

bool bind_special_register(Binder& binder) {
  const ptx::Special special = binder.instruction.special;
  binder.op.mode.variant = special.index;
  if (special.source() == ptx::Special::Source::Thread) return binder.use(per_thread);
  return binder.use(special.name == ptx::Special::Name::Ctaid ? block_index : per_block);
}

}  // namespace

u32 thread_register(ptx::Special special, Dim3 block, unsigned thread) {
  const LaneMask own = kLaneBit[thread % kWarpSize];
  using enum ptx::Special::Name;
  // clang-format off
  switch (special.name) {
    case Tid: return block.position(thread)[special.index];
    case Laneid: return thread % kWarpSize;
    case Warpid: return thread / kWarpSize;
    case LanemaskEq: return own;
    case LanemaskLt: return own - 1;
    case LanemaskLe: return own | (own - 1);
    case LanemaskGe: return ~(own - 1);
    default: return ~(own | (own - 1));
  }
  // clang-format on
}

constinit const InstructionRows kSpecialRegisterInstructions{
    {Opcode::Special, bind_special_register}};

}  // namespace warplab::exec
