// ld and ldu.
#include "exec/instructions/table.h"
#include "exec/instructions/transfer_forms.h"

namespace warplab::exec {
namespace {

template <class T, unsigned N>
struct Load : LaneTransfer<T, N> {
  using Base = LaneTransfer<T, N>;
  using Base::kSize, Base::kWordsPerElement;
  using typename Base::Elements, typename Base::Lane;
  using typename Base::Runs;
  using Out = std::array<Lane*, N>;
  static constexpr AccessKind kKind = AccessKind::Read;

  WARPLAB_INLINE static void one_thread(const Out& out, std::size_t thread, const std::byte* from) {
    Elements elements;
    if constexpr (N == 1) {
      elements[0] = load_from<T>(from);
    } else {
      copy_whole<kSize>(&elements, from);
    }
    for (unsigned part = 0; part < N; ++part) out[part][thread] = detail::to_bits(elements[part]);
  }

  WARPLAB_INLINE static void one_run(const Out& out, std::size_t first, const std::byte* from) {
    if constexpr (N == 1) {
      convert_run<Lane, T>(out[0] + first, from);
    } else {
      WARPLAB_VECTORIZE
      for (std::size_t lane = 0; lane < kRunLength; ++lane) {
        for (std::size_t part = 0; part < N; ++part) {
          out[part][first + lane] =
              detail::to_bits(load_from<T>(from + (lane * N + part) * sizeof(T)));
        }
      }
    }
  }

  WARPLAB_INLINE static void one_broadcast(const Out& out, std::size_t first,
                                           const std::byte* from) {
    const auto elements = load_from<Elements>(from);
    for (unsigned part = 0; part < N; ++part) {
      Lane* run = out[part] + first;
      for (unsigned lane = 0; lane < kRunLength; ++lane)
        run[lane] = detail::to_bits(elements[part]);
    }
  }

  WARPLAB_INLINE static void covered(const Out out, const ThreadSet& threads, Origin origin,
                                     const u64* offsets, i64 stride) {
    for (const unsigned warp : threads.warps()) {
      const std::size_t first = std::size_t{warp} * kWarpSize;
      const auto from = [=](unsigned lane) { return origin + offsets[first + lane]; };
      const auto one_lane = [&](unsigned lane) WARPLAB_INLINE_LAMBDA {
        one_thread(out, first + lane, from(lane));
      };
      if (stride == 0) {
        Base::by_runs(
            threads.lanes(warp), true,
            [&](unsigned lane)
                WARPLAB_INLINE_LAMBDA { one_broadcast(out, first + lane, from(lane)); },
            one_lane);
      } else {
        Base::by_runs(
            threads.lanes(warp), stride == kSize,
            [&](unsigned lane) WARPLAB_INLINE_LAMBDA { one_run(out, first + lane, from(lane)); },
            one_lane);
      }
    }
  }

  WARPLAB_INLINE static void local_rows(const Out& out, const Context& context, u64 address) {
    const LocalMemory& local = context.block->local;
    for (unsigned part = 0; part < N; ++part, address += sizeof(T)) {
      const u32* low = local.row(address);
      const u32* high = local.row(address + (kWordsPerElement - 1) * LocalMemory::kWord);
      const u32 shift = address % LocalMemory::kWord * 8;
      for (const unsigned warp : context.threads().warps()) {
        const std::size_t first = std::size_t{warp} * kWarpSize;
        write_row(out[part] + first, context.threads().lanes(warp), [=](unsigned lane) {
          if constexpr (sizeof(T) == 8) return Lane{high[first + lane]} << 32 | low[first + lane];
          return detail::to_bits(static_cast<T>(low[first + lane] >> shift));
        });
      }
    }
  }

  static bool each_thread(const Op* op, Context& context, const Out out, const Addresses addresses,
                          Window window) {
    return context.threads().all_of([&](unsigned thread) {
      const u64 address = addresses[thread];
      if (address % kSize == 0 && window.holds(address, kSize)) [[likely]] {
        one_thread(out, thread, window.at(address));
        return true;
      }
      std::array<std::byte, kSize> bytes{};
      if (!context.load(op, op->space, address, thread, bytes, kSize)) return false;
      one_thread(out, thread, bytes.data());
      window = context.window(op, op->space, address);
      return true;
    });
  }

  WARPLAB_INLINE static Out results_of(const Op* op, const Context& context) {
    Out out;
    for (unsigned part = 0; part < N; ++part) out[part] = context.lanes<Lane>(op->results[part]);
    return out;
  }

  WARPLAB_INLINE static const Op* all_alike(const Op* op, const Context& context,
                                            const std::byte* from) {
    Elements elements;
    copy_whole<kSize>(&elements, from);
    for (unsigned part = 0; part < N; ++part) {
      context.set(op->results[part], {detail::to_bits(elements[part])});
    }
    return op + 1;
  }

  static const Op* run_plain(const Op* op, Context& context) {
    const Addresses addresses = context.addresses(op->sources[0]);
    return each_thread(op, context, results_of(op, context), addresses, {}) ? context.finish(op)
                                                                            : nullptr;
  }

