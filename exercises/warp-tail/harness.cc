#include <warplab/harness.h>

using namespace warplab::harness;

static void try_size(int n) {
  const Kernel<const int*, int*, int> block_sums("block_sums");
  Test test("n = %d", n);
  const std::vector<int> in = test.ints(n, 1, 99);
  std::vector<int> sums(blocks_for(n, 64));
  for (int i = 0; i < n; ++i) sums[i / 64] += in[i];

  const Array<int> out = test.output<int>("out", sums.size());
  block_sums.launch({blocks_for(n, 64), 64}, test.input("in", in), out, n);
  test.expect(out, sums);
}

void tests() {
  for (const int n : {64, 1, 33, 300}) try_size(n);
}

void workload() { try_size(1024); }
