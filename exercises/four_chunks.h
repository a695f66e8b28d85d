// Shared by the exercises in which `process` adds 1 to four chunks of pinned memory.
#pragma once

#include <warplab/harness.h>

void process(int* host, int* device, int size);

inline void try_chunks(int size) {
  warplab::harness::Test test("chunks of %d", size);
  const int n = 4 * size;
  std::vector<int> values = test.ints(n, 0, 999);
  int* host = test.pinned(values);
  for (int& value : values) ++value;

  process(host, test.unset<int>("device", n), size);
  test.expect("host", std::vector<int>(host, host + n), values);
}
