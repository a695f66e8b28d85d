#include "libraries/cusparse/arithmetic.h"

#include <Eigen/SparseCore>
#include <algorithm>
#include <numeric>

namespace warplab::libraries::sparse {
namespace {

// One matrix of a batch by rows, with indices that count from 0 and are all in range.
struct Compressed {
  template <class T>
  auto mapped(const Matrix& with) const {
    return Eigen::Map<const Eigen::SparseMatrix<T, Eigen::RowMajor, i64>>(
        std::ssize(offsets) - 1, columns, offsets.back(), offsets.data(), indices.data(),
        with.elements<T>());
  }

  i64 columns = 0;
  std::vector<i64> offsets;
  std::vector<i64> indices;
  // Of its values, where COO entries had to be sorted.
  std::vector<i64> order;
};

std::vector<i64> read_indices(Run& run, const Argument& argument, const View& view, i64 base,
                              i64 most) {
  std::vector<i64> indices(run.failed() ? 0 : view.rows);
  const auto read = [&](const auto* stored) {
    for (std::size_t index = 0; index < indices.size(); ++index)
      indices[index] = stored[index] - base;
  };
  view.type == CUDA_R_32I ? read(reinterpret_cast<const i32*>(view.data))
                          : read(reinterpret_cast<const i64*>(view.data));
  const auto bad =
      std::ranges::find_if(indices, [most](i64 index) { return index < 0 || index > most; });
  if (bad != indices.end()) {
    run.reject(
        argument.operand(Access::Read),
        tr("{}[{}] is {}, and must lie between {} and {}", "{}[{}] 为 {}，而它必须在 {} 和 {} 之间",
           argument.name, bad - indices.begin(), *bad + base, base, most + base));
  }
  return indices;
}

Compressed read_pattern(Run& run, const SparseMatrix& a, const View& starts, const View& indices) {
  const bool coo = a.format == CUSPARSE_FORMAT_COO;
  Compressed made{a.columns,
                  read_indices(run, a.starts, starts, a.base, coo ? a.rows - 1 : a.values.rows),
                  read_indices(run, a.indices, indices, a.base, a.columns - 1)};
  if (run.failed()) return made;
  const auto unsorted = std::ranges::is_sorted_until(made.offsets);
  if (!coo) {
    if (unsorted != made.offsets.end()) {
      run.reject(a.starts.operand(Access::Read),
                 tr("{}[{}] is less than the offset before it", "{}[{}] 小于它前面的偏移",
                    a.starts.name, unsorted - made.offsets.begin()));
    }
    return made;
  }
  if (unsorted != made.offsets.end()) {
    made.order.resize(made.indices.size());
    std::iota(made.order.begin(), made.order.end(), 0);
    std::ranges::sort(made.order, {},
                      [&](i64 entry) { return std::pair(made.offsets[entry], entry); });
    std::ranges::transform(made.order, made.indices.begin(),
                           [columns = made.indices](i64 entry) { return columns[entry]; });
  }
  const std::vector<i64> rows = std::exchange(made.offsets, std::vector<i64>(a.rows + 1));
  for (const i64 row : rows) ++made.offsets[row + 1];
  std::partial_sum(made.offsets.begin(), made.offsets.end(), made.offsets.begin());
  return made;
}

// Calls `body(index, pattern, values)` for each matrix of the batch.
void for_each_matrix(Run& run, const SparseMatrix& a, Access access, bool conjugated,
                     const std::function<void(i64, const Compressed&, const Matrix&)>& body) {
  const Batch starts = a.starts.use_all(run, Access::Read);
  const Batch indices = a.indices.use_all(run, Access::Read);
  const Batch stored = a.values.use_all(run, access);
  for (i64 index = 0; index < a.values.batch; ++index) {
    const Compressed pattern = read_pattern(run, a, starts[index], indices[index]);
    if (run.failed()) return;
    const View source = stored[index].conjugate(conjugated);
    const Matrix values(widened(source.type), source);
    for (i64 entry = 0; entry < std::ssize(pattern.order); ++entry)
      values.set(source.get(pattern.order[entry]), entry);
    body(index, pattern, values);
    if (access == Access::Update) assign(source, values);
  }
}

template <class T>
auto column_of(const Matrix& matrix, i64 column) {
  return Eigen::Map<Eigen::VectorX<T>>(matrix.elements<T>() + column * matrix.rows, matrix.rows);
}

}  // namespace

void multiply(Run& run, cusparseOperation_t op, Complex alpha, const SparseMatrix& a,
              const Batch& b, Complex beta, const Batch& c) {
  const bool conjugated = op == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE;
  for_each_matrix(
      run, a, Access::Read, conjugated,
      [&](i64 index, const Compressed& pattern, const Matrix& values) {
        const Matrix x(values.type, b[index]);
        const Matrix y(values.type, c.first.rows, c.first.columns);
        run.share(y.columns, [&](u64 number) {
          with_number(is_complex(values.type), [&, column = static_cast<i64>(number)]<class T>(T) {
            if (a.is_transposed_by(op)) {
              column_of<T>(y, column).noalias() +=
                  pattern.mapped<T>(values).transpose() * column_of<T>(x, column);
            } else {
              column_of<T>(y, column).noalias() +=
                  pattern.mapped<T>(values) * column_of<T>(x, column);
            }
          });
        });
        combine(c[index], {alpha, y}, unless_zero(beta, c[index]));
      });
}

void solve(Run& run, cusparseOperation_t op, Complex alpha, const SparseMatrix& a, const View& x,
           const View& y) {
  const bool conjugated = op == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE;
  const bool lower =
      (a.fill == CUSPARSE_FILL_MODE_LOWER) == (op == CUSPARSE_OPERATION_NON_TRANSPOSE);
  const bool unit = a.diagonal == CUSPARSE_DIAG_TYPE_UNIT;
  for_each_matrix(
      run, a, Access::Read, conjugated, [&](i64, const Compressed& pattern, const Matrix& values) {
        // Eigen gets a sorted lower triangle with all of its diagonal: an upper one, from its other
        // corner.
        const auto place = [&](i64 index) { return lower ? index : a.rows - 1 - index; };
        std::vector<Eigen::Triplet<Complex, i64>> entries;
        for (i64 row = 0; row < a.rows; ++row) {
          entries.emplace_back(row, row, unit ? 1 : 0);
          for (i64 entry = pattern.offsets[row]; entry < pattern.offsets[row + 1]; ++entry) {
            i64 down = place(row);
            i64 along = place(pattern.indices[entry]);
            if (a.is_transposed_by(op)) std::swap(down, along);
            if (down > along || (down == along && !unit))
              entries.emplace_back(down, along, values.get(entry));
          }
        }
        Eigen::SparseMatrix<Complex, Eigen::RowMajor, i64> triangle(a.rows, a.rows);
        triangle.setFromTriplets(entries.begin(), entries.end());
        const Matrix unknown(CUDA_C_64F, lower ? x : x.upside_down());
        auto column = column_of<Complex>(unknown, 0);
        triangle.triangularView<Eigen::Lower>().solveInPlace(column);
        combine(lower ? y : y.upside_down(), {alpha, unknown});
      });
}

// Eigen has only a variant that adds entries.
i64 factorise(Run& run, const SparseMatrix& a) {
  i64 first_without_pivot = -1;
  const auto eliminate = [&](i64, const Compressed& pattern, const Matrix& wide) {
    const auto& [columns, offsets, indices, order] = pattern;
    double* values = wide.elements<double>();
    // By row, the entry on the diagonal; by column, the entry of the row in hand.
    std::vector<i64> pivots(a.rows, -1);
    std::vector<i64> own(a.rows, -1);
    for (i64 row = 0; row < a.rows; ++row) {
      for (i64 entry = offsets[row]; entry < offsets[row + 1]; ++entry) own[indices[entry]] = entry;
      for (i64 entry = offsets[row]; entry < offsets[row + 1] && indices[entry] < row; ++entry) {
        const i64 pivot = pivots[indices[entry]];
        if (pivot < 0) continue;
        values[entry] /= values[pivot];
        for (i64 above = pivot + 1; above < offsets[indices[entry] + 1]; ++above) {
          if (own[indices[above]] >= offsets[row])
            values[own[indices[above]]] -= values[entry] * values[above];
        }
      }
      if (own[row] >= offsets[row]) pivots[row] = own[row];
      if (first_without_pivot < 0 && (pivots[row] < 0 || values[pivots[row]] == 0))
        first_without_pivot = row + a.base;
    }
  };
  for_each_matrix(run, a, Access::Update, false, eliminate);
  return first_without_pivot;
}

}  // namespace warplab::libraries::sparse
