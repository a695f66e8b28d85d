#pragma once

#include <algorithm>
#include <functional>

#include "exec/instructions/float_forms.h"
#include "exec/instructions/fragment.h"
#include "exec/numeric/arithmetic.h"
#include "exec/numeric/half.h"
#include "exec/numeric/tensor_core.h"
#include "exec/numeric/tensor_tiles.h"

// One warp's product: its fragments are gathered into whole matrices, multiplied, and dealt out
// again.
namespace warplab::exec::products {

using numeric::FactorTile;
using numeric::LaneWords;
using numeric::TensorProduct;
using Kind = MatrixElement::Kind;

struct Product {
  MatrixShape shape;
  Fragment a;
  Fragment b;
  Fragment c;
  Fragment d;
  // Where the registers of b and c start among the sources.
  std::size_t first_of_b = 0;
  std::size_t first_of_c = 0;
  // Single bits are combined by `xor` rather than multiplied.
  bool uses_xor = false;
  // How many products a tensor core adds up at once.
  std::size_t depth = 0;
  numeric::Accumulate accumulate = nullptr;
  // For a sparse product, `a` holds only the half of each row that is not zero. This is the place
  // among the sources of the metadata that says which half; its selector follows.
  std::optional<std::size_t> metadata;
  // The short way, which is tried first.
  std::optional<numeric::TileArithmetic> tiles;
};

// Call it when all else is known of a product of floats.
inline void allow_tiles(Product& product) {
  const MatrixElement& factor = product.a.element;
  if (product.metadata || product.shape.m < 16 || factor.name != product.b.element.name ||
      product.c.element.name != product.d.element.name) {
    return;
  }
  product.tiles = numeric::TileArithmetic::of(factor.format, product.d.element.format,
                                              product.depth / factor.per_register() / 4);
}

// Fills a row of `results` for each register of d, unless it returns false. `sums_of(register, n)`
// gives the lanes of c's, and needs to keep two at a time, by `n`.
template <class SumsOf>
WARPLAB_INLINE bool multiply_tiles(const Product& product, const FactorTile* a, const FactorTile* b,
                                   SumsOf sums_of, LaneWords* results) {
  const numeric::TileArithmetic& tiles = *product.tiles;
  const std::size_t along = product.shape.k * product.a.element.bits / 128;
  const std::size_t registers = product.d.element.bits / 16;
  // Tiles of a and of the sums come in stacks of two; see make_fragment.
  std::size_t at = 0;
  for (std::size_t stack = 0; stack < product.shape.m / 16; ++stack) {
    for (std::size_t column = 0; column < product.shape.n / 8; ++column) {
      for (std::size_t level = 0; level < 2; ++level, at += registers) {
        const u32* first = sums_of(at, 0);
        const u32* second = sums_of(at + registers - 1, 1);
        for (std::size_t step = 0; step < along; step += tiles.depth) {
          if (!tiles.add(&a[(stack * along + step) * 2 + level], &b[column * along + step], first,
                         second, &results[at]))
            return false;
          first = results[at].data();
          second = results[at + registers - 1].data();
        }
      }
    }
  }
  return true;
}

WARPLAB_INLINE void write_results(const Context& context, std::span<const Operand> results,
                                  unsigned warp, const LaneWords* rows) {
  for (const Operand& result : results) context.write_lanes(result, warp, (rows++)->data());
}

// Each of these defines how one kind of number is read from a register, multiplied and written.

struct Floats {
  using Number = float;
  static constexpr std::size_t kMaxFactors = 512;

  WARPLAB_INLINE static void decode(const MatrixElement& element, const u32* words, unsigned shift,
                                    u32* numbers) {
    const auto fill = [&](auto widen) WARPLAB_INLINE_LAMBDA {
      write_row(numbers, kAllLanes, [&](unsigned lane) WARPLAB_INLINE_LAMBDA {
        return numeric::bits_of(widen(words[lane] >> shift));
      });
    };
    if (element.format == numeric::kHalf) {
      fill([](u32 bits) WARPLAB_INLINE_LAMBDA { return numeric::Half::widen(bits); });
    } else if (element.bits == 8) {
      fill([&](u32 bits) { return static_cast<float>(numeric::decode(element.format, bits)); });
    } else {
      const unsigned padding = 32 - element.bits;
      const u32 kept = ~u32{0} << (32 - element.format.width());
      fill([=](u32 bits) { return std::bit_cast<float>(bits << padding & kept); });
    }
  }

