#pragma once

#include <warplab/harness.h>

inline void try_size(int n) {
  using namespace warplab::harness;
  Test test("n = %d", n);
  const std::vector<float> a = test.floats(n);
  const Array<float> c = test.output<float>("c", n);
  const Kernel<const float*, const float*, float*, int> add("add");
  add.launch({blocks_for(n, 256), 256}, test.input("a", a), test.input("b", a), c, n);
  std::vector<float> doubled = a;
  for (float& value : doubled) value *= 2;
  test.expect(c, doubled, {.absolute = 1e-5});
}
