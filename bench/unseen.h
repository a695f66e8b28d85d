// Kernels of other shapes than kernels.cuh has. They were timed before anything was tuned to them.
#include "dialect.h"

// A block for each row of 1024.
KERNEL softmax_rows(GLOBAL const float* in, GLOBAL float* out, int n) {
  SHARED float partial[256];
  int t = THREAD_X;
  GLOBAL const float* row = in + BLOCK_X * 1024;
  float most = -1e30f;
  for (int j = t; j < 1024; j += 256) most = fmaxf(most, row[j]);
  partial[t] = most;
  for (int s = 128; s > 0; s >>= 1) {
    BARRIER();
    if (t < s) partial[t] = fmaxf(partial[t], partial[t + s]);
  }
  BARRIER();
  most = partial[0];
  BARRIER();
  float sum = 0;
  for (int j = t; j < 1024; j += 256) sum += expf(row[j] - most);
  partial[t] = sum;
  for (int s = 128; s > 0; s >>= 1) {
    BARRIER();
    if (t < s) partial[t] += partial[t + s];
  }
  BARRIER();
  for (int j = t; j < 1024; j += 256) out[BLOCK_X * 1024 + j] = expf(row[j] - most) / partial[0];
}

KERNEL matrix_vector(GLOBAL const float* matrix, GLOBAL const float* x, GLOBAL float* y, int n) {
  int row = INDEX_X;
  float sum = 0;
  for (int k = 0; k < n; k++) sum += matrix[row * n + k] * x[k];
  y[row] = sum;
}

// Each thread has 4 x 4 sums, and the grid is a quarter as wide as the matrix.
KERNEL register_tiles(GLOBAL const float* a, GLOBAL const float* b, GLOBAL float* c, int n) {
  SHARED float a_tile[64][8];
  SHARED float b_tile[8][64];
  int t = THREAD_Y * 16 + THREAD_X;
  float sums[4][4] = {{0}};
  for (int base = 0; base < n; base += 8) {
    for (int at = t; at < 512; at += 256) {
      a_tile[at / 8][at % 8] = a[(BLOCK_Y * 64 + at / 8) * n + base + at % 8];
      b_tile[at / 64][at % 64] = b[(base + at / 64) * n + BLOCK_X * 64 + at % 64];
    }
    BARRIER();
    for (int k = 0; k < 8; k++) {
      for (int i = 0; i < 4; i++) {
        for (int j = 0; j < 4; j++)
          sums[i][j] += a_tile[THREAD_Y * 4 + i][k] * b_tile[k][THREAD_X * 4 + j];
      }
    }
    BARRIER();
  }
  for (int i = 0; i < 4; i++) {
    for (int j = 0; j < 4; j++) c[(INDEX_Y * 4 + i) * n + INDEX_X * 4 + j] = sums[i][j];
  }
}

KERNEL bitonic_block(GLOBAL const unsigned* in, GLOBAL unsigned* out, int n) {
  SHARED unsigned keys[256];
  int t = THREAD_X;
  keys[t] = in[INDEX_X];
  for (int k = 2; k <= 256; k *= 2) {
    for (int j = k / 2; j > 0; j /= 2) {
      BARRIER();
      int partner = t ^ j;
      if (partner > t && (keys[t] > keys[partner]) == ((t & k) == 0)) {
        unsigned own = keys[t];
        keys[t] = keys[partner];
        keys[partner] = own;
      }
    }
  }
  BARRIER();
  out[INDEX_X] = keys[t];
}

KERNEL nearest_centre(GLOBAL const float* points, GLOBAL const float* centres,
                      GLOBAL unsigned* labels, int n) {
  int i = INDEX_X;
  float least = 1e30f;
  unsigned label = 0;
  for (int c = 0; c < 32; c++) {
    float distance = 0;
    for (int d = 0; d < 4; d++) distance += fabsf(points[4 * i + d] - centres[4 * c + d]);
    if (distance < least) least = distance, label = c;
  }
  labels[i] = label;
}

KERNEL game_of_life(GLOBAL const unsigned char* in, GLOBAL unsigned char* out, int n) {
  int x = INDEX_X, y = INDEX_Y, alive = 0;
  for (int dy = -1; dy <= 1; dy++) {
    for (int dx = -1; dx <= 1; dx++) {
      if (dx != 0 || dy != 0) alive += in[(y + dy + n) % n * n + (x + dx + n) % n] & 1;
    }
  }
  out[y * n + x] = alive == 3 || (alive == 2 && (in[y * n + x] & 1));
}

