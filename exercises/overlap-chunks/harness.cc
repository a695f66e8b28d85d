#include <warplab/harness.h>

using namespace warplab::harness;

void process(int* host, int* device, int size);

static void try_size(int size) {
  Test test("chunks of %d", size);
  const int n = 4 * size;
  std::vector<int> values = test.ints(n, 0, 999);
  int* host = test.pinned(values);
  for (int& value : values) ++value;

  process(host, test.unset<int>("device", n), size);
  test.expect("host", std::vector<int>(host, host + n), values);
}

void tests() {
  for (const int size : {1000, 1, 33}) try_size(size);
}

void workload() { try_size(131072); }
