// A thread's own variables and arrays, the rows of tiles, and NaNs.
#include <cmath>

#include "cases.h"

__global__ void find(const int* values, int* out, int n) {
  int where;
  for (int i = 0; i < n; ++i) {
    if (values[i] > 0) atomicAdd(out + 1, 1), where = 3 * values[i - 1];
  }
  *out = where;  // FAULT nothing_found: uninitialized
}
CASE(nothing_found) { find<<<1, 1>>>(Zeros<int>(8), Zeros<int>(2), 8); }

__global__ void set_where_used(const float* in, float* out, int n) {
  float value;
  if (threadIdx.x < n) value = in[threadIdx.x];
  __syncthreads();
  if (threadIdx.x < n) out[threadIdx.x] = 2 * value;
}
CASE(unset_in_idle_threads) { set_where_used<<<1, 32>>>(Zeros<float>(20), Unset<float>(20), 20); }

__global__ void tally(const int* keys, int* out, int cleared) {
  int counts[200];
  for (int i = 0; i < cleared; ++i) counts[i] = 0;
  for (int i = 0; i < 8; ++i) counts[keys[i] + 20 * i] += 1;  // FAULT half_cleared: uninitialized
  out[threadIdx.x] = counts[keys[0] + 140];
}
CASE(half_cleared) { tally<<<1, 32>>>(Zeros<int>(8), Unset<int>(32), 100); }
CASE(all_cleared) { tally<<<1, 32>>>(Zeros<int>(8), Unset<int>(32), 200); }

struct Hit {
  bool found;
  float distance;
};
__global__ void trace(const float* in, Hit* hits) {
  Hit hit;
  hit.found = in[threadIdx.x] > 0;
  if (hit.found) hit.distance = 1 / in[threadIdx.x];
  hits[threadIdx.x] = hit;
}
CASE(optional_member) { trace<<<1, 32>>>(Zeros<float>(32), Unset<Hit>(32)); }

__global__ void filled_by_library(const float* in, float* out) {
  float sine, cosine, whole;
  int exponent;
  sincosf(in[0], &sine, &cosine);
  *out = sine + cosine + modff(in[0], &whole) + frexpf(in[0], &exponent) + whole + exponent;
}
CASE(filled_through_pointers) { filled_by_library<<<1, 1>>>(Zeros<float>(1), Unset<float>(1)); }

__global__ void two_arrays(const int* in, int* out, int n) {
  int first[8] = {}, second[8] = {}, third[8] = {};
  first[in[0]] = third[in[1]] = 1;
  second[in[2] + n] = 2;  // FAULT into_the_next_array: out-of-bounds
  *out = first[in[3]] + second[in[4]] + third[in[5]];
}
CASE(into_the_next_array) { two_arrays<<<1, 1>>>(Zeros<int>(8), Unset<int>(1), 9); }
CASE(last_element) { two_arrays<<<1, 1>>>(Zeros<int>(8), Unset<int>(1), 7); }

__global__ void flatten(int* out, int width) {
  __shared__ int tile[8][8];
  (&tile[0][0])[threadIdx.x] = 1;
  __syncthreads();
  int sum = tile[0][threadIdx.x];
  const int row = threadIdx.x / 8;
  for (const int* at = &tile[row][0]; at != &tile[row][width]; ++at) sum += *at;
  int own[2][4];
  for (int i = 0; i < width; ++i) (&own[0][0])[i] = i;
  out[threadIdx.x] = sum + (&tile[row][width])[-1] + own[1][width - 5];
}
CASE(flat_pointers) { flatten<<<1, 64>>>(Unset<int>(64), 8); }

__global__ void normalize(const float* in, float* out) {
  __shared__ float scale;
  if (threadIdx.x == 5) scale = in[0] / in[1];  // FAULT nan_through_shared: not-a-number
  __syncthreads();
  out[threadIdx.x] = scale * 2 + 1;
}
CASE(nan_through_shared) { normalize<<<1, 32>>>(Zeros<float>(2), Unset<float>(32)); }
CASE(nan_in_the_input) {
  Unset<float> in(2);
  cudaMemset(in, 0xff, 8);
  normalize<<<1, 32>>>(in, Unset<float>(32));
}

// Small negative integers have the bits of a NaN.
__global__ void hash_of_ratio(const float* in, int* out) {
  const float ratio = in[0] / in[1];
  out[threadIdx.x] = __float_as_int(isnan(ratio) ? 0 : ratio) - 1 - threadIdx.x;
}
CASE(negative_hash) { hash_of_ratio<<<1, 32>>>(Zeros<float>(2), Unset<int>(32)); }
__global__ void index_if_large(const float* in, int* out) {
  __shared__ float ratios[32];
  ratios[threadIdx.x] = in[0] / in[1];
  __syncthreads();
  out[threadIdx.x] = ratios[31 - threadIdx.x] > 1 ? threadIdx.x : -1;
}
CASE(no_index) { index_if_large<<<1, 32>>>(Zeros<float>(2), Unset<int>(32)); }

__global__ void roots(const double* in, double* out, bool guarded) {
  const double root = sqrt(in[0] - threadIdx.x);  // FAULT nan_from_a_root: not-a-number
  out[threadIdx.x] = guarded && isnan(root) ? 0 : root;
}
CASE(nan_from_a_root) { roots<<<1, 32>>>(Zeros<double>(1), Unset<double>(32), false); }
CASE(nan_thrown_away) { roots<<<1, 32>>>(Zeros<double>(1), Unset<double>(32), true); }

__global__ void accumulate(float* total, float step, int rounds) {
  float sum = INFINITY;
  for (int i = 0; i < rounds; ++i) sum += step;  // FAULT nan_into_an_atomic: not-a-number
  atomicAdd(total, sum);
}
CASE(nan_into_an_atomic) { accumulate<<<2, 32>>>(Zeros<float>(1), -INFINITY, 3); }

__global__ void root_or_nan(const float* in, float* out) {
  const float square = in[0] - threadIdx.x;
  out[threadIdx.x] = square > 0 ? sqrtf(square) : NAN;
}
CASE(nan_by_choice) { root_or_nan<<<1, 32>>>(Zeros<float>(1), Unset<float>(32)); }

struct Label {
  char text[16];
};
__global__ void spell(Label* labels) {
  Label label;
  int length = 0;
  for (int rest = threadIdx.x; rest != 0; rest /= 10) label.text[length++] = '0' + rest % 10;
  label.text[length] = 0;
  labels[threadIdx.x] = label;
}
CASE(text_with_room_to_spare) { spell<<<1, 32>>>(Unset<Label>(32)); }
