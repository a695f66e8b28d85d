// %tid, %clock and the other registers that say where and when a thread runs.
#include "exec/instructions/special_registers.h"

#include "exec/context.h"
#include "exec/instructions/table.h"

namespace warplab::exec {
namespace {

// `index` is an axis, or the number that ends the name of an %envreg.
using BlockReader = u64 (*)(Context&, unsigned index);

template <BlockReader kRead>
const Op* per_block(const Op* op, Context& context) {
  context.set(op->results[0], {kRead(context, op->mode.variant)});
  return op + 1;
}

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

Dim3 cluster_shape(const Context& context) { return context.config.cluster.value_or(Dim3{}); }

u64 block_size(Context& context, unsigned axis) { return context.config.block[axis]; }
u64 block_index(Context& context, unsigned axis) { return context.block->index[axis]; }
u64 grid_size(Context& context, unsigned axis) { return context.config.grid[axis]; }
u64 grid_id(Context& context, unsigned /*index*/) { return context.config.grid_id; }
u64 cluster_index(Context& context, unsigned axis) { return context.block->cluster.index[axis]; }
u64 cluster_size(Context& context, unsigned axis) { return cluster_shape(context)[axis]; }
u64 cluster_rank(Context& context, unsigned /*index*/) { return context.block->cluster_rank; }
u64 cluster_blocks(Context& context, unsigned /*index*/) { return cluster_shape(context).volume(); }
u64 has_clusters(Context& context, unsigned /*index*/) { return context.config.cluster ? 1 : 0; }
u64 cluster_count(Context& context, unsigned axis) {
  return context.config.grid[axis] / cluster_shape(context)[axis];
}
u64 index_in_cluster(Context& context, unsigned axis) {
  return cluster_shape(context).position(context.block->cluster_rank)[axis];
}

u64 sm_count(Context& context, unsigned /*index*/) {
  return context.config.machine.multiprocessors;
}
u64 sm_index(Context& context, unsigned index) {
  return context.block->linear_index % sm_count(context, index);
}
u64 environment_register(Context& context, unsigned index) {
  return context.config.environment_registers[index];
}

u64 dynamic_shared(Context& context, unsigned /*index*/) {
  return context.config.dynamic_shared_bytes;
}
u64 total_shared(Context& context, unsigned /*index*/) {
  return context.kernel.program().shared.static_bytes + context.config.dynamic_shared_bytes;
}
u64 all_shared(Context& context, unsigned index) {
  return total_shared(context, index) + context.config.machine.reserved_shared_bytes;
}

template <u64 kValue>
u64 constant(Context& /*context*/, unsigned /*index*/) {
  return kValue;
}

// Without a clock, each reading is a little later than the last, so waits for a time do end.
u64 nanoseconds(Context& context, unsigned /*index*/) {
  constexpr u64 kNanosecondsPerReading = 32;
  context.note_progress();
  context.block->ticks += kNanosecondsPerReading;
  return context.environment.nanoseconds().value_or(context.block->ticks);
}
u64 cycles(Context& context, unsigned index) {
  constexpr u64 kNanosecondsPerMillisecond = 1'000'000;
  const u64 now = nanoseconds(context, index);
  const u64 khz = context.config.machine.clock_khz;
  return now / kNanosecondsPerMillisecond * khz +
         now % kNanosecondsPerMillisecond * khz / kNanosecondsPerMillisecond;
}
template <BlockReader kRead>
u64 high_half(Context& context, unsigned index) {
  return kRead(context, index) >> 32;
}

// Cooperative groups keep their scratch space in the driver's part of shared memory.
constexpr u64 kReservedScratch = 64;

Handler reader_of(ptx::Special::Name name) {
  using enum ptx::Special::Name;
  // clang-format off
  switch (name) {
    case Tid: case Laneid: case Warpid: return per_thread;
    case LanemaskEq: case LanemaskLt: case LanemaskLe: case LanemaskGt: case LanemaskGe: return per_thread;
    case Ntid: return per_block<block_size>;
    case Ctaid: return per_block<block_index>;
    case Nctaid: return per_block<grid_size>;
    case Gridid: return per_block<grid_id>;
    case Nwarpid: return per_block<constant<64>>;
    case Smid: return per_block<sm_index>;
    case Nsmid: return per_block<sm_count>;
    case Clusterid: return per_block<cluster_index>;
    case Nclusterid: return per_block<cluster_count>;
    case ClusterCtaid: return per_block<index_in_cluster>;
    case ClusterNctaid: return per_block<cluster_size>;
    case ClusterCtarank: return per_block<cluster_rank>;
    case ClusterNctarank: return per_block<cluster_blocks>;
    case IsExplicitCluster: return per_block<has_clusters>;
    case Clock: case Clock64: return per_block<cycles>;
    case ClockHi: return per_block<high_half<cycles>>;
    case Globaltimer: case GlobaltimerLo: return per_block<nanoseconds>;
    case GlobaltimerHi: return per_block<high_half<nanoseconds>>;
    case DynamicSmemSize: return per_block<dynamic_shared>;
    case TotalSmemSize: return per_block<total_shared>;
    case AggrSmemSize: return per_block<all_shared>;
    case ReservedSmemOffsetBegin: case ReservedSmemOffset0: case CurrentGraphExec: return per_block<constant<0>>;
    case ReservedSmemOffset1: return per_block<constant<kReservedScratch>>;
    case ReservedSmemOffsetEnd: case ReservedSmemOffsetCap: return per_block<constant<lower::kReservedSharedBytes>>;
    case Envreg: return per_block<environment_register>;
  }
  // clang-format on
  return nullptr;
}

bool bind_special_register(Binder& binder) {
  binder.op.mode.variant = binder.instruction.special.index;
  return binder.use(reader_of(binder.instruction.special.name));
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
