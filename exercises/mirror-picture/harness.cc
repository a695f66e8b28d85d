#include <warplab/harness.h>

#include <algorithm>

using namespace warplab::harness;

static void try_picture(int width, int height) {
  const Kernel<const int*, int*, int, int> mirror("mirror");
  Test test("%d wide, %d high", width, height);
  const std::vector<int> in = test.ints(width * height, 0, 255);
  std::vector<int> mirrored = in;
  for (auto row = mirrored.begin(); row != mirrored.end(); row += width) {
    std::reverse(row, row + width);
  }

  const Array<int> out = test.output<int>("out", in.size(), width);
  const dim3 grid(blocks_for(width, 32), blocks_for(height, 8));
  mirror.launch({grid, {32, 8}}, test.input("in", in, width), out, width, height);
  test.expect(out, mirrored);
}

void tests() {
  try_picture(32, 8);
  try_picture(70, 11);
  try_picture(1, 1);
  try_picture(3, 33);
}

void workload() { try_picture(128, 64); }
