// Instructions that pass bits on: copies, selections, and changes of an integer's or address's
// form.
#include "exec/instructions/table.h"
#include "exec/values/affine.h"

namespace warplab::exec {
namespace {

template <class T>
T copy(T a) {
  return a;
}
template <class T>
T select(T if_true, T if_false, bool condition) {
  return condition ? if_true : if_false;
}

template <class Lane>
WARPLAB_INLINE const Op* run_move(const Op* op, Context& context) {
  const Value held = context.value(op->sources[0]);
  const Operand& result = op->results[0];
  for (const unsigned warp : SetBits(held.is_varying() ? context.threads().warp_mask() : 0)) {
    const std::size_t first = std::size_t{warp} * kWarpSize;
    copy_row(context.lanes<Lane>(result) + first,
             result.owns_all_lanes ? kAllLanes : context.threads().lanes(warp),
             context.lanes<Lane>(op->sources[0]) + first);
  }
  context.set(result, held);
  return op + 1;
}

template <class Lane>
bool bind_copy_of(Binder& binder) {
  return detail::DefinitionOf<copy<Lane>>::bind(binder, for_this_cpu<run_move<Lane>>());
}

WARPLAB_INLINE Value select_rule(const Op* op, Context& context, const Value* in) {
  if (!in[2].is_uniform()) return derive_pattern(op, context, in);
  return in[(in[2].base & 1) != 0 ? 0 : 1];
}

template <class Whole, class... Parts>
Whole pack(Parts... parts) {
  return std::bit_cast<Whole>(std::array{parts...});
}
template <class Whole, class Part>
std::array<Part, sizeof(Whole) / sizeof(Part)> unpack(Whole whole) {
  return std::bit_cast<std::array<Part, sizeof(Whole) / sizeof(Part)>>(whole);
}

// Compilers split every 64-bit value that they shuffle or take apart, so it has a fast path.
WARPLAB_INLINE const Op* run_split(const Op* op, Context& context) {
  if (context.value(op->sources[0]).is_uniform()) return run_plain(op, context);
  const Rows<u64> wholes = context.rows<u64>(op->sources[0], 0);
  for (const unsigned half : {0, 1}) {
    u32* parts = context.lanes<u32>(op->results[half]);
    for (const unsigned warp : context.threads().warps()) {
      write_row(parts + std::size_t{warp} * kWarpSize, context.threads().lanes(warp),
                [row = wholes[warp], half](unsigned lane) {
                  return static_cast<u32>(row[lane] >> 32 * half);
                });
    }
  }
  return context.finish(op);
}

u64 join(u32 low, u32 high) { return u64{high} << 32 | low; }
u32 join_halves(u16 low, u16 high) { return u32{high} << 16 | low; }

bool bind_pack(Binder& binder, unsigned bits) {
  if (binder.sources().size() == 4) {
    return bits == 32 ? bind_plain<pack<u32, u8, u8, u8, u8>>(binder)
                      : bits == 64 && bind_plain<pack<u64, u16, u16, u16, u16>>(binder);
  }
  if (bits == 16) return bind_plain<pack<u16, u8, u8>>(binder);
  return bits == 32 ? bind_fast<join_halves>(binder) : bits == 64 && bind_fast<join>(binder);
}

bool bind_unpack(Binder& binder, unsigned bits) {
  if (binder.results().size() == 4) {
    return bits == 32 ? bind_plain<unpack<u32, u8>>(binder)
                      : bits == 64 && bind_plain<unpack<u64, u16>>(binder);
  }
  if (bits == 16) return bind_plain<unpack<u16, u8>>(binder);
  if (bits == 32) return bind_plain<unpack<u32, u16>>(binder);
  return bits == 64 && bind_plain<unpack<u64, u32>>(binder) &&
         (binder.instrumentation.plain_definitions || binder.use(for_this_cpu<run_split>()));
}

bool bind_move(Binder& binder) {
  const auto type = binder.take_type();
  if (!type || *type == Type::Pred) return false;
  const unsigned bits = ptx::bit_width(*type);
  if (binder.sources().size() > 1) return bind_pack(binder, bits);
  if (binder.results().size() > 1) return bind_unpack(binder, bits);
  return bits <= 32 ? bind_copy_of<u32>(binder) : bind_copy_of<u64>(binder);
}

bool bind_select(Binder& binder) {
  const auto type = binder.take_type();
  if (!type) return false;
  return ptx::bit_width(*type) <= 32 ? bind_fast<select<u32>, select_rule>(binder)
                                     : bind_fast<select<u64>, select_rule>(binder);
}

template <class To, class From>
To convert(From a) {
  return static_cast<To>(a);  // NOLINT(bugprone-signed-char-misuse)
}
template <class To, class From>
To convert_saturating(From a) {
  if (std::cmp_less(+a, +std::numeric_limits<To>::min())) return std::numeric_limits<To>::min();
  if (std::cmp_greater(+a, +std::numeric_limits<To>::max())) return std::numeric_limits<To>::max();
  return convert<To>(a);
}

template <class From>
WARPLAB_INLINE Value extend_rule(const Op* /*op*/, Context& context, const Value* in) {
  return affine::extend<From>(context, in[0]);
}
WARPLAB_INLINE Value truncate_rule(const Op* op, Context& context, const Value* in) {
  const Range range = in[0].pattern->range;
  if (std::in_range<i32>(range.lowest) && std::in_range<i32>(range.highest)) return in[0];
  return derive_pattern(op, context, in);
}

// A wider result depends only on the source's sign, and a narrower one only on its own.
template <class To, class From>
bool bind_integer_conversion(Binder& binder) {
  using Source = LaneOf<From>;
  using Result = LaneOf<To>;
  if constexpr (sizeof(To) == 8 && sizeof(From) == 4) {
    return bind_fast<convert<u64, From>, extend_rule<From>>(binder);
  } else if constexpr (sizeof(To) == 4 && sizeof(From) == 8) {
    return bind_fast<convert<u32, u64>, truncate_rule>(binder);
  } else if constexpr (sizeof(To) == sizeof(From) && sizeof(To) >= 4) {
    return bind_copy_of<Result>(binder);
  } else if constexpr (sizeof(To) <= sizeof(From)) {
    return bind_fast<convert<To, Source>>(binder);
  } else if constexpr (sizeof(To) >= 4) {
    return bind_fast<convert<Result, From>>(binder);
  } else {
    return bind_plain<convert<To, From>>(binder);
  }
}

bool bind_convert(Binder& binder) {
  const auto to = binder.take_type();
  const auto from = binder.take_type();
  const bool saturates = binder.take(Mod::Sat);
  return with_integer<8>(to, [&]<class To>() {
    return with_integer<8>(from, [&]<class From>() {
      return saturates ? bind_plain<convert_saturating<To, From>>(binder)
                       : bind_integer_conversion<To, From>(binder);
    });
  });
}

template <u64 kOffset>
u64 displace(u64 address) {
  return address + kOffset;
}
template <u64 kOffset>
WARPLAB_INLINE Value displace_rule(const Op* /*op*/, Context& /*context*/, const Value* in) {
  return {in[0].base + kOffset, in[0].pattern};
}

template <u64 kWindow>
bool bind_window(Binder& binder, bool from_generic) {
  return from_generic ? bind_fast<displace<0 - kWindow>, displace_rule<0 - kWindow>>(binder)
                      : bind_fast<displace<kWindow>, displace_rule<kWindow>>(binder);
}

bool bind_convert_address(Binder& binder) {
  const bool from_generic = binder.take(Mod::To);
  const Space space = binder.take_space();
  if (space == Space::Shared) return bind_window<kSharedWindow>(binder, from_generic);
  if (space == Space::Local) return bind_window<kLocalWindow>(binder, from_generic);
  return bind_copy_of<u64>(binder);
}

}  // namespace

constinit const InstructionRows kMoveInstructions{
    {Opcode::Cvt, bind_convert},
    {Opcode::Cvta, taking<bind_convert_address, Mod::U64>},
    {Opcode::Mov, bind_move},
    {Opcode::Selp, bind_select},
};

}  // namespace warplab::exec
