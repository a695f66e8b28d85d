#include <warplab/harness.h>

#include <algorithm>

using namespace warplab::harness;

static void try_values(int n, int least, int limit) {
  const Kernel<int*, int, int> clip("clip");
  Test test("n = %d, limit = %d", n, limit);
  const std::vector<int> before = test.ints(n, least, 99);
  std::vector<int> clipped = before;
  for (int& value : clipped) value = std::min(value, limit);

  const Array<int> values = test.input("values", before);
  clip.launch({blocks_for(n, 256), 256}, values, limit, n);
  test.expect(values, clipped);
  // The compiler puts this comment before each asm statement.
  test.require(clip.ptx().find("begin inline asm") != std::string::npos,
               "clip should still make its comparison in inline PTX",
               "clip 仍应使用内联 PTX 来比较");
}

void tests() {
  try_values(33, 0, 50);
  try_values(300, -99, 50);
  try_values(31, -99, -5);
  try_values(1, 0, 0);
}