KERNEL random_walk(GLOBAL const unsigned* seeds, GLOBAL unsigned* out, int n) {
  unsigned state = seeds[INDEX_X] | 1, steps = 0;
  for (int place = 0; place > -8 && place < 8 && steps < 200; steps++) {
    state ^= state << 13, state ^= state >> 17, state ^= state << 5;
    place += (state & 256) ? 1 : -1;
  }
  out[INDEX_X] = steps;
}

KERNEL binary_search(GLOBAL const unsigned* keys, GLOBAL const unsigned* table,
                     GLOBAL unsigned* out, int n) {
  unsigned key = keys[INDEX_X];
  int low = 0, high = 4096;
  while (low < high) {
    int middle = (low + high) / 2;
    if (((unsigned)middle << 20 | table[middle] >> 12) < key) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  out[INDEX_X] = low;
}

KERNEL heat_3d(GLOBAL const double* in, GLOBAL double* out, int n) {
  int x = INDEX_X, y = INDEX_Y;
  if (x == 0 || y == 0 || x == n - 1 || y == n - 1) return;
  for (int z = 1; z < 31; z++) {
    int i = (z * n + y) * n + x;
    out[i] = 0.4 * in[i] +
             0.1 * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - n * n] + in[i + n * n]);
  }
}

KERNEL median_of_nine(GLOBAL const float* in, GLOBAL float* out, int n) {
  int x = INDEX_X, y = INDEX_Y;
  if (x == 0 || y == 0 || x == n - 1 || y == n - 1) return;
  float window[9];
  for (int k = 0; k < 9; k++) {
    float value = in[(y + k / 3 - 1) * n + x + k % 3 - 1];
    int at = k;
    for (; at > 0 && window[at - 1] > value; at--) window[at] = window[at - 1];
    window[at] = value;
  }
  out[y * n + x] = window[4];
}

KERNEL option_prices(GLOBAL const float* spot, GLOBAL const float* years, GLOBAL float* out,
                     int n) {
  int i = INDEX_X;
  float s = 20 + 20 * spot[i], t = 0.25f + years[i], spread = 0.3f * sqrtf(t);
  float d = (logf(s / 30) + 0.065f * t) / spread;
  out[i] =
      s / 60 * (1 + tanhf(0.8f * d)) - 0.5f * expf(-0.02f * t) * (1 + tanhf(0.8f * (d - spread)));
}

KERNEL max_pool(GLOBAL const float* in, GLOBAL float* out, int n) {
  int i = INDEX_X;
  int x = i % 56, y = i / 56 % 56, plane = i / (56 * 56);
  GLOBAL const float* corner = in + (plane * 112 + 2 * y) * 112 + 2 * x;
  out[i] = fmaxf(fmaxf(corner[0], corner[1]), fmaxf(corner[112], corner[113]));
}

KERNEL bilinear_turn(GLOBAL const float* in, GLOBAL float* out, int n) {
  int x = INDEX_X, y = INDEX_Y;
  float u = 0.75f * x + 0.125f * y, v = 0.75f * y + 0.125f * x;
  float across = u - floorf(u), down = v - floorf(v);
  int at = (int)v * n + (int)u;
  out[y * n + x] = (1 - down) * ((1 - across) * in[at] + across * in[at + 1]) +
                   down * ((1 - across) * in[at + n] + across * in[at + n + 1]);
}

KERNEL count_matches(GLOBAL const unsigned* words, GLOBAL unsigned* counts, int n) {
  unsigned best = 0;
  for (int i = INDEX_X; i < n; i += ALL_THREADS) {
    unsigned bits = __popc(words[i] ^ 0x5bd1e995u);
    if (bits > 21) atomicAdd(&counts[bits], 1u);
    best = max(best, bits);
  }
  atomicMax(&counts[0], best);
}

KERNEL tiled_bodies(GLOBAL const float* bodies, GLOBAL float* potential, int n) {
  SHARED float tile[3 * 256];
  int i = INDEX_X;
  float x = bodies[3 * i], y = bodies[3 * i + 1], z = bodies[3 * i + 2], sum = 0;
  for (int base = 0; base < n; base += 256) {
    for (int k = THREAD_X; k < 3 * 256; k += 256) tile[k] = bodies[3 * base + k];
    BARRIER();
    for (int j = 0; j < 256; j++) {
      float dx = tile[3 * j] - x, dy = tile[3 * j + 1] - y, dz = tile[3 * j + 2] - z;
      sum += rsqrtf(dx * dx + dy * dy + dz * dz + 0.01f);
    }
    BARRIER();
  }
  potential[i] = sum;
}
