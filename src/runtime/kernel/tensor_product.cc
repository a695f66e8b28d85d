#include <algorithm>
#include <vector>

#include "exec/numeric/half.h"
#include "exec/numeric/tensor_core.h"
#include "runtime/kernel/run.h"

namespace warplab::runtime {
namespace {

constexpr i64 kTileSide = exec::numeric::TensorProduct::kMaxDepth;
using FloatTile = std::array<float, kTileSide * kTileSide>;

i64 tiles_in(i64 elements) { return (elements + kTileSide - 1) / kTileSide; }

// Calls `visit` with each element of the matrix that a tile covers, and its place in the tile.
void for_tile(const TensorCoreProduct::Floats& matrix, i64 down, i64 across, auto visit) {
  for (i64 row = down * kTileSide; row < std::min(matrix.rows, (down + 1) * kTileSide); ++row) {
    const i64 end = std::min(matrix.columns, (across + 1) * kTileSide);
    for (i64 column = across * kTileSide; column < end; ++column) {
      visit(matrix.data[row * matrix.row_step + column * matrix.column_step],
            row % kTileSide * kTileSide + column % kTileSide);
    }
  }
}

FloatTile tile_of(const TensorCoreProduct::Floats& matrix, i64 down, i64 across) {
  FloatTile tile{};
  for_tile(matrix, down, across, [&](float element, i64 place) { tile[place] = element; });
  return tile;
}

}  // namespace

void multiply_in_tiles(LibraryRun& run, const TensorCoreProduct& product) {
  using namespace exec::numeric;
  const i64 high = tiles_in(product.a.rows);
  const i64 deep = tiles_in(product.a.columns);
  const i64 wide = tiles_in(product.b.columns);
  std::vector<FloatTile> a_tiles;
  for (i64 at = 0; at < high * deep; ++at)
    a_tiles.push_back(tile_of(product.a, at / deep, at % deep));
  const Format factors = product.has_bfloats ? kBfloat : kHalf;
  const Accumulate accumulate = fast_accumulate();

  run.share(wide, [&](u64 part) {
    const auto across = static_cast<i64>(part);
    std::vector<FloatTile> b_tiles;
    for (i64 step = 0; step < deep; ++step) b_tiles.push_back(tile_of(product.b, step, across));
    for (i64 down = 0; down < high; ++down) {
      FloatTile sums{};
      for (i64 step = 0; step < deep; ++step) {
        accumulate({kTileSide, kTileSide, kTileSide, a_tiles[down * deep + step].data(), kTileSide,
                    b_tiles[step].data(), sums.data(), factors, factors,
                    product.sums_halves ? kHalf : kSingle, product.sums_halves});
        if (!product.sums_halves) continue;
        for (float& sum : sums) sum = Half::widen(Half::narrow(sum));
      }
      for_tile(product.result, down, across,
               [&](float& element, i64 place) { element = sums[place]; });
    }
  });
}

}  // namespace warplab::runtime
