// atom and red. float_atomics.cc has the arithmetic of floating-point types.
#include "exec/instructions/atomics.h"

#include "exec/instructions/table.h"
#include "exec/memory/transfer.h"
#include "support/spin_lock.h"

namespace warplab::exec {
namespace {

struct Atomic {
  AtomicUpdate update;
  unsigned length;
  bool has_second_operand;
};

u64 add(u64 old, u64 b, u64 /*c*/, Space /*space*/) { return old + b; }
u64 bitwise_and(u64 old, u64 b, u64 /*c*/, Space /*space*/) { return old & b; }
u64 bitwise_or(u64 old, u64 b, u64 /*c*/, Space /*space*/) { return old | b; }
u64 bitwise_xor(u64 old, u64 b, u64 /*c*/, Space /*space*/) { return old ^ b; }
u64 exchange(u64 /*old*/, u64 b, u64 /*c*/, Space /*space*/) { return b; }
u64 compare_and_swap(u64 old, u64 b, u64 c, Space /*space*/) { return old == b ? c : old; }
u64 increment(u64 old, u64 b, u64 /*c*/, Space /*space*/) { return old >= b ? 0 : old + 1; }
u64 decrement(u64 old, u64 b, u64 /*c*/, Space /*space*/) {
  return old == 0 || old > b ? b : old - 1;
}

template <class T>
u64 minimum(u64 old, u64 b, u64 /*c*/, Space /*space*/) {
  return static_cast<T>(old) < static_cast<T>(b) ? old : b;
}
template <class T>
u64 maximum(u64 old, u64 b, u64 /*c*/, Space /*space*/) {
  return static_cast<T>(old) > static_cast<T>(b) ? old : b;
}

// Replaces a word with `next(old)` and returns the old one. Shared memory belongs to one worker,
// so only global memory needs the CPU's atomics.
template <class T, class Next>
WARPLAB_INLINE T modify(std::byte* bytes, Space space, Next next) {
  if (space == Space::Shared) {
    const T old = load_from<T>(bytes);
    store_to<T>(bytes, next(old));
    return old;
  }
  T* word = reinterpret_cast<T*>(bytes);
  T old = __atomic_load_n(word, __ATOMIC_SEQ_CST);
  while (true) {
    const T replacement = next(old);
    // Leaving the cache line unwritten spares the thread that a lock's spinners wait for.
    if (replacement == old || __atomic_compare_exchange_n(word, &old, replacement, false,
                                                          __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)) {
      return old;
    }
  }
}

template <class T>
class AtomicRun {
 public:
  using Lane = LaneOf<T>;

  AtomicRun(const Op* op, Context& context)
      : op_(op),
        context_(context),
        atomic_(op->attached<Atomic>()),
        addresses_(context.addresses(op->sources[0])),
        size_(sizeof(T) * atomic_.length) {}

  WARPLAB_INLINE const Op* run(bool combines) {
    const ThreadSet& threads = context_.threads();
    if (op_->observed) {
      context_.report_access(op_, op_->space, AccessKind::Atomic, size_, threads, addresses_);
      const bool only_updates = (op_->results.empty() || op_->instruction->results_unused) &&
                                atomic_.length == 1 && !atomic_.has_second_operand;
      if (only_updates && context_.observer != nullptr &&
          context_.observer->postpones(context_, *op_, atomic_.update)) {
        return context_.finish(op_);
      }
    }
    const bool may_defer = combines && only_adds() && context_.kernel.may_defer_adds();
    if (may_defer && add_to_deferred()) return context_.finish(op_);
    const u64 first = addresses_[threads.first()];
    if (!find_window(threads.first())) return nullptr;
    const u64 seen = load_from<T>(window_.at(first));
    const Window first_window = window_;
    for (unsigned part = 0; part < atomic_.length; ++part) {
      b_ = context_.rows<Lane>(op_->sources[1 + part], 0);
      c_ = atomic_.has_second_operand ? context_.rows<Lane>(op_->sources[2], 1) : b_;
      olds_ = context_.scratch_lanes<Lane>(2);
      if (combines && addresses_.is_uniform()) {
        update_one_word(window_.at(first) + part * sizeof(T));
      } else if (combines && atomic_.update == add && covers(window_, addresses_, size_, threads)) {
        add_in_window();
      } else if (!update_each_thread(part)) {
        return nullptr;
      }
      if (op_->instruction->results_unused) continue;
      Lane* result = context_.lanes<Lane>(op_->results[part]);
      threads.for_each([&](unsigned thread) { result[thread] = olds_[thread]; });
    }
    if (changed_global_) context_.note_progress();
    if (may_defer) {
      if (const auto table = context_.deferred_adds.find_table(window_, addresses_, threads,
                                                               sizeof(T), context_.config.workers))
        context_.defer_adds(*table, sizeof(T));
    }
    if (!changed_ && !op_->instruction->results_unused)
      context_.note_poll(op_, first_window, first, seen);
    return context_.finish(op_);
  }

