// A second set of other shapes, written after the first had been tuned to.
#include "dialect.h"

// A block for each row of 768.
KERNEL layer_norm(GLOBAL const float* in, GLOBAL const float* gains, GLOBAL float* out, int n) {
  SHARED float sums[256];
  SHARED float squares[256];
  int t = THREAD_X, row = BLOCK_X * 768;
  float sum = 0, square = 0;
  for (int j = t; j < 768; j += 256) sum += in[row + j], square += in[row + j] * in[row + j];
  sums[t] = sum, squares[t] = square;
  for (int s = 128; s > 0; s /= 2) {
    BARRIER();
    if (t < s) sums[t] += sums[t + s], squares[t] += squares[t + s];
  }
  BARRIER();
  float mean = sums[0] / 768, scale = rsqrtf(squares[0] / 768 - mean * mean + 1e-5f);
  for (int j = t; j < 768; j += 256) out[row + j] = 3 + (in[row + j] - mean) * scale * gains[j];
}

KERNEL sobel_bytes(GLOBAL const unsigned char* in, GLOBAL unsigned char* out, int n) {
  int x = INDEX_X, y = INDEX_Y;
  if (x == 0 || y == 0 || x == n - 1 || y == n - 1) return;
  GLOBAL const unsigned char* p = in + y * n + x;
  int across = p[1 - n] + 2 * p[1] + p[n + 1] - p[-n - 1] - 2 * p[-1] - p[n - 1];
  int down = p[n - 1] + 2 * p[n] + p[n + 1] - p[-n - 1] - 2 * p[-n] - p[1 - n];
  out[y * n + x] = min(255, (int)abs(across) + (int)abs(down));
}

KERNEL shortest_paths(GLOBAL const float* in, GLOBAL float* out, int n) {
  int x = INDEX_X, y = INDEX_Y;
  float best = in[y * n + x];
  for (int via = 0; via < 16; via++) {
    float length = in[y * n + via] + in[via * n + x];
    if (length < best) best = length;
  }
  out[y * n + x] = best;
}

// Between the eight hexadecimal digits of two words.
KERNEL edit_distance(GLOBAL const unsigned* a, GLOBAL const unsigned* b, GLOBAL unsigned* out,
                     int n) {
  int i = INDEX_X, row[9];
  for (int j = 0; j < 9; j++) row[j] = j;
  for (int k = 0; k < 8; k++) {
    int diagonal = row[0]++;
    for (int j = 1; j < 9; j++) {
      int differs = (a[i] >> 4 * k & 15) != (b[i] >> 4 * (j - 1) & 15);
      int next = min(min(row[j], row[j - 1]) + 1, diagonal + differs);
      diagonal = row[j];
      row[j] = next;
    }
  }
  out[i] = row[8];
}

KERNEL digit_counts(GLOBAL const unsigned* keys, GLOBAL unsigned* out, int n) {
  SHARED unsigned counts[16];
  int t = THREAD_X;
  if (t < 16) counts[t] = 0;
  BARRIER();
  atomicAdd(&counts[keys[INDEX_X] >> 8 & 15], 1u);
  BARRIER();
  if (t < 16) out[t * (n / 256) + BLOCK_X] = counts[t];
}

KERNEL ray_spheres(GLOBAL const float* spheres, GLOBAL float* depth, int n) {
  float x = (float)INDEX_X / n, y = (float)INDEX_Y / n, nearest = 0;
  for (int s = 0; s < 32; s++) {
    float dx = x - spheres[3 * s], dy = y - spheres[3 * s + 1], radius = spheres[3 * s + 2] / 4;
    float inside = radius * radius - dx * dx - dy * dy;
    if (inside > 0) nearest = fmaxf(nearest, sqrtf(inside + 0.01f) - 0.1f);
  }
  depth[INDEX_Y * n + INDEX_X] = 1 + nearest;
}

