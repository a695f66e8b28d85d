#include <warplab/harness.h>

using namespace warplab::harness;

void tests() {
  Test test("64 ones");
  set_variable<int>("offset", {3});
  const Array<int> data = test.input("data", std::vector<int>(64, 1));
  Kernel<int*>("shift").launch({1, 1}, data);
  test.expect(data, std::vector<int>(64, 4));
}

void workload() { tests(); }
