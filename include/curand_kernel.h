// cuRAND's device API, with the XORWOW and Philox generators.
#pragma once

#include <math.h>

#include "cuda_runtime.h"
#include "curand.h"
#include "warplab/libraries/generators.h"

#define CURAND_KERNEL_H_

namespace __warplab_random {

// Normal numbers come in pairs, so the second is kept for the next call of the same function.
enum Kept : char { kNothing, kNormal, kLogNormal };

template <class Stream>
struct alignas(16) State {
  Stream stream;
  Kept kept_float, kept_double;
  float spare_float;
  double spare_double;
};

template <class Real, class Draw>
WARPLAB_DEVICE Real one_of_pair(Kept& kept, Real& spare, Kept wanted, Draw draw) {
  if (kept == wanted) {
    kept = kNothing;
    return spare;
  }
  const auto pair = draw();
  kept = wanted;
  spare = pair.y;
  return pair.x;
}

}  // namespace __warplab_random

typedef struct curandStateXORWOW : __warplab_random::State<__warplab_random::Xorwow> {
} curandStateXORWOW_t, curandState, curandState_t;
typedef struct curandStatePhilox4_32_10 : __warplab_random::State<__warplab_random::Philox> {
} curandStatePhilox4_32_10_t;

#define WARPLAB_DRAW(Result, name, ...) \
  template <class Stream>               \
  WARPLAB_DEVICE Result name(__warplab_random::State<Stream>* state, ##__VA_ARGS__)

template <class Stream>
WARPLAB_DEVICE void skipahead(unsigned long long steps, __warplab_random::State<Stream>* state) {
  state->stream.skip(steps);
}

template <class Stream>
WARPLAB_DEVICE void skipahead_sequence(unsigned long long count,
                                       __warplab_random::State<Stream>* state) {
  state->stream.skip_sequences(count);
}

template <class Stream>
WARPLAB_DEVICE void curand_init(unsigned long long seed, unsigned long long sequence,
                                unsigned long long offset, __warplab_random::State<Stream>* state) {
  Stream stream = Stream::seeded(seed);
  stream.skip_sequences(sequence);
  stream.skip(offset);
  *state = {stream, __warplab_random::kNothing, __warplab_random::kNothing, 0, 0};
}

WARPLAB_DRAW(unsigned int, curand) { return state->stream.next(); }
WARPLAB_DRAW(float, curand_uniform) { return __warplab_random::uniform_float(curand(state)); }
WARPLAB_DRAW(double, curand_uniform_double) { return __warplab_random::next_double(state->stream); }

WARPLAB_DRAW(float2, curand_normal2) {
  const float radius = sqrtf(-2 * logf(curand_uniform(state)));
  const float angle = __warplab_random::uniform_angle(curand(state));
  return {__sinf(angle) * radius, __cosf(angle) * radius};
}

WARPLAB_DRAW(double2, curand_normal2_double) {
  const double radius = sqrt(-2 * log(__warplab_random::next_double(state->stream)));
  const double half_turns = 2 * __warplab_random::next_double(state->stream);
  return {sinpi(half_turns) * radius, cospi(half_turns) * radius};
}

WARPLAB_DRAW(float2, curand_log_normal2, float mean, float deviation) {
  const float2 pair = curand_normal2(state);
  return {expf(mean + deviation * pair.x), expf(mean + deviation * pair.y)};
}

WARPLAB_DRAW(double2, curand_log_normal2_double, double mean, double deviation) {
  const double2 pair = curand_normal2_double(state);
  return {exp(mean + deviation * pair.x), exp(mean + deviation * pair.y)};
}

WARPLAB_DRAW(float, curand_normal) {
  return one_of_pair(state->kept_float, state->spare_float, __warplab_random::kNormal,
                     [=] { return curand_normal2(state); });
}

WARPLAB_DRAW(double, curand_normal_double) {
  return one_of_pair(state->kept_double, state->spare_double, __warplab_random::kNormal,
                     [=] { return curand_normal2_double(state); });
}

WARPLAB_DRAW(float, curand_log_normal, float mean, float deviation) {
  return one_of_pair(state->kept_float, state->spare_float, __warplab_random::kLogNormal,
                     [=] { return curand_log_normal2(state, mean, deviation); });
}

WARPLAB_DRAW(double, curand_log_normal_double, double mean, double deviation) {
  return one_of_pair(state->kept_double, state->spare_double, __warplab_random::kLogNormal,
                     [=] { return curand_log_normal2_double(state, mean, deviation); });
}

#undef WARPLAB_DRAW

// Only Philox has these.

WARPLAB_DEVICE uint4 curand4(curandStatePhilox4_32_10_t* state) {
  return {curand(state), curand(state), curand(state), curand(state)};
}

WARPLAB_DEVICE float4 curand_uniform4(curandStatePhilox4_32_10_t* state) {
  return {curand_uniform(state), curand_uniform(state), curand_uniform(state),
          curand_uniform(state)};
}

WARPLAB_DEVICE double2 curand_uniform2_double(curandStatePhilox4_32_10_t* state) {
  return {next_double(state->stream), next_double(state->stream)};
}

// One alone has only 32 bits.
WARPLAB_DEVICE double curand_uniform_double(curandStatePhilox4_32_10_t* state) {
  return (curand(state) + 1.0) / 4294967296.0;
}

WARPLAB_DEVICE float4 curand_normal4(curandStatePhilox4_32_10_t* state) {
  const float2 first = curand_normal2(state), second = curand_normal2(state);
  return {first.x, first.y, second.x, second.y};
}

WARPLAB_DEVICE float4 curand_log_normal4(curandStatePhilox4_32_10_t* state, float mean,
                                         float deviation) {
  const float2 first = curand_log_normal2(state, mean, deviation);
  const float2 second = curand_log_normal2(state, mean, deviation);
  return {first.x, first.y, second.x, second.y};
}

#define WARPLAB_NEEDS_NVCC \
  __attribute__((unavailable("in warplab, this part of cuRAND needs nvcc")))
typedef int curandStateMRG32k3a WARPLAB_NEEDS_NVCC, curandStateMRG32k3a_t WARPLAB_NEEDS_NVCC,
    curandStateMtgp32 WARPLAB_NEEDS_NVCC, curandStateMtgp32_t WARPLAB_NEEDS_NVCC,
    curandStateSobol32 WARPLAB_NEEDS_NVCC, curandStateSobol32_t WARPLAB_NEEDS_NVCC,
    curandStateSobol64 WARPLAB_NEEDS_NVCC, curandStateSobol64_t WARPLAB_NEEDS_NVCC,
    curandStateScrambledSobol32 WARPLAB_NEEDS_NVCC,
    curandStateScrambledSobol32_t WARPLAB_NEEDS_NVCC,
    curandStateScrambledSobol64 WARPLAB_NEEDS_NVCC,
    curandStateScrambledSobol64_t WARPLAB_NEEDS_NVCC;
__device__ unsigned int curand_poisson(void* state, double lambda) WARPLAB_NEEDS_NVCC;
__device__ uint4 curand_poisson4(void* state, double lambda) WARPLAB_NEEDS_NVCC;
__device__ unsigned int curand_discrete(void* state, void* distribution) WARPLAB_NEEDS_NVCC;
#undef WARPLAB_NEEDS_NVCC
