#include <warplab/harness.h>

using namespace warplab::harness;

static void try_sizes(int in_size, int out_size) {
  const Kernel<const int*, int, int*, int> resample("resample");
  Test test("%d samples to %d", in_size, out_size);
  const std::vector<int> in = test.ints(in_size, -30000, 30000);
  std::vector<int> picked(out_size);
  for (std::size_t i = 0; i < picked.size(); ++i) picked[i] = in[i * in_size / out_size];

  const Array<int> out = test.output<int>("out", out_size);
  resample.launch({blocks_for(out_size, 256), 256}, test.input("in", in), in_size, out, out_size);
  test.expect(out, picked);
}

void tests() {
  try_sizes(1000, 33);
  try_sizes(1, 300);
  try_sizes(96001, 48000);
  // A ratio that was rounded, even to a double, falls just short of some whole numbers here.
  try_sizes(700, 500);
}

void workload() { try_sizes(6000, 4096); }
