// The benchmark's kernels. Each has a line-for-line twin in kernels.cuh.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#include "unseen2.h"
#include "unseen3.h"
#include "unseen.h"

#define kTile 16
#define kBlock 256

kernel void saxpy(global const float* x, global const float* y, global float* out, int n) {
  int i = get_global_id(0);
  if (i < n) out[i] = 2.5f * x[i] + y[i];
}

kernel void matmul_naive(global const float* a, global const float* b, global float* c, int n) {
  int col = get_global_id(0);
  int row = get_global_id(1);
  if (row >= n || col >= n) return;
  float sum = 0;
  for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + col];
  c[row * n + col] = sum;
}

kernel void matmul_tiled(global const float* a, global const float* b, global float* c, int n) {
  local float a_tile[kTile][kTile];
  local float b_tile[kTile][kTile];
  int tx = get_local_id(0), ty = get_local_id(1);
  int col = get_group_id(0) * kTile + tx, row = get_group_id(1) * kTile + ty;
  float sum = 0;
  for (int base = 0; base < n; base += kTile) {
    a_tile[ty][tx] = a[row * n + base + tx];
    b_tile[ty][tx] = b[(base + ty) * n + col];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < kTile; k++) sum += a_tile[ty][k] * b_tile[k][tx];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  c[row * n + col] = sum;
}

kernel void reduction(global const float* in, global float* sums, int n) {
  local float partial[kBlock];
  int t = get_local_id(0), i = get_global_id(0);
  partial[t] = i < n ? in[i] : 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int stride = get_local_size(0) / 2; stride > 0; stride /= 2) {
    if (t < stride) partial[t] += partial[t + stride];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (t == 0) sums[get_group_id(0)] = partial[0];
}

kernel void transpose(global const float* in, global float* out, int n) {
  local float tile[kTile][kTile + 1];
  int tx = get_local_id(0), ty = get_local_id(1);
  int x = get_group_id(0) * kTile, y = get_group_id(1) * kTile;
  tile[ty][tx] = in[(y + ty) * n + x + tx];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[(x + ty) * n + y + tx] = tile[tx][ty];
}

kernel void stencil(global const float* in, global float* out, int n) {
  int x = get_global_id(0);
  int y = get_global_id(1);
  if (x < 1 || y < 1 || x >= n - 1 || y >= n - 1) return;
  int i = y * n + x;
  out[i] = 0.2f * (in[i] + in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
}

kernel void histogram(global const uint* in, global uint* bins, int n) {
  local uint counts[kBlock];
  counts[get_local_id(0)] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = get_global_id(0); i < n; i += get_global_size(0)) {
    atomic_add(&counts[in[i] % kBlock], 1);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&bins[get_local_id(0)], counts[get_local_id(0)]);
}

kernel void grid_stride(global const float* in, global float* out, int n) {
  for (int i = get_global_id(0); i < n; i += get_global_size(0)) out[i] = 2 * in[i];
}

// Explicit fused multiply-adds, since a last-bit difference would change an iteration count.
kernel void mandelbrot(global uint* iterations, int n) {
  int x = get_global_id(0);
  int y = get_global_id(1);
  float step = 3.0f / n;
  float cr = fma((float)x, step, -2.0f), ci = fma((float)y, step, -1.5f), zr = 0, zi = 0;
  uint count = 0;
  while (count < 256 && fma(zr, zr, zi * zi) < 4.0f) {
    float next = fma(zr, zr, fma(-zi, zi, cr));
    zi = fma(zr + zr, zi, ci);
    zr = next;
    count++;
  }
  iterations[y * n + x] = count;
}

kernel void gather(global const uint* indices, global const float* table, global float* out,
                   int n) {
  int i = get_global_id(0);
  if (i >= n) return;
  float sum = 0;
  for (int k = 0; k < 8; k++) sum += table[indices[k * n + i] & 0xffff];
  out[i] = sum;
}