  WARPLAB_INLINE static u32 encode(const Fragment& d, const u16* cells, const float* sums) {
    if (d.element.bits == 32) return numeric::bits_of(sums[cells[0]]);
    return numeric::Half::narrow(sums[cells[0]]) | numeric::Half::narrow(sums[cells[kWarpSize]])
                                                       << 16;
  }

  static void multiply(const Product& product, Mode /*mode*/, MatrixShape shape, const float* a,
                       const float* b, float* sums) {
    // mma widens 8-bit factors to halves first.
    const auto format = [&](const MatrixElement& factor) {
      return factor.bits == 8 && product.depth <= TensorProduct::kMaxDepth ? numeric::kHalf
                                                                           : factor.format;
    };
    for (std::size_t step = 0; step < shape.k; step += product.depth) {
      product.accumulate({shape.m, shape.n, product.depth, a + step, shape.k, b + step * shape.n,
                          sums, format(product.a.element), format(product.b.element),
                          product.c.element.format, product.d.element.bits == 16});
    }
  }
};

struct Integers {
  using Number = i32;
  static constexpr std::size_t kMaxFactors = 4096;

  WARPLAB_INLINE static void decode(const MatrixElement& element, const u32* words, unsigned shift,
                                    u32* numbers) {
    const auto mask = static_cast<u32>(low_bits(element.bits));
    const u32 sign = element.kind == Kind::Signed ? mask / 2 + 1 : 0;
    write_row(numbers, kAllLanes,
              [=](unsigned lane) { return ((words[lane] >> shift & mask) ^ sign) - sign; });
  }

  WARPLAB_INLINE static u32 encode(const Fragment& /*d*/, const u16* cells, const i32* sums) {
    return static_cast<u32>(sums[cells[0]]);
  }

  WARPLAB_INLINE static void multiply(const Product& product, Mode mode, MatrixShape shape,
                                      const i32* a, const i32* b, i32* sums) {
    constexpr std::size_t kWidth = 8;
    const std::size_t n = shape.n;
    const std::size_t k = shape.k;
    for (std::size_t at = 0; at < shape.m * n; at += kWidth) {
      const i32* row = a + at / n * k;
      const i32* columns = b + at % n;
      std::array<i32, kWidth> totals{};
      const auto add_up = [&](auto combine) WARPLAB_INLINE_LAMBDA {
        for (std::size_t step = 0; step < k; ++step) {
          for (std::size_t column = 0; column < kWidth; ++column) {
            totals[column] += combine(row[step], columns[step * n + column]);
          }
        }
      };
      product.uses_xor ? add_up(std::bit_xor<>{}) : add_up(std::multiplies<>{});
      for (std::size_t column = 0; column < kWidth; ++column) {
        const i64 sum = i64{sums[at + column]} + totals[column];
        const i64 limited = std::clamp<i64>(sum, INT32_MIN, INT32_MAX);
        sums[at + column] = static_cast<i32>(mode.saturate ? limited : sum);
      }
    }
  }
};

struct Doubles {
  using Number = double;
  static constexpr std::size_t kMaxFactors = 256;

  WARPLAB_INLINE static void decode(const MatrixElement& /*element*/, const u64* words,
                                    unsigned /*shift*/, u64* numbers) {
    std::copy_n(words, kWarpSize, numbers);
  }

  WARPLAB_INLINE static u64 encode(const Fragment& /*d*/, const u16* cells, const double* sums) {
    return numeric::bits_of(sums[cells[0]]);
  }

