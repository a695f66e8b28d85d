#include <warplab/harness.h>

using namespace warplab::harness;

static void try_size(int n, int reads) {
  const Kernel<const int*, int, int*, int> count_bases("count_bases");
  Test test("n = %d, %d reads", n, reads);
  const std::vector<int> bases = test.ints(reads * n, 0, 3);
  std::vector<int> tallies(4 * n);
  for (int i = 0; i < reads * n; ++i) ++tallies[bases[i] * n + i % n];

  const Array<int> counts = test.output<int>("counts", 4 * n, n);
  count_bases.launch({blocks_for(n, 256), 256}, test.input("bases", bases), reads, counts, n);
  test.expect(counts, tallies);
}

void tests() {
  try_size(300, 7);
  try_size(1, 1);
  try_size(33, 50);
  try_size(2, 1200);  // Too many for counters of one byte.
}

void workload() { try_size(4096, 20); }
