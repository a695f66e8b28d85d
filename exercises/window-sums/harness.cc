#include <warplab/harness.h>

#include <algorithm>

using namespace warplab::harness;

static void try_size(int n) {
  const Kernel<const int*, int*, int> window_sums("window_sums");
  Test test("n = %d", n);
  const std::vector<int> in = test.ints(n, 1, 99);
  std::vector<int> sums(n);
  for (int i = 0; i < n; ++i) {
    for (int at = std::max(i - 8, 0); at <= std::min(i + 8, n - 1); ++at) sums[i] += in[at];
  }

  const Array<int> out = test.output<int>("out", n);
  window_sums.launch({blocks_for(n, 128), 128}, test.input("in", in), out, n);
  test.expect(out, sums);
}

void tests() {
  for (const int n : {128, 1, 31, 129, 500}) try_size(n);
}

void workload() { try_size(2048); }
