#pragma once

#include <cstring>
#include <tuple>
#include <typeinfo>
#include <utility>

#include "exec/binding/binder.h"
#include "exec/context.h"

// A lanewise instruction is defined by one plain function of one thread's values:
//
//   u32 population_count(u64 a);        return bind_plain<population_count>(binder);
//   float add(Mode, float a, float b);  return bind_fast<add>(binder);
//
// Its parameters are the sources in order, after an optional Mode. bool is a predicate; any other
// type of up to 8 bytes is a register's bits. A std::pair, tuple or array gives several results.
// Either way it runs just once when all sources are uniform. bind_fast also compiles it into a
// vector loop, which computes inactive lanes too: it suits one result and no loops or calls.
namespace warplab::exec {

// Gives the result of uniform or affine sources without visiting lanes, or else Value::varying().
using AffineRule = Value (*)(const Op*, Context&, const Value* sources);

inline constexpr std::size_t kMaxLanewiseOperands = 8;

// The files that define instructions are compiled once more, to bitcode for src/codegen.
#ifdef WARPLAB_BITCODE
inline constexpr bool kIsBitcode = true;
#else
inline constexpr bool kIsBitcode = false;
#endif

// Runs Op::definition in each thread.
const Op* run_each_lane(const Op* op, Context& context);
// Runs Op::definition once if the sources are uniform, or else in each thread.
const Op* run_plain(const Op* op, Context& context);
// Op::definition applied to uniform or affine sources, if that seems worth keeping as a pattern.
Value derive_pattern(const Op* op, Context& context, const Value* sources);

// Specialise it with a cheaper function of a warp's rows, which gives F's results or returns false.
template <auto F>
inline constexpr std::nullptr_t kGuessOf = nullptr;

namespace detail {

template <class T>
using RegisterOf = std::conditional_t<std::is_same_v<T, bool>, bool, LaneOf<T>>;

template <class T>
constexpr Width kWidthOf = std::is_same_v<T, bool> ? Width::Predicate
                           : sizeof(T) > 4         ? Width::Wide
                                                   : Width::Narrow;

template <class T>
using BitsOf =
    std::conditional_t<sizeof(T) == 1, u8, std::conditional_t<sizeof(T) == 2, u16, LaneOf<T>>>;

template <class T>
WARPLAB_INLINE T from_bits(u64 bits) {
  if constexpr (std::is_same_v<T, bool>) {
    return (bits & 1) != 0;
  } else {
    return std::bit_cast<T>(static_cast<BitsOf<T>>(bits));
  }
}

// Narrow signed integers are sign-extended, as ld and cvt require.
template <class T>
WARPLAB_INLINE LaneOf<T> to_bits(T value) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<LaneOf<T>>(value);  // NOLINT(bugprone-signed-char-misuse)
  } else {
    return std::bit_cast<BitsOf<T>>(value);
  }
}

template <class T>
concept Several = requires { std::tuple_size<T>::value; };

template <class T>
WARPLAB_INLINE auto as_tuple(T results) {
  if constexpr (Several<T>) {
    return results;
  } else {
    return std::tuple(results);
  }
}

template <auto F, bool kTakesMode, class R, class... Args>
struct Definition {
  static constexpr std::size_t kSources = sizeof...(Args);
  static_assert(kSources <= kMaxLanewiseOperands);
  using Indices = std::index_sequence_for<Args...>;

  static constexpr std::array<Width, kSources> kSourceWidths{kWidthOf<Args>...};
  static constexpr auto kResultWidths = []<std::size_t... I>(std::index_sequence<I...>) {
    using Results = decltype(as_tuple(std::declval<R>()));
    return std::array<Width, sizeof...(I)>{kWidthOf<std::tuple_element_t<I, Results>>...};
  }(std::make_index_sequence<std::tuple_size_v<decltype(as_tuple(std::declval<R>()))>>{});

  WARPLAB_INLINE static R call([[maybe_unused]] Mode mode, Args... args) {
    if constexpr (kTakesMode) {
      return F(mode, args...);
    } else {
      return F(args...);
    }
  }

  static void one_lane(Mode mode, const u64* sources, u64* results) {
    const auto computed = [&]<std::size_t... I>(std::index_sequence<I...>) {
      return as_tuple(call(mode, from_bits<Args>(sources[I])...));
    }(Indices{});
    std::apply([&](auto... each) { ((*results++ = to_bits(each)), ...); }, computed);
  }

  // The same for src/codegen, with each value as wide as its register. Results are 8 bytes apart.
  [[gnu::flatten]] static void in_bitcode(Mode mode, u64* results, RegisterOf<Args>... sources) {
    const auto store = [&]<class T>(T each) {
      const RegisterOf<T> bits = to_bits(each);
      std::memcpy(results++, &bits, sizeof bits);
    };
    std::apply([&](auto... each) { (store(each), ...); },
               as_tuple(call(mode, from_bits<Args>(sources)...)));
  }

  template <class T>
  WARPLAB_INLINE static auto rows_of(const Context& context, const Operand& source,
                                     std::size_t scratch) {
    if constexpr (std::is_same_v<T, bool>) {
      return context.mask_rows(source);
    } else {
      return context.rows<LaneOf<T>>(source, scratch);
    }
  }

