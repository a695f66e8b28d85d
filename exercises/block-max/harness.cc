#include <warplab/harness.h>

#include <algorithm>

using namespace warplab::harness;

static void try_values(int n, float most) {
  const Kernel<const float*, float*, int> block_max("block_max");
  Test test("n = %d, all below %g", n, most);
  const std::vector<float> in = test.floats(n, most - 100, most);
  std::vector<float> largest;
  for (int first = 0; first < n; first += 256) {
    largest.push_back(*std::max_element(in.begin() + first, in.begin() + std::min(first + 256, n)));
  }

  const Array<float> out = test.output<float>("out", largest.size());
  block_max.launch({blocks_for(n, 256), 256}, test.input("in", in), out, n);
  test.expect(out, largest);
  test.require(block_max.ptx().find("atom.shared") == std::string::npos,
               "block_max should use a tree, and no atomic",
               "block_max 应当使用树形归约，而不是原子操作");
}

void tests() {
  try_values(2048, 50);
  try_values(1, 50);
  try_values(33, -1);
  try_values(257, -1e6);
}

void workload() { try_values(4096, 50); }
