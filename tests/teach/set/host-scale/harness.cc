#include <warplab/harness.h>

using namespace warplab::harness;

void scale(int* values, int n);

void tests() {
  Test test("n = 100");
  std::vector<int> values = test.ints(100, 1, 99);
  std::vector<int> doubled = values;
  for (int& value : doubled) value *= 2;
  scale(values.data(), 100);
  test.expect("values", values, doubled);
}

void workload() { tests(); }
