#include <warplab/harness.h>

using namespace warplab::harness;

cudaError_t scale_rows(float* matrix, const float* factors, int rows, int columns);

static void try_shape(int rows, int columns) {
  Test test("%d rows, %d columns", rows, columns);
  const std::vector<float> values = test.floats(rows * columns);
  const std::vector<float> factors = test.floats(rows, 2, 3);
  std::vector<float> scaled = values;
  for (int i = 0; i < rows * columns; ++i) scaled[i] *= factors[i / columns];

  const Array<float> matrix = test.input("matrix", values, columns);
  const cudaError_t status = scale_rows(matrix, test.input("factors", factors), rows, columns);
  test.require(status == cudaSuccess, "scale_rows should return cudaSuccess",
               "scale_rows 应当返回 cudaSuccess");
  test.expect(matrix, scaled, {.relative = 1e-6});
}

void tests() {
  try_shape(5, 33);
  try_shape(1, 1);
  try_shape(2, 1500);
  try_shape(70000, 1);
}

void workload() { try_shape(16, 256); }