  WARPLAB_INLINE static void multiply(const Product& /*product*/, Mode mode, MatrixShape shape,
                                      const double* a, const double* b, double* sums) {
    using numeric::bits_of;
    const auto [m, n, k] = shape;
    for (unsigned at = 0; at < m * n; ++at) {
      double sum = sums[at];
      for (unsigned step = 0; step < k; ++step) {
        const double x = a[at / n * k + step];
        const double y = b[step * n + at % n];
        sum = mode.rounding == Rounding::Nearest
                  ? numeric::fused_multiply_add(x, y, sum)
                  : std::bit_cast<double>(numeric::multiply_add(numeric::kDouble, mode, bits_of(x),
                                                                bits_of(y), bits_of(sum)));
      }
      sums[at] = numeric::with_gpu_nan(sum, sum);
    }
  }
};

// `words_of(register)` gives the 32 lanes of each of the fragment's registers.
template <class Numbers, class WordsOf>
WARPLAB_INLINE void gather(const Fragment& fragment, WordsOf words_of,
                           typename Numbers::Number* matrix) {
  using Number = typename Numbers::Number;
  const u16* cells = fragment.cells.data();
  const unsigned per_register = fragment.element.per_register();
  for (std::size_t number = 0; number < fragment.registers(); ++number) {
    const LaneOf<Number>* words = words_of(number);
    for (unsigned index = 0; index < per_register; ++index, cells += kWarpSize) {
      std::array<LaneOf<Number>, kWarpSize> numbers;
      Numbers::decode(fragment.element, words, index * fragment.element.bits, numbers.data());
      for (unsigned lane = 0; lane < kWarpSize; ++lane) {
        matrix[cells[lane]] = std::bit_cast<Number>(numbers[lane]);
      }
    }
  }
}

template <class Numbers>
WARPLAB_INLINE void gather(const Context& context, const Fragment& fragment,
                           std::span<const Operand> registers, unsigned warp,
                           typename Numbers::Number* matrix) {
  using Lane = LaneOf<typename Numbers::Number>;
  gather<Numbers>(
      fragment,
      [&](std::size_t number)
          WARPLAB_INLINE_LAMBDA { return context.rows<Lane>(registers[number], 0)[warp]; },
      matrix);
}

template <class Numbers>
WARPLAB_INLINE void deal_out(const Context& context, const Fragment& d,
                             std::span<const Operand> results, unsigned warp,
                             const typename Numbers::Number* sums) {
  const u16* cells = d.cells.data();
  for (const Operand& result : results.first(d.registers())) {
    auto* row = context.row<LaneOf<typename Numbers::Number>>(result, warp);
    for (const unsigned lane : SetBits(context.threads().lanes(warp))) {
      row[lane] = Numbers::encode(d, cells + lane, sums);
    }
    cells += std::size_t{kWarpSize} * d.element.per_register();
  }
}

// For a sparse product, which row of b each element of a meets; otherwise empty.
inline std::vector<u8> sparse_places(const Op* op, const Context& context, const Product& product,
                                     unsigned warp) {
  if (!product.metadata) return {};
  const auto selector = static_cast<unsigned>(op->sources[*product.metadata + 1].constant.base);
  return places_of_sparse(product.a, context.rows<u32>(op->sources[*product.metadata], 0)[warp],
                          selector);
}

// sums += a * b.
template <class Numbers, class Number = typename Numbers::Number>
WARPLAB_INLINE void multiply(const Product& product, Mode mode, std::span<const u8> places,
                             const Number* a, const Number* b, Number* sums) {
  const auto [m, n, k] = product.shape;
  // Each row of a sparse product, and each of several stacked ones, has a second factor of its own.
  const MatrixShape part{places.empty() ? m : 1, n, product.a.columns};
  std::array<Number, Numbers::kMaxFactors> met;
  for (std::size_t row = 0; row < product.a.rows; row += part.m) {
    for (std::size_t step = 0; !places.empty() && step < part.k; ++step) {
      std::copy_n(b + std::size_t{places[row * part.k + step]} * n, n, &met[step * n]);
    }
    Numbers::multiply(product, mode, part, a + row * part.k,
                      places.empty() ? b + row / m * k * n : met.data(), sums + row * n);
  }
}

}  // namespace warplab::exec::products