  WARPLAB_INLINE static const Op* run(const Op* op, Context& context) {
    const Addresses addresses = context.addresses(op->sources[0]);
    const ThreadSet& threads = context.threads();
    const u64 first = addresses[threads.first()];
    const Window window = context.window(op, op->space, first);
    const bool first_is_valid = first % kSize == 0 && window.holds(first, kSize);
    if (op->polls && first_is_valid)
      context.note_poll(op, window, first, load_from<T>(window.at(first)));

    if (addresses.is_uniform() && first_is_valid) {
      return all_alike(op, context, window.at(first));
    }
    const Out out = results_of(op, context);
    if (covers(window, addresses, kSize, threads)) {
      prefetch_next<kSize>(op, context, window, addresses);
      covered(out, threads, Origin(window, addresses), addresses.offsets,
              Base::run_stride(op, addresses));
    } else if (const auto local = common_local_address(context, op->space, addresses, kSize)) {
      local_rows(out, context, *local);
    } else if (!Base::each_local_word(op, context, addresses,
                                      [&](unsigned thread, const std::byte* from) {
                                        one_thread(out, thread, from);
                                      }) &&
               !each_thread(op, context, out, addresses, window)) {
      return nullptr;
    }
    for (unsigned part = 0; part < N; ++part) context.set(op->results[part], Value::varying());
    return op + 1;
  }

  template <auto kOneRun>
  WARPLAB_INLINE static void whole_warps(const Op* op, const Context& context, const Runs runs) {
    const Out out = results_of(op, context);
    const ThreadSet& threads = context.threads();
    const LaneMask also_written = N == 1 && op->results[0].owns_all_lanes ? kAllLanes : 0;
    for (const unsigned warp : threads.warps()) {
      const auto fetch = [&](const Out& into, std::size_t first) WARPLAB_INLINE_LAMBDA {
        for (unsigned lane = 0; lane < kWarpSize; lane += kRunLength) {
          kOneRun(into, first + lane, runs.at(warp, lane));
        }
      };
      const std::size_t first = std::size_t{warp} * kWarpSize;
      if ((threads.lanes(warp) | also_written) == kAllLanes) [[likely]] {
        fetch(out, first);
        continue;
      }
      std::array<std::array<Lane, kWarpSize>, N> rows;
      Out aside;
      for (unsigned part = 0; part < N; ++part) aside[part] = rows[part].data();
      fetch(aside, 0);
      for (unsigned part = 0; part < N; ++part) {
        write_row(out[part] + first, threads.lanes(warp),
                  [&](unsigned lane) { return rows[part][lane]; });
      }
    }
  }

  WARPLAB_INLINE static const Op* run_common(const Op* op, Context& context) {
    const Value held = context.value(op->sources[0]);
    const u64 base = Addresses::base_of(op->sources[0], held);
    if (held.is_uniform()) {
      const Window& window = context.likely_window(op, op->space);
      if (base % kSize != 0 || !window.holds(base, kSize)) return op->general(op, context);
      return all_alike(op, context, window.at(base));
    }
    const auto runs = Base::find_runs(op, context, base, *held.pattern);
    if (runs && runs->stride == kSize) {
      whole_warps<one_run>(op, context, *runs);
    } else if (runs && runs->stride == 0) {
      whole_warps<one_broadcast>(op, context, *runs);
    } else {
      return op->general(op, context);
    }
    for (unsigned part = 0; part < N; ++part) context.set(op->results[part], Value::varying());
    return op + 1;
  }
};

// A kernel's parameter, at an address that binding has checked but for the buffer's size.
template <class T>
const Op* run_parameter(const Op* op, Context& context) {
  const u64 offset = op->sources[0].constant.base - lower::kParameterWindow;
  const std::vector<std::byte>& parameters = context.config.parameters;
  if (offset + sizeof(T) > parameters.size()) return Load<T, 1>::run_plain(op, context);
  context.set(op->results[0], {detail::to_bits(load_from<T>(parameters.data() + offset))});
  return op + 1;
}

template <class T>
bool bind_load_of(Binder& binder, unsigned length) {
  if (!bind_vector<Load, T>(binder, binder.results(), length)) return false;
  const Operand& address = binder.sources()[0];
  const u64 offset = address.constant.base - lower::kParameterWindow;
  if (length == 1 && address.is_constant && offset < kWindowSize) binder.use(run_parameter<T>);
  return true;
}

bool bind_load(Binder& binder) {
  const auto shape = take_transfer_modifiers(binder);
  if (!shape) return false;
  // Only these are extended by their sign.
  if (shape->type == Type::S8) return bind_load_of<i8>(binder, shape->length);
  if (shape->type == Type::S16) return bind_load_of<i16>(binder, shape->length);
  return with_bits<8>(shape->type,
                      [&]<class T>() { return bind_load_of<T>(binder, shape->length); });
}

}  // namespace

constinit const InstructionRows kLoadInstructions{
    {Opcode::Ld, bind_load},
    {Opcode::Ldu, bind_load},
};

}  // namespace warplab::exec
