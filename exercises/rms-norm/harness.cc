#include <warplab/harness.h>

#include <cmath>
#include <numeric>

using namespace warplab::harness;

static void try_shape(int rows, int columns, float most) {
  const Kernel<const float*, const float*, float*, int> rms_norm("rms_norm");
  Test test("%d rows, %d columns, values within %g", rows, columns, most);
  const std::vector<float> x = test.floats(rows * columns, -most, most);
  const std::vector<float> weight = test.floats(columns, 1, 2);
  std::vector<double> normalised;
  for (auto row = x.begin(); row != x.end(); row += columns) {
    const double mean = std::inner_product(row, row + columns, row, 0.0) / columns;
    for (int i = 0; i < columns; ++i) {
      normalised.push_back(row[i] * weight[i] / std::sqrt(mean + 1e-5));
    }
  }

  const Array<float> y = test.output<float>("y", x.size(), columns);
  rms_norm.launch({rows, 128}, test.input("x", x, columns), test.input("weight", weight), y,
                  columns);
  test.expect(y, normalised, {.absolute = 1e-6, .relative = 1e-4});
}

void tests() {
  try_shape(2, 128, 1);
  try_shape(3, 1, 1);
  try_shape(2, 33, 1e-3F);
  try_shape(3, 1000, 10);
  try_shape(1, 5000, 1);  // Too long for a copy of the row that has a guessed size.
}

void workload() { try_shape(16, 1024, 1); }
