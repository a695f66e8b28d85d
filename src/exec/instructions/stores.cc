// st.
#include "exec/instructions/table.h"
#include "exec/instructions/transfer_forms.h"

namespace warplab::exec {
namespace {

template <class T, unsigned N>
struct Store : LaneTransfer<T, N> {
  using Base = LaneTransfer<T, N>;
  using Base::kSize, Base::kWordsPerElement;
  using typename Base::Elements, typename Base::Lane;
  using In = std::array<Rows<Lane>, N>;
  static constexpr AccessKind kKind = AccessKind::Write;

  WARPLAB_INLINE static void one_thread(const In& in, unsigned warp, unsigned lane, std::byte* to) {
    Elements elements;
    for (unsigned part = 0; part < N; ++part) elements[part] = static_cast<T>(in[part][warp][lane]);
    if constexpr (N == 1) {
      store_to(to, elements[0]);
    } else {
      copy_whole<kSize>(to, &elements);
    }
  }

  WARPLAB_INLINE static void one_run(const In& in, unsigned warp, unsigned first, std::byte* to) {
    if constexpr (N == 1) {
      convert_run<T, Lane>(to, in[0][warp] + first);
    } else {
      WARPLAB_VECTORIZE
      for (std::size_t lane = 0; lane < kRunLength; ++lane) {
        for (std::size_t part = 0; part < N; ++part) {
          store_to(to + (lane * N + part) * sizeof(T),
                   static_cast<T>(in[part][warp][first + lane]));
        }
      }
    }
  }

  WARPLAB_INLINE static void covered(const In in, const ThreadSet& threads, Origin origin,
                                     const u64* offsets, i64 stride) {
    for (const unsigned warp : threads.warps()) {
      const auto to = [=, row = offsets + std::size_t{warp} * kWarpSize](unsigned lane) {
        return origin + row[lane];
      };
      Base::by_runs(
          threads.lanes(warp), stride == kSize,
          [&](unsigned lane) WARPLAB_INLINE_LAMBDA { one_run(in, warp, lane, to(lane)); },
          [&](unsigned lane) WARPLAB_INLINE_LAMBDA { one_thread(in, warp, lane, to(lane)); });
    }
  }

  WARPLAB_INLINE static void local_rows(const In& in, const Context& context, u64 address) {
    constexpr u32 kField = static_cast<u32>(low_bits(std::min<u32>(sizeof(T) * 8, 32)));
    for (unsigned part = 0; part < N; ++part, address += sizeof(T)) {
      const u32 shift = address % LocalMemory::kWord * 8;
      for (unsigned word = 0; word < kWordsPerElement; ++word) {
        for (const unsigned warp : context.threads().warps()) {
          u32* row = context.block->local.row(address + u64{word} * LocalMemory::kWord) +
                     std::size_t{warp} * kWarpSize;
          write_row(row, context.threads().lanes(warp),
                    [=, values = in[part][warp]](unsigned lane) {
                      const auto bits = static_cast<u32>(values[lane] >> 32 * word);
                      if constexpr (sizeof(T) >= LocalMemory::kWord) return bits;
                      return (row[lane] & ~(kField << shift)) | (bits & kField) << shift;
                    });
        }
      }
    }
  }

  static bool each_thread(const Op* op, Context& context, const In in, const Addresses addresses,
                          Window window) {
    return context.threads().all_of([&](unsigned thread) {
      const u64 address = addresses[thread];
      if (address % kSize == 0 && window.holds(address, kSize)) [[likely]] {
        one_thread(in, thread / kWarpSize, thread % kWarpSize, window.at(address));
        return true;
      }
      std::array<std::byte, kSize> bytes{};
      one_thread(in, thread / kWarpSize, thread % kWarpSize, bytes.data());
      if (!context.store(op, op->space, address, thread, bytes, kSize)) return false;
      window = writable_window(op, context, address);
      return true;
    });
  }

  WARPLAB_INLINE static Window writable_window(const Op* op, Context& context, u64 address) {
    const Window window = context.window(op, op->space, address);
    return window.space == Space::Parameter ? Window{} : window;
  }

