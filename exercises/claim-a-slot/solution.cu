constexpr int kEmpty = -1;

// There is a thread for every key. Keys are not negative, and `table` always has room.
__global__ void insert(const int* keys, int n, int* table, int slots) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const int key = keys[i];
  for (int slot = key % slots;; slot = (slot + 1) % slots) {
    const int found = atomicCAS(&table[slot], kEmpty, key);
    if (found == kEmpty || found == key) return;
  }
}
