constexpr unsigned kAllLanes = 0xffffffff;

// Blocks are whole warps, and there is a thread for every element.
__global__ void partition(const int* in, int* out, int n) {
  // TODO
}