  WARPLAB_INLINE static In values_of(const Op* op, const Context& context) {
    In in;
    for (unsigned part = 0; part < N; ++part)
      in[part] = context.rows<Lane>(op->sources[1 + part], part);
    return in;
  }

  static const Op* run_plain(const Op* op, Context& context) {
    const Addresses addresses = context.addresses(op->sources[0]);
    return each_thread(op, context, values_of(op, context), addresses, {}) ? op + 1 : nullptr;
  }

  WARPLAB_INLINE static const Op* run(const Op* op, Context& context) {
    const Addresses addresses = context.addresses(op->sources[0]);
    const ThreadSet& threads = context.threads();
    const Window window = writable_window(op, context, addresses[threads.first()]);
    if (window.space == Space::Global && window.size != 0) context.note_progress();
    const In in = values_of(op, context);
    if (covers(window, addresses, kSize, threads)) {
      prefetch_next<kSize>(op, context, window, addresses);
      covered(in, threads, Origin(window, addresses), addresses.offsets,
              Base::run_stride(op, addresses));
    } else if (const auto local = common_local_address(context, op->space, addresses, kSize)) {
      local_rows(in, context, *local);
    } else if (!Base::each_local_word(op, context, addresses,
                                      [&](unsigned thread, std::byte* to) {
                                        one_thread(in, thread / kWarpSize, thread % kWarpSize, to);
                                      }) &&
               !each_thread(op, context, in, addresses, window)) {
      return nullptr;
    }
    return op + 1;
  }

  // When all threads write one address, the last one's value stays.
  WARPLAB_INLINE static const Op* all_to_one(const Op* op, Context& context, u64 address) {
    const Window& window = context.likely_window(op, op->space);
    if (address % kSize != 0 || !window.holds(address, kSize)) return op->general(op, context);
    if (op->space != Space::Shared) context.note_progress();
    Elements elements;
    for (unsigned part = 0; part < N; ++part) {
      elements[part] =
          static_cast<T>(context.read(op->sources[1 + part], context.threads().last()));
    }
    copy_whole<kSize>(window.at(address), &elements);
    return op + 1;
  }

  WARPLAB_INLINE static const Op* run_common(const Op* op, Context& context) {
    const Value held = context.value(op->sources[0]);
    const u64 base = Addresses::base_of(op->sources[0], held);
    if (held.is_uniform()) return all_to_one(op, context, base);
    const auto found = Base::find_runs(op, context, base, *held.pattern);
    if (!found || found->stride != kSize) return op->general(op, context);
    if (op->space != Space::Shared) context.note_progress();
    const auto runs = *found;
    const In in = values_of(op, context);
    const ThreadSet& threads = context.threads();
    for (const unsigned warp : threads.warps()) {
      const LaneMask active = threads.lanes(warp);
      if (active == kAllLanes) [[likely]] {
        for (unsigned lane = 0; lane < kWarpSize; lane += kRunLength)
          one_run(in, warp, lane, runs.at(warp, lane));
        continue;
      }
      Base::by_runs(
          active, true,
          [&](unsigned lane)
              WARPLAB_INLINE_LAMBDA { one_run(in, warp, lane, runs.at(warp, lane)); },
          [&](unsigned lane) WARPLAB_INLINE_LAMBDA {
            one_thread(in, warp, lane, runs.at(warp, lane) + lane % kRunLength * kSize);
          });
    }
    return op + 1;
  }
};

bool bind_store(Binder& binder) {
  const auto shape = take_transfer_modifiers(binder);
  // A cache policy may follow the values.
  if (!shape || binder.sources().size() <= shape->length) return false;
  const std::span<Operand> values = binder.sources().subspan(1, shape->length);
  return with_bits<8>(
      shape->type, [&]<class T>() { return bind_vector<Store, T>(binder, values, shape->length); });
}

}  // namespace

constinit const InstructionRows kStoreInstructions{{Opcode::St, bind_store}};

}  // namespace warplab::exec
