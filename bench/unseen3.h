// A third set, chosen for scattered accesses and for branches that part the lanes.
#include "dialect.h"

KERNEL plain_transpose(GLOBAL const float* in, GLOBAL float* out, int n) {
  out[INDEX_X * n + INDEX_Y] = in[INDEX_Y * n + INDEX_X];
}

// Positions and speeds lie side by side, six floats to a body.
KERNEL move_bodies(GLOBAL const float* in, GLOBAL float* out, int n) {
  int i = 6 * INDEX_X;
  for (int axis = 0; axis < 3; axis++) {
    float place = in[i + axis] + 0.25f * in[i + 3 + axis], speed = in[i + 3 + axis];
    if (place > 1) speed = -speed;
    out[i + axis] = place;
    out[i + 3 + axis] = speed;
  }
}

KERNEL modular_powers(GLOBAL const unsigned* in, GLOBAL unsigned* out, int n) {
  unsigned long base = in[INDEX_X], result = 1;
  for (unsigned power = in[INDEX_X] >> 20; power != 0; power /= 2) {
    if (power & 1) result = result * base % 998244353;
    base = base * base % 998244353;
  }
  out[INDEX_X] = result;
}

KERNEL largest_by_key(GLOBAL const unsigned* keys, GLOBAL const unsigned* values,
                      GLOBAL unsigned* largest, int n) {
  atomicMax(&largest[keys[INDEX_X] % 4096], values[INDEX_X]);
}

KERNEL follow_links(GLOBAL const unsigned* next, GLOBAL unsigned* out, int n) {
  unsigned at = INDEX_X;
  for (int hop = 0; hop < 8; hop++) at = next[at] % 65536;
  out[INDEX_X] = at;
}

KERNEL permute(GLOBAL const float* in, GLOBAL float* out, int n) {
  out[INDEX_X * 40503u % n] = in[INDEX_X];
}

KERNEL tree_walk(GLOBAL const float* features, GLOBAL const float* limits, GLOBAL float* out,
                 int n) {
  float sum = 0;
  for (int tree = 0; tree < 4; tree++) {
    int node = 1;
    while (node < 64)
      node = 2 * node + (features[4 * INDEX_X + node % 4] > limits[128 * tree + node]);
    sum += limits[128 * tree + node];
  }
  out[INDEX_X] = sum;
}

KERNEL newton_roots(GLOBAL const double* in, GLOBAL double* out, int n) {
  double wanted = 1 + 100 * in[INDEX_X], x = wanted;
  while (x * x * x - wanted > 1e-11) x -= (x * x * x - wanted) / (3 * x * x);
  out[INDEX_X] = x;
}

KERNEL brighten(GLOBAL const unsigned char* in, GLOBAL unsigned char* out, int n) {
  for (int channel = 0; channel < 3; channel++)
    out[3 * INDEX_X + channel] = min(255, in[3 * INDEX_X + channel] * 5 / 4);
}

KERNEL red_black_step(GLOBAL const float* in, GLOBAL float* out, int n) {
  int x = INDEX_X, y = INDEX_Y, i = y * n + x;
  if (x > 0 && y > 0 && x < n - 1 && y < n - 1 && (x + y) % 2 == 0)
    out[i] = 0.25f * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
}

KERNEL attention_scores(GLOBAL const float* queries, GLOBAL const float* keys, GLOBAL float* out,
                        int n) {
  int x = INDEX_X, y = INDEX_Y;
  if (x > y) return;
  float sum = 0;
  for (int d = 0; d < 64; d++) sum += queries[y * 64 + d] * keys[x * 64 + d];
  out[y * n + x] = sum / 8;
}

KERNEL conv_layer(GLOBAL const float* in, GLOBAL const float* weights, GLOBAL float* out, int n) {
  int i = INDEX_X, x = i % 62, y = i / 62 % 62, filter = i / (62 * 62);
  float sum = 0;
  for (int c = 0; c < 8; c++) {
    for (int k = 0; k < 9; k++)
      sum += in[(c * 64 + y + k / 3) * 64 + x + k % 3] * weights[(filter * 8 + c) * 9 + k];
  }
  out[i] = fmaxf(sum, 0.0f);
}

KERNEL find_pattern(GLOBAL const unsigned char* text, GLOBAL unsigned* counts, int n) {
  int length = 0;
  while (length < 8 && text[INDEX_X + length] % 4 == text[length] % 4) length++;
  if (length == 8) atomicAdd(counts, 1u);
}

KERNEL block_ranks(GLOBAL const float* in, GLOBAL unsigned* out, int n) {
  SHARED float values[256];
  float own = values[THREAD_X] = in[INDEX_X];
  BARRIER();
  unsigned rank = 0;
  for (int j = 0; j < 256; j++) rank += values[j] < own || (values[j] == own && j < THREAD_X);
  out[BLOCK_X * 256 + rank] = THREAD_X;
}

KERNEL gelu(GLOBAL const float* in, GLOBAL float* out, int n) {
  float x = 4 * in[INDEX_X] - 2;
  out[INDEX_X] = 0.5f * x * (1 + tanhf(0.7978846f * (x + 0.044715f * x * x * x)));
}