// One stage of an FFT, on pairs 64 apart.
KERNEL butterflies(GLOBAL const float* in, GLOBAL float* out, int n) {
  int i = INDEX_X, low = 2 * (i / 64 * 128 + i % 64), high = low + 128;
  float angle = -3.14159265f * (i % 64) / 64, c = cosf(angle), s = sinf(angle);
  float re = c * in[high] - s * in[high + 1], im = s * in[high] + c * in[high + 1];
  out[low] = 4 + in[low] + re;
  out[low + 1] = 4 + in[low + 1] + im;
  out[high] = 4 + in[low] - re;
  out[high + 1] = 4 + in[low + 1] - im;
}

KERNEL embedding(GLOBAL const unsigned* tokens, GLOBAL const float* table, GLOBAL float* out,
                 int n) {
  int i = INDEX_X, position = i / 384, channel = i % 384;
  out[i] = table[tokens[position] % 4096 * 384 + channel] + table[position % 512 * 384 + channel];
}

KERNEL adam_step(GLOBAL const float* weights, GLOBAL const float* slopes,
                 GLOBAL const float* spreads, GLOBAL float* out, int n) {
  int i = INDEX_X;
  if (i >= n) return;
  float spread = 0.999f * spreads[i] + 0.001f * slopes[i] * slopes[i];
  out[i] = 1 + weights[i] - 1e-3f * slopes[i] / (sqrtf(spread) + 1e-2f);
}

KERNEL filter_with_halo(GLOBAL const float* in, GLOBAL const float* taps, GLOBAL float* out,
                        int n) {
  SHARED float tile[256 + 30];
  int t = THREAD_X, i = INDEX_X;
  tile[t + 15] = in[i];
  if (t < 15) {
    tile[t] = i >= 15 ? in[i - 15] : 0;
    tile[t + 271] = i + 256 < n ? in[i + 256] : 0;
  }
  BARRIER();
  float sum = 0;
  for (int k = 0; k < 31; k++) sum += tile[t + k] * taps[k];
  out[i] = sum;
}

// The 3 x 3 patches of 32 x 32 images, as columns.
KERNEL image_to_columns(GLOBAL const float* in, GLOBAL float* out, int n) {
  int i = INDEX_X, x = i % 32, y = i / 32 % 32, plane = i / 1024;
  for (int k = 0; k < 9; k++) {
    int u = x + k % 3 - 1, v = y + k / 3 - 1;
    bool inside = u >= 0 && u < 32 && v >= 0 && v < 32;
    out[(plane * 9 + k) * 1024 + i % 1024] = inside ? in[plane * 1024 + v * 32 + u] : 0;
  }
}

KERNEL collatz(GLOBAL unsigned* steps, int n) {
  unsigned long value = INDEX_X + 1;
  unsigned count = 0;
  for (; value != 1; count++) value = value % 2 == 0 ? value / 2 : 3 * value + 1;
  steps[INDEX_X] = count;
}

KERNEL checksums(GLOBAL const unsigned* in, GLOBAL unsigned* out, int n) {
  unsigned crc = ~0u;
  for (int word = 0; word < 4; word++) {
    crc ^= in[4 * INDEX_X + word];
    for (int bit = 0; bit < 32; bit++) crc = crc >> 1 ^ (crc & 1 ? 0xedb88320u : 0);
  }
  out[INDEX_X] = ~crc;
}

KERNEL particles_in_cells(GLOBAL const float* xs, GLOBAL const float* ys, GLOBAL unsigned* cells,
                          int n) {
  atomicAdd(&cells[(int)(256 * ys[INDEX_X]) * 256 + (int)(256 * xs[INDEX_X])], 1u);
}

KERNEL column_sums(GLOBAL const float* in, GLOBAL float* sums, int n) {
  float sum = 0;
  for (int row = 0; row < 1024; row++) sum += in[row * n + INDEX_X];
  sums[INDEX_X] = sum;
}