 private:
  bool only_adds() const {
    return atomic_.update == add && atomic_.length == 1 && sizeof(T) >= 4 &&
           op_->space != Space::Shared && op_->instruction->results_unused &&
           !addresses_.is_uniform();
  }

  WARPLAB_INLINE bool add_to_deferred() {
    window_ = context_.deferred_adds.sums(sizeof(T));
    if (!covers(window_, addresses_, size_, context_.threads())) return false;
    b_ = context_.rows<Lane>(op_->sources[1], 0);
    olds_ = context_.scratch_lanes<Lane>(2);
    add_in_window();
    if (changed_) context_.note_progress();
    return true;
  }

  bool find_window(unsigned thread) {
    const auto found = context_.checked_window(op_, op_->space, AccessKind::Atomic,
                                               addresses_[thread], thread, size_, size_);
    if (found) window_ = *found;
    return found.has_value();
  }

  WARPLAB_INLINE T updated(T old, unsigned thread) const {
    const auto b = static_cast<T>(b_[thread / kWarpSize][thread % kWarpSize]);
    if (atomic_.update == add) return static_cast<T>(old + b);
    const auto c = static_cast<T>(c_[thread / kWarpSize][thread % kWarpSize]);
    return static_cast<T>(atomic_.update(old, b, c, window_.space));
  }

  void note_change(bool changed) {
    changed_ |= changed;
    changed_global_ |= changed && window_.space == Space::Global;
  }

  // All threads' updates to one address, in order, with a single atomic operation.
  void update_one_word(std::byte* bytes) {
    modify<T>(bytes, window_.space, [&](T value) {
      context_.threads().for_each([&](unsigned thread) {
        const T old = std::exchange(value, updated(value, thread));
        olds_[thread] = old;
        note_change(old != value);
      });
      return value;
    });
  }

  // Histograms and counters.
  WARPLAB_INLINE void add_in_window() {
    const Origin origin(window_, addresses_);
    const ThreadSet& threads = context_.threads();
    const bool is_shared = window_.space == Space::Shared;
    const bool only_counts = op_->instruction->results_unused;
    Lane any_added = 0;
    for (const unsigned warp : threads.warps()) {
      const u64* offsets = addresses_.offsets + std::size_t{warp} * kWarpSize;
      const Lane* amounts = b_[warp];
      Lane* olds = olds_ + std::size_t{warp} * kWarpSize;
      if (is_shared && only_counts && threads.lanes(warp) == kAllLanes) {
        for (unsigned lane = 0; lane < kWarpSize; ++lane) any_added |= amounts[lane];
#pragma GCC unroll 8
        for (unsigned lane = 0; lane < kWarpSize; ++lane)
          *reinterpret_cast<T*>(origin + offsets[lane]) += static_cast<T>(amounts[lane]);
        continue;
      }
      for (const unsigned lane : SetBits(threads.lanes(warp))) {
        T* word = reinterpret_cast<T*>(origin + offsets[lane]);
        const auto amount = static_cast<T>(amounts[lane]);
        any_added |= amount;
        olds[lane] = is_shared ? std::exchange(*word, static_cast<T>(*word + amount))
                               : __atomic_fetch_add(word, amount, __ATOMIC_SEQ_CST);
      }
    }
    note_change(any_added != 0);
  }

  bool update_each_thread(unsigned part) {
    return context_.threads().all_of([&](unsigned thread) {
      const u64 address = addresses_[thread];
      const bool valid = (address & (size_ - 1)) == 0 && window_.holds(address, size_);
      if (!valid && !find_window(thread)) return false;
      olds_[thread] = modify<T>(window_.at(address) + part * sizeof(T), window_.space, [&](T old) {
        const T replacement = updated(old, thread);
        note_change(old != replacement);
        return replacement;
      });
      return true;
    });
  }

