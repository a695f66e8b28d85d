// `bases` has a row of n for each read, and `counts` a row of n for each base.
__global__ void count_bases(const int* bases, int reads, int* counts, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int tally[4] = {};
  for (int read = 0; read < reads; ++read) ++tally[bases[read * n + i]];
  for (int b = 0; b < 4; ++b) counts[b * n + i] = tally[b];
}
