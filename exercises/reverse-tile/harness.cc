#include <warplab/harness.h>

using namespace warplab::harness;

static void try_tiles(int tiles) {
  constexpr int kTile = 128;
  const Kernel<const int*, int*> reverse_tiles("reverse_tiles");
  Test test("tiles = %d", tiles);
  const int n = tiles * kTile;
  const std::vector<int> in = test.ints(n, 0, 9999);
  std::vector<int> reversed(n);
  for (int i = 0; i < n; ++i) reversed[i] = in[i / kTile * kTile + kTile - 1 - i % kTile];

  const Array<int> out = test.output<int>("out", n);
  reverse_tiles.launch({tiles, kTile}, test.input("in", in), out);
  test.expect(out, reversed);
  test.require(reverse_tiles.ptx().find(".shared") != std::string::npos,
               "reverse_tiles should still go through shared memory",
               "reverse_tiles 仍应借助共享内存");
}

void tests() {
  for (const int tiles : {1, 2, 7}) try_tiles(tiles);
}

void workload() { try_tiles(32); }
