#pragma once

#include "exec/binding/lanewise.h"
#include "exec/memory/transfer.h"

// What ld and st share. `T` is the type in memory, and `N` the length of the vector.
namespace warplab::exec {

// Converts one run of lanes. As a loop it is unrolled before the compiler thinks of vectors.
template <class To, class From>
WARPLAB_INLINE void convert_run(void* to, const void* from) {
  using Sources [[gnu::vector_size(kRunLength * sizeof(From))]] = From;
  using Results [[gnu::vector_size(kRunLength * sizeof(To))]] = To;
  Sources sources;
  std::memcpy(&sources, from, sizeof sources);
  const Results results = __builtin_convertvector(sources, Results);
  std::memcpy(to, &results, sizeof results);
}

template <class T, unsigned N>
struct LaneTransfer {
  using Lane = LaneOf<T>;
  using Elements = std::array<T, N>;
  static constexpr u32 kSize = sizeof(Elements);
  static constexpr u32 kWordsPerElement = sizeof(Lane) / LocalMemory::kWord;

  // Calls `whole_run(first_lane)` for the full runs of a warp if they are `regular`, and
  // `one_lane(lane)` for its other active lanes. They come in order, so the last one's store stays.
  template <class WholeRun, class OneLane>
  WARPLAB_INLINE static void by_runs(LaneMask active, bool regular, WholeRun whole_run,
                                     OneLane one_lane) {
    constexpr LaneMask kRun = low_bits(kRunLength);
    if (active == kAllLanes && regular) {
      for (unsigned first = 0; first < kWarpSize; first += kRunLength) whole_run(first);
    } else if (active == kAllLanes) {
      for (unsigned lane = 0; lane < kWarpSize; ++lane) one_lane(lane);
    } else {
      for (unsigned first = 0; regular && first < kWarpSize; first += kRunLength) {
        if ((active >> first & kRun) != kRun) continue;
        for (const unsigned lane : SetBits(active & low_bits(first))) one_lane(lane);
        whole_run(first);
        active &= ~low_bits(first + kRunLength);
      }
      for (const unsigned lane : SetBits(active)) one_lane(lane);
    }
  }

  // An access that another thread may be polling goes lane by lane, so that it cannot tear.
  WARPLAB_INLINE static i64 run_stride(const Op* op, const Addresses& addresses) {
    return addresses.pattern == nullptr || op->polls ? -1
                                                     : addresses.pattern->run_stride.value_or(-1);
  }

  // An array on the stack with an index that differs between threads. Calls `move(thread, bytes)`,
  // and returns false at the first address that is not valid.
  template <class Move>
  WARPLAB_INLINE static bool each_local_word(const Op* op, const Context& context,
                                             const Addresses& addresses, Move move) {
    if (kSize > LocalMemory::kWord || op->space != Space::Local) return false;
    const Window stack{.size = context.group->frame.local_top};
    const LocalMemory& local = context.block->local;
    return context.threads().all_of([&, addresses](unsigned thread) {
      const u64 address = addresses[thread];
      if (address % kSize != 0 || !stack.holds(address, kSize)) return false;
      move(thread, local.at(address, thread));
      return true;
    });
  }

  // The common case is an affine address whose runs are regular, in the window that the op used
  // last. Even the inactive lanes of the running warps must be inside it.
  struct Runs {
    Origin origin;
    const i64* offsets;
    i64 stride;

    WARPLAB_INLINE std::byte* at(unsigned warp, unsigned lane) const {
      return origin +
             static_cast<u64>(offsets[warp * (kWarpSize / kRunLength) + lane / kRunLength]);
    }
  };

  WARPLAB_INLINE static std::optional<Runs> find_runs(const Op* op, Context& context, u64 base,
                                                      const Pattern& pattern) {
    const Window& window = context.likely_window(op, op->space);
    if (pattern.run_offsets.empty() || ((base | pattern.used_bits) & (kSize - 1)) != 0) return {};
    if (!covers(window, base, pattern.range, kSize) &&
        !covers(window, base, pattern.range_of_warps(context.threads()), kSize)) {
      return {};
    }
    const Addresses addresses{base, offsets_of<u64>(pattern), &pattern};
    prefetch_next<kSize>(op, context, window, addresses);
    return Runs{Origin(window, addresses), pattern.run_offsets.data(), *pattern.run_stride};
  }
};

template <u32 kSize, AccessKind kKind>
const Op* report_transfer(const Op* op, Context& context) {
  context.report_access(op, op->space, kKind, kSize, context.threads(),
                        context.addresses(op->sources[0]));
  return op->attached<Handler>()(op, context);
}

template <template <class, unsigned> class Direction, class T, unsigned N>
bool use_transfer(Binder& binder) {
  using Chosen = Direction<T, N>;
  Op& op = binder.op;
  op.run = op.general =
      binder.instrumentation.plain_definitions ? Chosen::run_plain : for_this_cpu<&Chosen::run>();
  if constexpr (N == 1 || (sizeof(T) >= 4 && Chosen::kSize <= 16)) {
    const bool may_be_common = !binder.instrumentation.plain_definitions && !op.polls &&
                               op.space != Space::Local && op.space != Space::Parameter;
    if (may_be_common) op.run = for_this_cpu<&Chosen::run_common>();
  }
  if (op.observed)
    binder.attach(std::exchange(op.run, report_transfer<Chosen::kSize, Chosen::kKind>));
  return true;
}

template <template <class, unsigned> class Direction, class T>
bool bind_vector(Binder& binder, std::span<Operand> elements, unsigned length) {
  if (elements.size() != length || !binder.expect_all(elements, detail::kWidthOf<T>)) return false;
  if (length == 1) return use_transfer<Direction, T, 1>(binder);
  if (length == 2) return use_transfer<Direction, T, 2>(binder);
  if (length == 4) return use_transfer<Direction, T, 4>(binder);
  if constexpr (sizeof(T) == 4) return length == 8 && use_transfer<Direction, T, 8>(binder);
  return false;
}

struct TransferShape {
  Type type;
  unsigned length;
};

inline std::optional<TransferShape> take_transfer_modifiers(Binder& binder) {
  binder.op.space = binder.take_space();
  binder.op.polls = binder.take_ordering();
  binder.op.polls |=
      binder.take_one_of({Mod::Cv, Mod::Cg}).has_value() && !binder.results().empty();
  binder.ignore({Mod::Nc, Mod::Ca, Mod::Cs, Mod::Lu, Mod::Wb, Mod::Wt, Mod::L1Hint, Mod::L2Hint,
                 Mod::CachePolicy, Mod::Unified});
  const unsigned length = binder.take_vector_length();
  const auto type = binder.take_type();
  if (!type || *type == Type::Pred || !binder.has_address(0)) return std::nullopt;
  return *type == Type::B128 ? TransferShape{Type::B64, 2 * length} : TransferShape{*type, length};
}

}  // namespace warplab::exec
