// Unset values that matter, and ones that are only moved about or thrown away.
#include "cases.h"

template <class T>
__global__ void copy(const T* in, T* out) {
  out[threadIdx.x] = in[threadIdx.x];
}
template <class T>
__device__ __noinline__ T doubled(T value) {
  return value + value;  // FAULT through_copies partly_filled: uninitialized
}
template <class T>
__global__ void twice(const T* in, T* out) {
  out[threadIdx.x] = doubled(in[threadIdx.x]);
}
CASE(through_copies) {
  Unset<double> first(32), second(32), third(32);
  copy<double><<<1, 32>>>(first, second);
  cudaMemcpy(third, second, 256, cudaMemcpyDeviceToDevice);
  twice<double><<<1, 32>>>(third, first);
}
CASE(partly_filled) {
  Unset<int> in(32);
  cudaMemset(in, 0, 32);
  twice<int><<<1, 32>>>(in, Unset<int>(32));
}

__global__ void branch(const char* flags, int* out) {
  if (flags[threadIdx.x]) atomicAdd(out, 1);  // FAULT decides_a_branch: uninitialized
}
CASE(decides_a_branch) { branch<<<1, 32>>>(Unset<char>(32), Zeros<int>(1)); }

__global__ void gather(const int* index, const int* in, int* out) {
  *out = in[*index];  // FAULT decides_an_address: uninitialized
}
CASE(decides_an_address) { gather<<<1, 1>>>(Unset<int>(1), Zeros<int>(1), Unset<int>(1)); }

__global__ void show(const int* value) {
  printf("%d\n", *value);  // FAULT printed: uninitialized
}
CASE(printed) { show<<<1, 1>>>(Unset<int>(1)); }

__global__ void count(unsigned long long* total) {
  atomicAdd(total, 1ULL);  // FAULT counter_never_cleared: uninitialized
}
CASE(counter_never_cleared) { count<<<2, 32>>>(Unset<unsigned long long>(1)); }

__global__ void sum(float* out, int filled, int wanted) {
  __shared__ float part[64];
  if (threadIdx.x < filled) part[threadIdx.x] = 1;
  __syncthreads();
  for (int step = 1; step < 64; step *= 2) {
    if (threadIdx.x % (2 * step) == 0 && step < wanted) {
      part[threadIdx.x] += part[threadIdx.x + step];  // FAULT tail_of_a_tile: uninitialized
    }
    __syncthreads();
  }
  if (threadIdx.x == 0) *out = part[0];
}
CASE(tail_of_a_tile) { sum<<<1, 64>>>(Unset<float>(1), 50, 64); }
CASE(tail_summed_but_unused) { sum<<<1, 64>>>(Unset<float>(1), 32, 32); }

__global__ void transpose(int* out, int shift) {
  __shared__ int tile[16][17];
  tile[threadIdx.y][threadIdx.x] = 1;
  __syncthreads();
  const int value = tile[threadIdx.x][threadIdx.y + shift];
  out[threadIdx.y * 16 + threadIdx.x] = value + 1;  // FAULT padding_of_a_tile: uninitialized
}
CASE(padding_of_a_tile) { transpose<<<1, dim3(16, 16)>>>(Unset<int>(256), 1); }
CASE(beside_the_padding) { transpose<<<1, dim3(16, 16)>>>(Unset<int>(256), 0); }

__global__ void choose(const float* in, float* out, int n) {
  const float scaled = 3 * in[threadIdx.x];
  out[threadIdx.x] = threadIdx.x < n ? scaled : 0;
}
CASE(computed_but_not_chosen) {
  Unset<float> in(32);
  cudaMemset(in, 0, 40);
  choose<<<1, 32>>>(in, Unset<float>(32), 10);
}

struct alignas(8) Padded {
  char tag;
  short count;
  unsigned low : 3, high : 4;
};
__global__ void fill_fields(Padded* items) {
  items[threadIdx.x].tag = 1;
  items[threadIdx.x].count = 2;
  items[threadIdx.x].low = threadIdx.x;
}
__global__ void add_fields(const Padded* items, int* out) {
  const Padded item = items[threadIdx.x];
  out[threadIdx.x] = item.tag + item.count + item.low;
}
CASE(padding_and_bit_fields) {
  Unset<Padded> items(8), copies(8);
  Unset<int> out(8);
  fill_fields<<<1, 8>>>(items);
  copy<Padded><<<1, 8>>>(items, copies);
  add_fields<<<1, 8>>>(copies, out);
  REQUIRE(out.at(5) == 8);
}

struct alignas(16) Position {
  float x, y, z;
};
__global__ void place(Position* positions) {
  Position position;
  position.x = position.y = position.z = threadIdx.x;
  positions[threadIdx.x] = position;
  positions[32 + threadIdx.x] = {1, 2, 3};
}
CASE(padding_at_the_end) { place<<<1, 32>>>(Unset<Position>(64)); }

CASE(pitched_rows) {
  Unset<int> image(64), out(64);
  const int rows[2][8] = {};
  cudaMemcpy2D(image, 128, rows, 32, 32, 2, cudaMemcpyHostToDevice);
  twice<int><<<1, 8>>>(image.data + 32, out);
}

__global__ void mean(const int* sums, const int* counts, int* means) {
  const unsigned i = threadIdx.x;
  means[i] = sums[i] / counts[i];  // FAULT mean_of_empty_groups: not-a-number
}
__global__ void guarded_mean(const long* sums, const long* counts, long* means) {
  const unsigned i = threadIdx.x;
  means[i] = counts[i] != 0 ? sums[i] / counts[i] + sums[i] % counts[i] : 0;
}
CASE(mean_of_empty_groups) { mean<<<1, 32>>>(Zeros<int>(32), Zeros<int>(32), Unset<int>(32)); }
CASE(empty_groups_left_out) {
  guarded_mean<<<1, 32>>>(Zeros<long>(32), Zeros<long>(32), Unset<long>(32));
}
