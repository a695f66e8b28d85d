#include <warplab/harness.h>

using namespace warplab::harness;

void weighted_errors(const float* guess, const float* truth, const float* weight, float* out,
                     int n);

static void try_size(int n) {
  Test test("n = %d", n);
  const std::vector<float> guess = test.floats(n);
  const std::vector<float> truth = test.floats(n);
  const std::vector<float> weight = test.floats(n, 0, 1);
  std::vector<float> errors(n);
  for (int i = 0; i < n; ++i) errors[i] = (guess[i] - truth[i]) * (guess[i] - truth[i]) * weight[i];

  const Array<float> out = test.output<float>("out", n);
  weighted_errors(test.input("guess", guess), test.input("truth", truth),
                  test.input("weight", weight), out, n);
  test.expect(out, errors, {.absolute = 1e-5});
}

void tests() {
  for (const int n : {1000, 1, 33}) try_size(n);
}

// Too many for a fixed grid, or for one that is swapped with its block.
void workload() { try_size(1100000); }
