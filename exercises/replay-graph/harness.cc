#include <warplab/harness.h>

using namespace warplab::harness;

void add_rows(const int* matrix, int rows, int* total, int n);

static void try_shape(int rows, int n) {
  Test test("%d rows of %d", rows, n);
  const std::vector<int> matrix = test.ints(rows * n, 0, 999);
  std::vector<int> sums(n);
  const Array<int> total = test.input("total", sums);
  for (int i = 0; i < rows * n; ++i) sums[i % n] += matrix[i];

  add_rows(test.input("matrix", matrix, n), rows, total, n);
  test.expect(total, sums);
}

void tests() {
  try_shape(1, 33);
  try_shape(5, 300);
  try_shape(20, 1);
}
