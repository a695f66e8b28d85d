#include <warplab/harness.h>

#include <algorithm>
#include <cmath>

using namespace warplab::harness;

static void try_scores(int columns, float least, float most) {
  constexpr int kRows = 16;
  const Kernel<const float*, float*, int> log_sum_exp("log_sum_exp");
  Test test("%d columns, scores from %g to %g", columns, least, most);
  const std::vector<float> scores = test.floats(kRows * columns, least, most);
  std::vector<double> results;
  for (auto row = scores.begin(); row != scores.end(); row += columns) {
    const double largest = *std::max_element(row, row + columns);
    double sum = 0;
    for (int i = 0; i < columns; ++i) sum += std::exp(row[i] - largest);
    results.push_back(largest + std::log(sum));
  }

  const Array<float> out = test.output<float>("out", kRows);
  log_sum_exp.launch({kRows, 32}, test.input("scores", scores, columns), out, columns);
  test.expect(out, results, {.absolute = 1e-4, .relative = 1e-6});
}

void tests() {
  try_scores(100, -3, 3);
  try_scores(33, 95, 105);
  try_scores(31, -1005, -995);
  try_scores(31, -3e20, -1e20);
  try_scores(70, -500, 500);
  try_scores(1, -500, 500);
}

void workload() { try_scores(256, -3, 3); }
