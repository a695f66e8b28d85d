#include <warplab/harness.h>

#include <algorithm>
#include <set>

using namespace warplab::harness;

constexpr int kEmpty = -1;

static bool finds(const std::vector<int>& table, int key) {
  for (std::size_t step = 0; step < table.size(); ++step) {
    const int found = table[(key + step) % table.size()];
    if (found == key || found == kEmpty) return found == key;
  }
  return false;
}

static void try_size(int n) {
  const Kernel<const int*, int, int*, int> insert("insert");
  Test test("n = %d", n);
  std::vector<int> keys = test.ints(n, 0, 8 * n);
  const int slots = 2 * n + 1;
  // Both want the last slot, so one must go round to the first.
  keys.front() = slots - 1;
  keys.back() = 2 * slots - 1;

  const Array<int> table = test.input("table", std::vector<int>(slots, kEmpty));
  insert.launch({blocks_for(n, 128), 128}, test.input("keys", keys), n, table, slots);
  const std::vector<int> filled = read(table);
  for (const int key : keys) {
    test.require(finds(filled, key), "a search from key % slots should find every key",
                 "从 key % slots 开始查找，应当能找到每一个键");
  }
  const std::size_t used = slots - std::count(filled.begin(), filled.end(), kEmpty);
  test.require(used == std::set<int>(keys.begin(), keys.end()).size(),
               "each different key should fill exactly one slot", "每个不同的键应当恰好占一个槽位");
}

void tests() {
  for (const int n : {500, 1, 33}) try_size(n);
}

void workload() { try_size(2048); }
