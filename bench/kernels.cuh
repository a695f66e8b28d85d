// The benchmark's kernels. Each has a line-for-line twin in kernels.cl.
#pragma once

constexpr int kTile = 16;
constexpr int kBlock = 256;

__global__ void saxpy(const float* x, const float* y, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = 2.5f * x[i] + y[i];
}

__global__ void matmul_naive(const float* a, const float* b, float* c, int n) {
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= n || col >= n) return;
  float sum = 0;
  for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + col];
  c[row * n + col] = sum;
}

__global__ void matmul_tiled(const float* a, const float* b, float* c, int n) {
  __shared__ float a_tile[kTile][kTile];
  __shared__ float b_tile[kTile][kTile];
  int tx = threadIdx.x, ty = threadIdx.y;
  int col = blockIdx.x * kTile + tx, row = blockIdx.y * kTile + ty;
  float sum = 0;
  for (int base = 0; base < n; base += kTile) {
    a_tile[ty][tx] = a[row * n + base + tx];
    b_tile[ty][tx] = b[(base + ty) * n + col];
    __syncthreads();
    for (int k = 0; k < kTile; k++) sum += a_tile[ty][k] * b_tile[k][tx];
    __syncthreads();
  }
  c[row * n + col] = sum;
}

__global__ void reduction(const float* in, float* sums, int n) {
  __shared__ float partial[kBlock];
  int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  partial[t] = i < n ? in[i] : 0;
  __syncthreads();
  for (int stride = blockDim.x / 2; stride > 0; stride /= 2) {
    if (t < stride) partial[t] += partial[t + stride];
    __syncthreads();
  }
  if (t == 0) sums[blockIdx.x] = partial[0];
}

__global__ void transpose(const float* in, float* out, int n) {
  __shared__ float tile[kTile][kTile + 1];
  int tx = threadIdx.x, ty = threadIdx.y;
  int x = blockIdx.x * kTile, y = blockIdx.y * kTile;
  tile[ty][tx] = in[(y + ty) * n + x + tx];
  __syncthreads();
  out[(x + ty) * n + y + tx] = tile[tx][ty];
}

__global__ void stencil(const float* in, float* out, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < 1 || y < 1 || x >= n - 1 || y >= n - 1) return;
  int i = y * n + x;
  out[i] = 0.2f * (in[i] + in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
}

__global__ void histogram(const unsigned* in, unsigned* bins, int n) {
  __shared__ unsigned counts[kBlock];
  counts[threadIdx.x] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    atomicAdd(&counts[in[i] % kBlock], 1);
  }
  __syncthreads();
  atomicAdd(&bins[threadIdx.x], counts[threadIdx.x]);
}

__global__ void grid_stride(const float* in, float* out, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    out[i] = 2 * in[i];
  }
}

// Explicit fused multiply-adds, since a last-bit difference would change an iteration count.
__global__ void mandelbrot(unsigned* iterations, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  float step = 3.0f / n;
  float cr = fmaf(x, step, -2.0f), ci = fmaf(y, step, -1.5f), zr = 0, zi = 0;
  unsigned count = 0;
  while (count < 256 && fmaf(zr, zr, zi * zi) < 4.0f) {
    float next = fmaf(zr, zr, fmaf(-zi, zi, cr));
    zi = fmaf(zr + zr, zi, ci);
    zr = next;
    count++;
  }
  iterations[y * n + x] = count;
}

__global__ void gather(const unsigned* indices, const float* table, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float sum = 0;
  for (int k = 0; k < 8; k++) sum += table[indices[k * n + i] & 0xffff];
  out[i] = sum;
}

__global__ void transcendental(const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = expf(-in[i]) * sinf(6 * in[i]) + logf(1 + in[i]) / sqrtf(1 + in[i]);
}

__global__ void gcd(const unsigned* a, const unsigned* b, unsigned* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  unsigned x = a[i], y = b[i];
  while (y != 0) {
    unsigned rest = x % y;
    x = y;
    y = rest;
  }
  out[i] = x;
}

__global__ void nbody_double(const double* x, const double* y, double* force, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  double sum = 0;
  for (int j = 0; j < n; j++) {
    double dx = x[j] - x[i], dy = y[j] - y[i];
    double squared = dx * dx + dy * dy + 1e-3;
    sum += dx / (squared * sqrt(squared));
  }
  force[i] = sum;
}

__global__ void scan(const unsigned* in, unsigned* out, int n) {
  __shared__ unsigned sums[kBlock];
  int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  sums[t] = i < n ? in[i] : 0;
  for (int distance = 1; distance < blockDim.x; distance *= 2) {
    __syncthreads();
    unsigned before = t >= distance ? sums[t - distance] : 0;
    __syncthreads();
    sums[t] += before;
  }
  if (i < n) out[i] = sums[t];
}

__global__ void convolution(const float* in, const float* weights, float* out, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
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

__global__ void invert(const unsigned char* in, unsigned char* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = 255 - in[i];
}

__global__ void grayscale(const unsigned char* rgb, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = 0.299f * rgb[3 * i] + 0.587f * rgb[3 * i + 1] + 0.114f * rgb[3 * i + 2];
}

__global__ void scale4(const float4* in, float4* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float4 v = in[i];
  v.x *= 2, v.y *= 3, v.z *= 4, v.w *= 5;
  out[i] = v;
}

__global__ void reversal(const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[n - 1 - i] = in[i];
}

__global__ void hashing(const unsigned* in, unsigned* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned mixed = (in[i] ^ in[i] >> 16) * 2654435761u;
  out[i] = (mixed ^ mixed >> 13) % 1000;
}

__global__ void sigmoid(const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = 1 / (1 + expf(-in[i]));
}

__global__ void sorting_step(const unsigned* in, unsigned* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, partner = i ^ 8;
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

__global__ void sparse_product(const unsigned* columns, const float* values, float* out, int n) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  int first = 16 * row, end = first + 4 + columns[row] % 12;
  float sum = 0;
  for (int at = first; at < end; at++) sum += values[at] * values[columns[at] & 0xffff];
  out[row] = sum;
}
