// cp.async, bulk copies and reductions, and st.async and red.async. Addresses are checked and
// observed at once, but the bytes of a copy move only when it has been awaited.
#include "exec/instructions/async_copy.h"
#include "exec/copies_in_flight.h"
#include "exec/instructions/atomics.h"
#include "exec/instructions/memory_barrier.h"
#include "exec/instructions/table.h"
#include "exec/memory/transfer.h"
#include "support/language.h"

namespace warplab::exec {
namespace {

// cp.async. Its sources are the two addresses and the size, which is also Mode::flags. If
// Mode::variant is set, a fourth says how much is read; the rest is filled with zeros.

u32 bytes_read(const Op* op, const Context& context, unsigned thread) {
  const u32 size = op->mode.flags;
  if (op->mode.variant == 0) return size;
  const auto limit = static_cast<u32>(context.read(op->sources[3], thread));
  if (op->sources[3].width == Width::Predicate) return limit != 0 ? 0 : size;
  return std::min(limit, size);
}

void report_reads(const Op* op, const Context& context, const MemoryOperand& from) {
  for (ThreadSet rest = context.threads(); !rest.empty();) {
    const u32 size = bytes_read(op, context, rest.first());
    const ThreadSet alike =
        rest.where([&](unsigned thread) { return bytes_read(op, context, thread) == size; });
    if (size != 0) from.report(size, alike);
    rest -= alike;
  }
}

const Op* run_copy(const Op* op, Context& context) {
  const u32 size = op->mode.flags;
  MemoryOperand to(op, context, 0, Space::Shared, AccessKind::Write);
  MemoryOperand from(op, context, 1, Space::Global, AccessKind::Read);
  if (op->observed) report_reads(op, context, from);
  to.report(size, context.threads());
  CopyBatch batch{op->instruction, context.block};
  batch.pieces.reserve(context.threads().count());
  const bool done = context.threads().all_of([&](unsigned thread) {
    CopyBatch::Piece piece{.size = size,
                           .bytes_read = bytes_read(op, context, thread),
                           .thread = thread,
                           .shared_address = to.address(thread)};
    if (piece.bytes_read != 0) {
      piece.from = from.bytes(from.address(thread), thread, piece.bytes_read, size);
      if (piece.from == nullptr) return false;
    }
    piece.to = to.bytes(piece.shared_address, thread, size, size);
    if (piece.to != nullptr) batch.add(piece);
    return piece.to != nullptr;
  });
  if (!done) return nullptr;
  CopiesInFlight::of(*context.block).begin(std::move(batch));
  return op + 1;
}

// Mode::variant is the queue.

const Op* run_commit(const Op* op, Context& context) {
  CopiesInFlight::of(*context.block)
      .commit(*context.block, context.threads(), static_cast<CopyBatch::Queue>(op->mode.variant));
  return op + 1;
}

const Op* run_await(const Op* op, Context& context) {
  std::optional<u64> newest;
  if (!op->sources.empty()) newest = op->sources[0].constant.base;
  CopiesInFlight::of(*context.block)
      .await(*context.block, context.threads(), static_cast<CopyBatch::Queue>(op->mode.variant),
             newest);
  if (op->mode.variant == static_cast<u8>(CopyBatch::Queue::Bulk)) context.note_progress();
  return op + 1;
}

bool bind_copy(Binder& binder) {
  const std::size_t count = binder.sources().size() - (binder.take(Mod::CachePolicy) ? 1 : 0);
  binder.ignore({Mod::L2Hint, Mod::CachePolicy});
  if (!binder.take_one_of({Mod::Ca, Mod::Cg}) || binder.take_space() != Space::Shared ||
      binder.take_space() != Space::Global || !binder.has_address(0) || !binder.has_address(1) ||
      (count != 3 && count != 4) || !binder.sources()[2].is_constant) {
    return false;
  }
  const u64 size = binder.sources()[2].constant.base;
  binder.op.mode.flags = static_cast<u32>(size);
  binder.op.mode.variant = count == 4 ? 1 : 0;
  return (size == 4 || size == 8 || size == 16) && binder.use(run_copy);
}

// cp.async.bulk and cp.reduce.async.bulk. The sources are the two addresses and the size, then the
// barrier and the mask of blocks, if it has those.

struct Bulk {
  Deposit how;
  Space to = Space::Shared;
  Space from = Space::Global;
  bool signals = false;
  bool multicasts = false;
};

// The bytes of a bulk access. Observers see it in pieces, up to the first that faults.
std::byte* bulk_bytes(const Op* op, MemoryOperand& operand, u64 address, unsigned thread,
                      u32 size) {
  for (u32 offset = 0; op->observed && offset < size; offset += kBulkUnit) {
    if (operand.reach(address + offset, thread, kBulkUnit, kBulkUnit) == nullptr) return nullptr;
  }
  return operand.bytes(address, thread, size, kBulkUnit);
}

bool copy_bulk(const Op* op, Context& context, unsigned thread, std::optional<u32> rank) {
  const Bulk& bulk = op->attached<Bulk>();
  const auto size = static_cast<u32>(context.read(op->sources[2], thread));
  if (size == 0) return true;
  if (size % kBulkUnit != 0) {
    context.fail(op, FaultKind::IllegalInstruction,
                 tr("a bulk copy of {} bytes, which is not a multiple of 16",
                    "批量复制了 {} 字节，不是 16 的倍数", size),
                 thread);
    return false;
  }
  MemoryOperand to(op, context, 0, bulk.to, bulk.how.kind());
  MemoryOperand from(op, context, 1, bulk.from, AccessKind::Read);
  const std::byte* source = bulk_bytes(op, from, from.address(thread), thread, size);
  if (source == nullptr) return false;
  std::byte* target = bulk_bytes(op, to, in_block(to.address(thread), rank), thread, size);
  if (target == nullptr) return false;
  CopyBatch batch{op->instruction, context.block,
                  bulk.signals ? CopyBatch::Queue::None : CopyBatch::Queue::Bulk, bulk.how};
  batch.add({target, source, size, size, thread, from.address(thread)});
  if (!bulk.signals) {
    CopiesInFlight::of(*context.block).begin(std::move(batch));
    return true;
  }
  MemoryOperand barrier(op, context, 3, Space::Shared, AccessKind::Atomic);
  return complete_bytes(context, barrier, in_block(barrier.address(thread), rank), thread, size,
                        &batch);
}

const Op* run_bulk(const Op* op, Context& context) {
  return context.in_each_thread(op, [&](unsigned thread) {
    if (!op->attached<Bulk>().multicasts) return copy_bulk(op, context, thread, std::nullopt);
    for (const unsigned rank : SetBits(static_cast<u16>(context.read(op->sources[4], thread)))) {
      if (!copy_bulk(op, context, thread, rank)) return false;
    }
    return true;
  });
}

bool bind_bulk(Binder& binder) {
  binder.ignore({Mod::L2Hint, Mod::CachePolicy, Mod::BulkGroup});
  if (binder.take(Mod::Prefetch)) {
    return binder.take(Mod::L2) && binder.take(Mod::Global) && binder.use(run_nothing);
  }
  const auto how =
      binder.take(Mod::Reduce) ? take_reduction(binder, binder.take_type()) : Deposit{};
  if (!how) return false;
  const Bulk bulk{*how, binder.take_space(), binder.take_space(), binder.take(Mod::SignalsBarrier),
                  binder.take(Mod::Multicast)};
  binder.attach(bulk);
  return binder.has_address(0) && binder.has_address(1) && bulk.signals == binder.has_address(3) &&
         binder.sources().size() >= (bulk.multicasts ? 5U : 3U) && binder.use(run_bulk);
}

bool bind_asynchronous(Binder& binder) {
  const bool is_bulk = binder.take(Mod::Bulk);
  if (binder.instruction.has(Mod::CommitGroup, Mod::WaitGroup, Mod::WaitAll)) {
    binder.take(Mod::Read);
    return bind_group_action(binder, is_bulk ? CopyBatch::Queue::Bulk : CopyBatch::Queue::Plain);
  }
  return is_bulk ? bind_bulk(binder) : bind_copy(binder);
}

// st.async and red.async. The sources are the address, the values and the barrier.

const Op* run_send(const Op* op, Context& context) {
  const Deposit how = op->attached<Deposit>();
  const auto values = op->sources.subspan(1, op->sources.size() - 2);
  const auto size = static_cast<u32>(values.size() * how.element_bytes);
  MemoryOperand to(op, context, 0, op->space, how.kind());
  MemoryOperand barrier(op, context, op->sources.size() - 1, op->space, AccessKind::Atomic);
  to.report(size, context.threads());
  return context.in_each_thread(op, [&](unsigned thread) {
    std::byte* target = to.bytes(to.address(thread), thread, size, size);
    if (target == nullptr) return false;
    for (const Operand& value : values) {
      const u64 bits = context.read(value, thread);
      how.apply(target, reinterpret_cast<const std::byte*>(&bits), how.element_bytes);
      target += how.element_bytes;
    }
    return complete_bytes(context, barrier, barrier.address(thread), thread, size);
  });
}

bool bind_send(Binder& binder, std::optional<Deposit> how) {
  if (!how) return false;
  binder.op.space = binder.take_space();
  binder.take_ordering();
  binder.attach(*how);
  const unsigned length = binder.take_vector_length();
  return binder.sources().size() == length + 2 && binder.has_address(0) &&
         binder.has_address(length + 1) && binder.use(run_send);
}

bool bind_store(Binder& binder) {
  const auto type = binder.take_type();
  return type && ptx::byte_size(*type) <= 8 &&
         bind_send(binder, Deposit{nullptr, ptx::byte_size(*type)});
}

bool bind_reduction(Binder& binder) {
  return bind_send(binder, take_reduction(binder, binder.take_type()));
}

}  // namespace

bool bind_group_action(Binder& binder, CopyBatch::Queue queue) {
  const auto action = binder.take_one_of({Mod::CommitGroup, Mod::WaitGroup, Mod::WaitAll});
  binder.op.mode.variant = static_cast<u8>(queue);
  return action && std::ranges::all_of(binder.sources(), &Operand::is_constant) &&
         binder.use(*action == 0 ? run_commit : run_await);
}

std::optional<Deposit> take_reduction(Binder& binder, std::optional<Type> type) {
  if (!type || ptx::byte_size(*type) < 2 || ptx::byte_size(*type) > 8) return std::nullopt;
  const AtomicUpdate update = take_update(binder, *type);
  if (update == nullptr) return std::nullopt;
  return Deposit{update, ptx::byte_size(*type)};
}

u64 in_block(u64 shared_address, std::optional<u32> rank) {
  if (!rank) return shared_address;
  return (shared_address & low_bits(lower::kSharedAddressBits)) | u64{*rank + 1}
                                                                      << lower::kSharedAddressBits;
}

constinit const InstructionRows kAsyncCopyInstructions{
    {Opcode::Cp, taking<bind_asynchronous, Mod::Async>},
    {Opcode::Red, taking<bind_reduction, Mod::Async, Mod::SignalsBarrier>},
    {Opcode::St, taking<bind_store, Mod::Async, Mod::SignalsBarrier>},
};

}  // namespace warplab::exec
