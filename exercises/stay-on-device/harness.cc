#include <warplab/harness.h>

using namespace warplab::harness;

void simulate(float* heat, int n, int steps);

static void try_run(int n, int steps) {
  Test test("n = %d, %d steps", n, steps);
  std::vector<float> heat = test.floats(n, 0, 100);
  std::vector<double> state(heat.begin(), heat.end());
  for (int step = 0; step < steps; ++step) {
    const std::vector<double> old = state;
    for (int i = 0; i < n; ++i) state[i] = (old[(i + n - 1) % n] + old[i] + old[(i + 1) % n]) / 3;
  }

  simulate(heat.data(), n, steps);
  test.expect("heat", heat, state, {.absolute = 1e-3});
}

void tests() {
  try_run(300, 4);
  try_run(33, 3);
  try_run(1, 1);
  try_run(31, 0);
}

// Too many for a fixed grid, or for one that is swapped with its block.
void workload() { try_run(1100000, 2); }
