#include <warplab/harness.h>

#include <algorithm>
#include <climits>

using namespace warplab::harness;

static void try_size(int n) {
  const Kernel<const int*, int*, int> warp_min("warp_min");
  Test test("n = %d", n);
  const std::vector<int> in = test.ints(n, n == 1 ? INT_MAX - 9 : 1000, INT_MAX - 1);
  std::vector<int> least;
  for (int first = 0; first < n; first += 32) {
    least.push_back(*std::min_element(in.begin() + first, in.begin() + std::min(first + 32, n)));
  }

  const Array<int> out = test.output<int>("out", least.size());
  warp_min.launch({blocks_for(n, 128), 128}, test.input("in", in), out, n);
  test.expect(out, least);
}

void tests() {
  for (const int n : {64, 33, 1, 31, 500}) try_size(n);
}

void workload() { try_size(2048); }
