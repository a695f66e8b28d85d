// flags:
// cuRAND's device API. Normal numbers are rounded, since they come from approximate functions.
#include <curand_kernel.h>
#include <stdio.h>

constexpr int kThreads = 96;
constexpr int kMostDrawn = 48;

struct Drawn {
  __device__ void add(double value) { values[count++] = value; }
  template <class Pair>
  __device__ void add_pair(Pair pair) {
    add(pair.x), add(pair.y);
  }
  template <class Four>
  __device__ void add_four(Four four) {
    add(four.x), add(four.y), add(four.z), add(four.w);
  }

  double values[kMostDrawn];
  int count;
};

template <class State>
__global__ void set_up(State* states, unsigned long long seed, unsigned long long spacing,
                       unsigned long long offset) {
  const int thread = blockIdx.x * blockDim.x + threadIdx.x;
  curand_init(seed, thread * spacing, offset + thread / 50, &states[thread]);
}

template <class State>
__device__ void draw_exact(State* state, Drawn& drawn) {
  for (int index = 0; index < 5; index++) drawn.add(curand(state));
  drawn.add(curand_uniform(state));
  drawn.add(curand_uniform_double(state));
  skipahead(1001, state);
  drawn.add(curand(state));
  skipahead_sequence(3, state);
  drawn.add(curand(state));
}

template <class State>
__device__ void draw_rounded(State* state, Drawn& drawn) {
  for (int index = 0; index < 3; index++) drawn.add(curand_normal(state));
  for (int index = 0; index < 3; index++) drawn.add(curand_normal_double(state));
  drawn.add_pair(curand_normal2(state));
  drawn.add_pair(curand_normal2_double(state));
  for (int index = 0; index < 3; index++) drawn.add(curand_log_normal(state, index, 0.5f));
  for (int index = 0; index < 3; index++) drawn.add(curand_log_normal_double(state, index, 0.5));
  drawn.add_pair(curand_log_normal2(state, 1, 0.25f));
  drawn.add_pair(curand_log_normal2_double(state, 1, 0.25));
  drawn.add(curand_normal(state));
}

__device__ void draw_fours(curandState*, Drawn&, Drawn&) {}
__device__ void draw_fours(curandStatePhilox4_32_10_t* state, Drawn& exact, Drawn& rounded) {
  exact.add_four(curand4(state));
  exact.add_four(curand_uniform4(state));
  exact.add_pair(curand_uniform2_double(state));
  rounded.add_four(curand_normal4(state));
  rounded.add_four(curand_log_normal4(state, 1, 0.25f));
}

template <class State>
__global__ void draw(State* states, Drawn* exact, Drawn* rounded) {
  const int thread = blockIdx.x * blockDim.x + threadIdx.x;
  State state = states[thread];
  exact[thread].count = rounded[thread].count = 0;
  draw_exact(&state, exact[thread]);
  draw_rounded(&state, rounded[thread]);
  draw_fours(&state, exact[thread], rounded[thread]);
  exact[thread].add(curand(&state));
  states[thread] = state;
}

template <class State>
void try_stream(const char* name, unsigned long long seed, unsigned long long spacing,
                unsigned long long offset) {
  State* states;
  Drawn* drawn;
  cudaMalloc(&states, kThreads * sizeof(State));
  cudaMallocManaged(&drawn, 2 * kThreads * sizeof(Drawn));
  set_up<<<2, kThreads / 2>>>(states, seed, spacing, offset);
  for (int round = 0; round < 2; round++) {
    draw<<<3, kThreads / 3>>>(states, drawn, drawn + kThreads);
    cudaDeviceSynchronize();
    printf("%s of %zu bytes, seed %llx, spacing %llx, offset %llx, round %d:\n", name,
           sizeof(State), seed, spacing, offset, round);
    for (int index = 0; index < drawn[0].count; index++) {
      double sum = 0;
      for (int thread = 0; thread < kThreads; thread++) sum += drawn[thread].values[index];
      printf(" %a", sum);
    }
    printf("\n");
    const Drawn& last = drawn[2 * kThreads - 1];
    for (int index = 0; index < last.count; index++) printf(" %.2f", last.values[index]);
    printf("\n");
  }
  cudaFree(states);
  cudaFree(drawn);
}

template <class State>
void try_generator(const char* name) {
  try_stream<State>(name, 0, 0, 0);
  try_stream<State>(name, 1234, 1, 0);
  try_stream<State>(name, 0xfedcba9876543210, 0x123456789abcdef, 0xfffffffffffffff7);
}

int main() {
  try_generator<curandState>("XORWOW");
  try_generator<curandStatePhilox4_32_10_t>("Philox");
}