  template <class T, class Row>
  WARPLAB_INLINE static T element(Row row, unsigned lane) {
    if constexpr (std::is_same_v<T, bool>) {
      return (row & kLaneBit[lane]) != 0;
    } else {
      return from_bits<T>(row[lane]);
    }
  }

  template <class Out, class... Row>
  WARPLAB_INLINE static bool guess_warp([[maybe_unused]] Out* row, [[maybe_unused]] LaneMask active,
                                        [[maybe_unused]] Row... rows) {
    if constexpr (kGuessOf<F> != nullptr) {
      std::array<Out, kWarpSize> guesses;
      if (!kGuessOf<F>(guesses.data(), rows...)) return false;
      write_row(row, active, [&](unsigned lane) WARPLAB_INLINE_LAMBDA { return guesses[lane]; });
    }
    return kGuessOf<F> != nullptr;
  }

  template <class Out, class... Row>
  WARPLAB_INLINE static void sweep_warp(Mode mode, Out* out, unsigned warp, LaneMask active,
                                        Row... rows) {
    const auto compute = [=](unsigned lane) WARPLAB_INLINE_LAMBDA {
      return to_bits(call(mode, element<Args>(rows, lane)...));
    };
    if constexpr (std::is_same_v<R, bool>) {
      LaneMask bits = 0;
      WARPLAB_VECTORIZE
      for (unsigned lane = 0; lane < kWarpSize; ++lane)
        bits |= (0U - compute(lane)) & kLaneBit[lane];
      out[warp] = (out[warp] & ~active) | (bits & active);
    } else if (!guess_warp(out + std::size_t{warp} * kWarpSize, active, rows...)) {
      write_row(out + std::size_t{warp} * kWarpSize, active, compute);
    }
  }

  template <class... Source>
  WARPLAB_INLINE static void sweep(const Op* op, const Context& context, Source... sources) {
    const Operand& result = op->results[0];
    const Mode mode = op->mode;
    const ThreadSet& threads = context.threads();
    const LaneMask also_written = result.owns_all_lanes ? kAllLanes : 0;
    LaneOf<R>* out = context.lanes<LaneOf<R>>(result);
    if constexpr (std::is_same_v<R, bool>) out = context.masks(result);
    for (const unsigned warp : threads.warps()) {
      sweep_warp(mode, out, warp, threads.lanes(warp) | also_written, sources[warp]...);
    }
  }

  template <AffineRule kRule, std::size_t... I>
  WARPLAB_INLINE static Value evaluate(const Op* op, Context& context, std::index_sequence<I...>) {
    const std::array<Value, kSources> sources{context.value(op->sources[I])...};
    if ((sources[I].is_uniform() && ...)) {
      return {to_bits(call(op->mode, from_bits<Args>(sources[I].base)...))};
    }
    if (!(sources[I].is_varying() || ...)) {
      if constexpr (kRule != nullptr) {
        const Value affine = kRule(op, context, sources.data());
        if (!affine.is_varying()) return affine;
      } else if constexpr (kKeepsPatterns) {
        const Value affine = derive_pattern(op, context, sources.data());
        if (!affine.is_varying()) return affine;
      }
    }
    sweep(op, context, rows_of<Args>(context, op->sources[I], I)...);
    return Value::varying();
  }

  template <AffineRule kRule>
  WARPLAB_INLINE static const Op* run_fast(const Op* op, Context& context) {
    context.set(op->results[0], evaluate<kRule>(op, context, Indices{}));
    return op + 1;
  }

  // Only integers end up in addresses, where a pattern pays for itself.
  static constexpr bool kKeepsPatterns = std::is_integral_v<R> && !std::is_same_v<R, bool> &&
                                         (std::is_integral_v<Args> && ...) &&
                                         kSources <= Derivation::kMaxSources;

  // Patterns wrap at 32 or 64 bits only.
  static constexpr bool kFollowsRules = ((sizeof(Args) >= 4 || std::is_same_v<Args, bool>) && ...);

  static bool bind(Binder& binder, Handler handler) {
    if constexpr (kIsBitcode) {
      binder.op.definition = reinterpret_cast<LaneFunction>(&in_bitcode);
    } else {
      binder.op.definition = one_lane;
    }
    binder.op.definition_name = typeid(Definition).name();
    binder.op.keeps_patterns = kKeepsPatterns;
    return binder.expect(kResultWidths, kSourceWidths) &&
           binder.use(binder.instrumentation.plain_definitions ? run_each_lane : handler);
  }
};

template <auto F, class R, class... Args>
Definition<F, false, R, Args...> definition_of(R (*)(Args...));
template <auto F, class R, class... Args>
Definition<F, true, R, Args...> definition_of(R (*)(Mode, Args...));

template <auto F>
using DefinitionOf = decltype(definition_of<F>(F));

}  // namespace detail

template <auto F>
bool bind_plain(Binder& binder) {
  return detail::DefinitionOf<F>::bind(binder, run_plain);
}

template <auto F, AffineRule kRule = nullptr>
bool bind_fast(Binder& binder) {
  using Definition = detail::DefinitionOf<F>;
  if constexpr (kIsBitcode) {
    return Definition::bind(binder, nullptr);
  } else {
    constexpr AffineRule kFollowed = Definition::kFollowsRules ? kRule : nullptr;
    return Definition::bind(binder, for_this_cpu<&Definition::template run_fast<kFollowed>>());
  }
}

}  // namespace warplab::exec