  const Op* op_;
  Context& context_;
  const Atomic atomic_;
  const Addresses addresses_;
  const u32 size_;
  Window window_;
  Rows<Lane> b_;
  Rows<Lane> c_;
  Lane* olds_ = nullptr;
  bool changed_ = false;
  bool changed_global_ = false;
};

template <class T>
WARPLAB_INLINE const Op* run_atomic(const Op* op, Context& context) {
  return AtomicRun<T>(op, context).run(!context.kernel.instrumentation().plain_definitions);
}

// Few CPUs swap 16 bytes at once, and few programs ask to.
const Op* run_wide_swap(const Op* op, Context& context) {
  using Pair = std::array<u64, 2>;
  static SpinLock lock;
  const Addresses addresses = context.addresses(op->sources[0]);
  if (op->observed) {
    context.report_access(op, op->space, AccessKind::Atomic, sizeof(Pair), context.threads(),
                          addresses);
  }
  const bool compares = op->mode.variant != 0;
  return context.in_each_thread(op, [&](unsigned thread) {
    const u64 address = addresses[thread];
    const auto window = context.checked_window(op, op->space, AccessKind::Atomic, address, thread,
                                               sizeof(Pair), sizeof(Pair));
    if (!window) return false;
    const auto pair_at = [&](std::size_t index) {
      return Pair{context.read(op->sources[index], thread),
                  context.read(op->sources[index + 1], thread)};
    };
    const Pair replacement = pair_at(compares ? 3 : 1);
    const SpinLock::Guard guard(lock);
    const auto old = load_from<Pair>(window->at(address));
    if (!compares || old == pair_at(1)) {
      copy_whole<sizeof(Pair)>(window->at(address), &replacement);
      context.note_progress();
    } else {
      context.note_poll(op, *window, address, old[0] ^ old[1]);
    }
    for (const int half : {0, 1}) context.write(op->results[half], thread, old[half]);
    return true;
  });
}

bool bind_wide_swap(Binder& binder, bool compares) {
  binder.op.mode.variant = compares ? 1 : 0;
  return binder.results().size() == 2 && binder.sources().size() >= (compares ? 5U : 3U) &&
         binder.expect_all(binder.results(), Width::Wide) && binder.use(run_wide_swap);
}

bool bind_atomic(Binder& binder) {
  binder.op.space = binder.take_space();
  binder.take_ordering();
  binder.ignore({Mod::L2Hint, Mod::CachePolicy});
  const auto type = binder.take_type();
  if (!type || !binder.has_address(0)) return false;
  const unsigned size = ptx::byte_size(*type);
  const bool compares = ptx::is_integer(*type) && binder.take(Mod::Cas);
  if (size == 16) return (compares || binder.take(Mod::Exch)) && bind_wide_swap(binder, compares);

  const AtomicUpdate update = compares ? compare_and_swap : take_update(binder, *type);
  const unsigned length = binder.take_vector_length();
  const Width width = size == 8 ? Width::Wide : Width::Narrow;
  const std::size_t values = std::size_t{length} * (compares ? 2 : 1);
  const bool returns = binder.instruction.is(Opcode::Atom);
  // A cache policy may follow the values.
  if (update == nullptr || binder.sources().size() <= values || size < 2 ||
      binder.results().size() != (returns ? length : 0) ||
      !binder.expect_all(binder.results(), width) ||
      !binder.expect_all(binder.sources().subspan(1, values), width)) {
    return false;
  }
  binder.attach(Atomic{update, length, compares});
  return binder.use(size == 2   ? run_atomic<u16>
                    : size == 4 ? for_this_cpu<run_atomic<u32>>()
                                : run_atomic<u64>);
}

}  // namespace

AtomicUpdate take_update(Binder& binder, Type type) {
  if (!ptx::is_integer(type)) return take_float_update(binder, type);
  if (const auto extreme = binder.take_one_of({Mod::Min, Mod::Max})) {
    AtomicUpdate update = nullptr;
    with_integer<32>(type, [&]<class T>() {
      update = *extreme == 0 ? minimum<T> : maximum<T>;
      return true;
    });
    return update;
  }
  constexpr std::array kUpdates{add,      bitwise_and, bitwise_or, bitwise_xor,
                                exchange, increment,   decrement};
  const auto operation =
      binder.take_one_of({Mod::Add, Mod::And, Mod::Or, Mod::Xor, Mod::Exch, Mod::Inc, Mod::Dec});
  return operation ? kUpdates[*operation] : nullptr;
}

constinit const InstructionRows kAtomicInstructions{
    {Opcode::Atom, bind_atomic},
    {Opcode::Red, bind_atomic},
};

}  // namespace warplab::exec
