// mma, its sparse forms and wmma.mma, whose factors are all in registers.
#include <algorithm>

#include "exec/instructions/matrix_product.h"
#include "exec/instructions/table.h"

namespace warplab::exec {
namespace {

using namespace products;

WARPLAB_INLINE bool try_tiles(const Op* op, const Context& context, const Product& product,
                              unsigned warp) {
  constexpr std::size_t kMostRegisters = 8;
  std::array<FactorTile, kMostRegisters> a;
  std::array<FactorTile, kMostRegisters> b;
  alignas(64) std::array<LaneWords, kMostRegisters> results;
  const auto source = [&](std::size_t index, std::size_t scratch) WARPLAB_INLINE_LAMBDA {
    return context.rows<u32>(op->sources[index], scratch)[warp];
  };
  const std::size_t along = product.shape.k * product.a.element.bits / 128;
  for (std::size_t tile = 0; tile < product.shape.m / 8 * along; ++tile)
    product.tiles->prepare_a(source(tile, 0), a[tile]);
  for (std::size_t tile = 0; tile < product.shape.n / 8 * along; ++tile)
    product.tiles->prepare_b(source(product.first_of_b + tile, 0), b[tile]);
  const auto sums_of = [&](std::size_t index, std::size_t scratch) WARPLAB_INLINE_LAMBDA {
    return source(product.first_of_c + index, scratch);
  };
  if (!multiply_tiles(product, a.data(), b.data(), sums_of, results.data())) return false;
  write_results(context, op->results, warp, results.data());
  return true;
}

template <class Numbers>
WARPLAB_INLINE const Op* run_product(const Op* op, Context& context) {
  using Number = typename Numbers::Number;
  const Product& product = op->attached<Product>();
  std::array<Number, Numbers::kMaxFactors> a;
  std::array<Number, Numbers::kMaxFactors> b;
  std::array<Number, TensorProduct::kMaxSums> sums;
  const std::array inputs{std::tuple(&product.a, std::size_t{0}, a.data()),
                          std::tuple(&product.b, product.first_of_b, b.data()),
                          std::tuple(&product.c, product.first_of_c, sums.data())};
  for (const unsigned warp : context.threads().warps()) {
    if constexpr (std::is_same_v<Numbers, Floats>) {
      if (product.tiles && try_tiles(op, context, product, warp)) continue;
    }
    for (const auto& [fragment, first, matrix] : inputs) {
      gather<Numbers>(context, *fragment, op->sources.subspan(first), warp, matrix);
    }
    multiply<Numbers>(product, op->mode, sparse_places(op, context, product, warp), a.data(),
                      b.data(), sums.data());
    deal_out<Numbers>(context, product.d, op->results, warp, sums.data());
  }
  return context.finish(op);
}

// The types of d, a, b and c. WMMA on halves names only the first and the last.
std::optional<std::array<MatrixElement, 4>> take_elements(Binder& binder) {
  std::vector<MatrixElement> named;
  while (!binder.everything_taken()) {
    const auto element = take_matrix_element(binder);
    if (!element) return std::nullopt;
    named.push_back(*element);
  }
  const MatrixElement half{Mod::F16, 16, Kind::Floating, numeric::kHalf};
  if (named.size() == 2) return std::array{named[0], half, half, named[1]};
  if (named.size() == 4) return std::array{named[0], named[1], named[2], named[3]};
  return std::nullopt;
}

template <class Numbers>
bool use_numbers(Binder& binder, Product product) {
  const bool fits =
      std::max(product.a.cells.size(), product.b.cells.size()) <= Numbers::kMaxFactors;
  const Width width = detail::kWidthOf<typename Numbers::Number>;
  binder.attach(std::move(product));
  return fits && binder.expect_all(binder.results(), width) &&
         binder.expect_all(binder.sources(), width) &&
         binder.use(for_this_cpu<run_product<Numbers>>());
}

bool use_product(Binder& binder, Product product) {
  const bool is_wmma = binder.instruction.is(Opcode::Wmma);
  const MatrixElement factor = product.a.element;
  const bool repeats = is_wmma && factor.name == Mod::F16;
  product.first_of_b = repeats ? kWmmaHalfRegisters : product.a.registers();
  product.first_of_c = product.first_of_b + (repeats ? kWmmaHalfRegisters : product.b.registers());
  const std::size_t end_of_c = product.first_of_c + product.c.registers();
  if (product.a.columns < product.shape.k) product.metadata = end_of_c;
  if (binder.results().size() != product.d.registers() ||
      binder.sources().size() != end_of_c + (product.metadata ? 2 : 0)) {
    return false;
  }
  const auto is_alike = [&](const Fragment* other) {
    return (other->element.kind == Kind::Floating) == (factor.kind == Kind::Floating) &&
           other->element.width() == factor.width();
  };
  if (!std::ranges::all_of(std::array{&product.b, &product.c, &product.d}, is_alike)) return false;
  if (factor.kind != Kind::Floating) return use_numbers<Integers>(binder, std::move(product));
  if (factor.bits == 64) return use_numbers<Doubles>(binder, std::move(product));
  const std::size_t deepest = is_wmma && factor.name == Mod::TF32 ? 4 : TensorProduct::kMaxDepth;
  product.depth = std::min<std::size_t>(product.a.columns, deepest);
  product.accumulate =
      allows_shortcuts(binder) ? numeric::fast_accumulate() : numeric::accumulate_by_definition;
  if (allows_shortcuts(binder)) allow_tiles(product);
  return use_numbers<Floats>(binder, std::move(product));
}

bool bind_product(Binder& binder) {
  if (binder.instruction.is(Opcode::Wmma) && !binder.take(Mod::Mma)) return false;
  binder.ignore({Mod::Sync, Mod::Aligned, Mod::Popc, Mod::And});
  const bool uses_xor = binder.take(Mod::Xor);
  const bool is_sparse = binder.take_one_of({Mod::Sparse, Mod::SparseOrdered}).has_value();
  take_float_mode(binder).saturate = binder.take(Mod::Satfinite);
  const auto shape = take_matrix_shape(binder);
  const bool a_by_rows = binder.take_next() == Mod::Row;
  const bool b_by_rows = binder.take_next() == Mod::Row;
  const auto elements = take_elements(binder);
  if (!shape || !elements) return false;
  const auto& [d, a, b, c] = *elements;
  if (binder.op.mode.saturate && a.kind == Kind::Floating) return false;
  if (is_sparse && !can_be_sparse(*shape, a)) return false;

  const bool is_stacked = *shape == MatrixShape{8, 8, 4} && a.name == Mod::F16;
  const auto fragment = [&](MatrixRole role, MatrixElement element, bool by_rows) {
    const MatrixShape held{shape->m, shape->n,
                           is_sparse && role == MatrixRole::A ? shape->k / 2 : shape->k};
    return is_stacked ? make_stacked_fragment(role, element, by_rows)
                      : make_fragment(held, role, element).value_or(Fragment{element});
  };
  Product product{*shape, fragment(MatrixRole::A, a, a_by_rows),
                  fragment(MatrixRole::B, b, b_by_rows), fragment(MatrixRole::Sums, c, true),
                  fragment(MatrixRole::Sums, d, true)};
  product.uses_xor = uses_xor;
  const auto exists = [](const Fragment* made) { return !made->cells.empty(); };
  return std::ranges::all_of(std::array{&product.a, &product.b, &product.c, &product.d}, exists) &&
         use_product(binder, std::move(product));
}

}  // namespace

constinit const InstructionRows kMatrixMultiplyInstructions{
    {Opcode::Mma, bind_product},
    {Opcode::Wmma, bind_product},
};

}  // namespace warplab::exec
