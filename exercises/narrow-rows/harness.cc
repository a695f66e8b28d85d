#include <warplab/harness.h>

using namespace warplab::harness;

static void try_shape(int rows, int columns, int blocks = 4, int threads = 128) {
  const Kernel<float*, const float*, int, int> add_bias("add_bias");
  Test test("%d rows, %d columns, <<<%d, %d>>>", rows, columns, blocks, threads);
  const std::vector<float> values = test.floats(rows * columns);
  const std::vector<float> bias = test.floats(columns);
  std::vector<float> sums = values;
  for (int i = 0; i < rows * columns; ++i) sums[i] += bias[i % columns];

  const Array<float> matrix = test.input("matrix", values, columns);
  add_bias.launch({blocks, threads}, matrix, test.input("bias", bias), rows, columns);
  test.expect(matrix, sums, {.absolute = 1e-6});
}

void tests() {
  try_shape(700, 3);
  try_shape(1, 1);
  try_shape(5, 33);
  try_shape(31, 100, 3, 96);
}

void workload() { try_shape(16384, 3, 16); }