kernel void transcendental(global const float* in, global float* out, int n) {
  int i = get_global_id(0);
  if (i < n) out[i] = exp(-in[i]) * sin(6 * in[i]) + log(1 + in[i]) / sqrt(1 + in[i]);
}

kernel void gcd(global const uint* a, global const uint* b, global uint* out, int n) {
  int i = get_global_id(0);
  if (i >= n) return;
  uint x = a[i], y = b[i];
  while (y != 0) {
    uint rest = x % y;
    x = y;
    y = rest;
  }
  out[i] = x;
}

kernel void nbody_double(global const double* x, global const double* y, global double* force,
                         int n) {
  int i = get_global_id(0);
  if (i >= n) return;
  double sum = 0;
  for (int j = 0; j < n; j++) {
    double dx = x[j] - x[i], dy = y[j] - y[i];
    double squared = dx * dx + dy * dy + 1e-3;
    sum += dx / (squared * sqrt(squared));
  }
  force[i] = sum;
}

kernel void scan(global const uint* in, global uint* out, int n) {
  local uint sums[kBlock];
  int t = get_local_id(0), i = get_global_id(0);
  sums[t] = i < n ? in[i] : 0;
  for (int distance = 1; distance < get_local_size(0); distance *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    uint before = t >= distance ? sums[t - distance] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    sums[t] += before;
  }
  if (i < n) out[i] = sums[t];
}

kernel void convolution(global const float* in, global const float* weights, global float* out,
                        int n) {
  int x = get_global_id(0);
  int y = get_global_id(1);
  float sum = 0;
  for (int dy = -2; dy <= 2; dy++) {
    for (int dx = -2; dx <= 2; dx++) {
      int row = min(max(y + dy, 0), n - 1), col = min(max(x + dx, 0), n - 1);
      sum += in[row * n + col] * weights[(dy + 2) * 5 + dx + 2];
    }
  }
  out[y * n + x] = sum;
}

// The light kernels: each thread does little, and nearly all of it is moving data.

kernel void invert(global const unsigned char* in, global unsigned char* out, int n) {
  int i = get_global_id(0);
  out[i] = 255 - in[i];
}

kernel void grayscale(global const unsigned char* rgb, global float* out, int n) {
  int i = get_global_id(0);
  out[i] = 0.299f * rgb[3 * i] + 0.587f * rgb[3 * i + 1] + 0.114f * rgb[3 * i + 2];
}

kernel void scale4(global const float4* in, global float4* out, int n) {
  int i = get_global_id(0);
  float4 v = in[i];
  v.x *= 2, v.y *= 3, v.z *= 4, v.w *= 5;
  out[i] = v;
}

kernel void reversal(global const float* in, global float* out, int n) {
  int i = get_global_id(0);
  out[n - 1 - i] = in[i];
}

kernel void hashing(global const unsigned* in, global unsigned* out, int n) {
  int i = get_global_id(0);
  unsigned mixed = (in[i] ^ in[i] >> 16) * 2654435761u;
  out[i] = (mixed ^ mixed >> 13) % 1000;
}

kernel void sigmoid(global const float* in, global float* out, int n) {
  int i = get_global_id(0);
  out[i] = 1 / (1 + exp(-in[i]));
}

kernel void sorting_step(global const unsigned* in, global unsigned* out, int n) {
  int i = get_global_id(0), partner = i ^ 8;
  if (partner < i) return;
  unsigned own = in[i], other = in[partner];
  if (((i & 64) == 0) == (own > other)) {
    out[i] = other;
    out[partner] = own;
  } else {
    out[i] = own;
    out[partner] = other;
  }
}

kernel void sparse_product(global const unsigned* columns, global const float* values,
                           global float* out, int n) {
  int row = get_global_id(0);
  int first = 16 * row, end = first + 4 + columns[row] % 12;
  float sum = 0;
  for (int at = first; at < end; at++) sum += values[at] * values[columns[at] & 0xffff];
  out[row] = sum;
}
