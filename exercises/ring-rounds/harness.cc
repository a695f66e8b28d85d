#include <warplab/harness.h>

using namespace warplab::harness;

static void try_slabs(int slabs) {
  constexpr int kSlab = 32;
  const Kernel<const int*, int*, int> add_slabs("add_slabs");
  Test test("slabs = %d", slabs);
  const std::vector<int> in = test.ints(slabs * kSlab, 0, 9999);
  std::vector<int> expected(kSlab);
  for (int i = 0; i < slabs * kSlab; ++i) expected[i % kSlab] += in[i];

  const Array<int> sums = test.output<int>("sums", kSlab);
  add_slabs.launch({1, 64}, test.input("in", in), sums, slabs);
  test.expect(sums, expected);
}

void tests() {
  // The last is too many for a longer ring to hide the fault.
  for (const int slabs : {1, 2, 7, 101}) try_slabs(slabs);
}

void workload() { try_slabs(16); }
