constexpr int kTile = 128;

// One block of kTile threads for each tile.
__global__ void reverse_tiles(const int* in, int* out) {
  __shared__ int tile[kTile];
  int i = blockIdx.x * kTile + threadIdx.x;
  tile[threadIdx.x] = in[i];
  out[i] = tile[kTile - 1 - threadIdx.x];
}
