#include <curand.h>

#include <array>

#include "libraries/common/call.h"
#include "libraries/curand/source.h"

using namespace warplab;
using namespace warplab::libraries;
using rng::Request;
using Kind = Request::Kind;

namespace {

const char* name_of_status(int status) {
  switch (status) {
    case CURAND_STATUS_NOT_INITIALIZED:
      return "CURAND_STATUS_NOT_INITIALIZED";
    case CURAND_STATUS_TYPE_ERROR:
      return "CURAND_STATUS_TYPE_ERROR";
    case CURAND_STATUS_OUT_OF_RANGE:
      return "CURAND_STATUS_OUT_OF_RANGE";
    case CURAND_STATUS_LENGTH_NOT_MULTIPLE:
      return "CURAND_STATUS_LENGTH_NOT_MULTIPLE";
    default:
      return "CURAND_STATUS_LAUNCH_FAILURE";
  }
}

constexpr Statuses kStatuses{CURAND_STATUS_OUT_OF_RANGE, CURAND_STATUS_TYPE_ERROR,
                             CURAND_STATUS_LAUNCH_FAILURE, name_of_status};

struct Generator {
  bool is_quasi() const { return type >= CURAND_RNG_QUASI_DEFAULT; }

  std::unique_ptr<rng::Source> make_source() const {
    if (is_quasi()) return rng::make_sobol(dimensions, type == CURAND_RNG_QUASI_SOBOL64);
    if (type == CURAND_RNG_PSEUDO_PHILOX4_32_10) return rng::make_philox(seed, offset);
    if (type == CURAND_RNG_PSEUDO_MRG32K3A) return rng::make_mrg32k3a(seed, offset, legacy_order);
    return rng::make_xorwow(seed, offset);
  }

  curandRngType_t type = CURAND_RNG_PSEUDO_XORWOW;
  bool on_host = false;
  cudaStream_t stream = nullptr;
  u64 seed = 0;
  // Each request moves it on, and a new seed leaves it where it is.
  u64 offset = 0;
  u32 dimensions = 1;
  bool legacy_order = false;
  // Made at the first request after a setting has changed, at that offset.
  std::shared_ptr<rng::Source> source;
  u64 first_offset = 0;
};

struct GeneratorCall : Call {
  GeneratorCall(const char* function, curandGenerator_t handle)
      : Call(function, kStatuses),
        generator(
            Handles<Generator>::find(*this, "generator", handle, CURAND_STATUS_NOT_INITIALIZED)) {}

  void require_kind(bool right) {
    if (!right)
      unsupported(tr("it is not for this type of generator", "它不适用于这种类型的生成器"));
  }
  template <class T>
  GeneratorCall& set(T Generator::* setting, std::type_identity_t<T> value) {
    if (failed()) return *this;
    generator.*setting = value;
    generator.source = nullptr;
    return *this;
  }

  Generator& generator;
};

curandStatus_t create(const char* function, curandGenerator_t* handle, curandRngType_t type,
                      bool on_host) {
  Call call(function, kStatuses);
  switch (type) {
    case CURAND_RNG_PSEUDO_MTGP32:
    case CURAND_RNG_PSEUDO_MT19937:
      call.refuse(tr("a Mersenne Twister", "梅森旋转生成器"));
    case CURAND_RNG_QUASI_SCRAMBLED_SOBOL32:
    case CURAND_RNG_QUASI_SCRAMBLED_SOBOL64:
      call.refuse(tr("a scrambled Sobol generator", "加扰的 Sobol 生成器"));
    case CURAND_RNG_PSEUDO_DEFAULT:
    case CURAND_RNG_PSEUDO_XORWOW:
    case CURAND_RNG_PSEUDO_MRG32K3A:
    case CURAND_RNG_PSEUDO_PHILOX4_32_10:
    case CURAND_RNG_QUASI_DEFAULT:
    case CURAND_RNG_QUASI_SOBOL32:
    case CURAND_RNG_QUASI_SOBOL64:
      break;
    default:
      call.unsupported(
          tr("{} is no type of generator", "{} 不是生成器的类型", static_cast<int>(type)));
  }
  Handles<Generator>::create(call, handle, {type, on_host});
  return call;
}

template <class T>
curandStatus_t generate(const char* function, curandGenerator_t handle, T* output, size_t n,
                        Kind kind, double mean = 0, double deviation = 1) {
  GeneratorCall call(function, handle);
  Generator& generator = call.generator;
  const Request request{kind, sizeof(T) == 8, n, mean, deviation};
  if (kind == Kind::Bits)
    call.require_kind(request.wide == (generator.type == CURAND_RNG_QUASI_SOBOL64));
  const bool in_pairs = request.is_normal() && generator.type != CURAND_RNG_PSEUDO_PHILOX4_32_10;
  const u64 unit = generator.is_quasi() ? generator.dimensions : in_pairs ? 2 : 1;
  if (n % unit != 0) {
    call.fail(CURAND_STATUS_LENGTH_NOT_MULTIPLE, tr("n is {}, and must be a multiple of {}",
                                                    "n 为 {}，而它必须是 {} 的倍数", n, unit));
  }
  if (call.failed() || n == 0) return call;

  if (!generator.source) {
    generator.source = generator.make_source();
    generator.first_offset = generator.offset;
  }
  const u64 offset = generator.offset;
  generator.offset += generator.source->steps_for(request);
  if (generator.on_host) {
    generator.source->generate(request, offset, output);
    return call;
  }
  call.submit(generator.stream, [=, source = generator.source](Run& run) {
    const View to = Argument{"outputPtr", output, static_cast<i64>(n)}.use(run, Access::Write);
    if (run.failed()) return;
    count(run, to.type, 0, {to.rows});
    // XORWOW's 4096 streams fill a third of an H100's bandwidth.
    run.cost.passes = 2.8;
    source->generate(request, offset, to.data);
  });
  return call;
}

template <class Word, std::size_t kBits>
curandStatus_t direction_vectors(const char* function, Word (*vectors[])[kBits], int set,
                                 int plain_set) {
  Call call(function, kStatuses);
  if (set == plain_set + 1) call.refuse(tr("scrambled vectors", "加扰的方向向量"));
  if (set != plain_set) call.choice("set", set, 0);
  static const auto all = [] {
    auto* table = new Word[rng::most_sobol_dimensions()][kBits];
    std::array<u64, 64> directions{};
    for (u32 dimension = 0; dimension < rng::most_sobol_dimensions(); ++dimension) {
      rng::sobol_directions(dimension, directions);
      for (std::size_t bit = 0; bit < kBits; ++bit)
        table[dimension][bit] = directions[bit] >> (64 - kBits);
    }
    return table;
  }();
  return call.answer("vectors", vectors, all);
}

}  // namespace

curandStatus_t curandCreateGenerator(curandGenerator_t* generator, curandRngType_t type) {
  return create(__func__, generator, type, false);
}

curandStatus_t curandCreateGeneratorHost(curandGenerator_t* generator, curandRngType_t type) {
  return create(__func__, generator, type, true);
}

curandStatus_t curandDestroyGenerator(curandGenerator_t generator) {
  GeneratorCall call(__func__, generator);
  // It frees device memory, and so waits as cudaFree does.
  if (call.generator.source && !call.generator.on_host) call.wait_for_device();
  Handles<Generator>::destroy(call, "generator", generator, CURAND_STATUS_NOT_INITIALIZED);
  return call;
}

curandStatus_t curandGetVersion(int* version) {
  return Call(__func__, kStatuses).answer("version", version, CURAND_VERSION);
}

curandStatus_t curandGetProperty(libraryPropertyType type, int* value) {
  return Call(__func__, kStatuses).answer_property(type, value, CURAND_VERSION, 1000);
}

curandStatus_t curandSetStream(curandGenerator_t generator, cudaStream_t stream) {
  GeneratorCall call(__func__, generator);
  call.generator.stream = stream;
  return call;
}

curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator,
                                                  unsigned long long seed) {
  GeneratorCall call(__func__, generator);
  call.require_kind(!call.generator.is_quasi());
  Generator& old = call.generator;
  if (old.source && seed == old.seed) return call;
  // NVIDIA's Philox counts blocks of four from its first offset on, and then takes the sum for an
  // offset.
  if (old.source && old.type == CURAND_RNG_PSEUDO_PHILOX4_32_10)
    old.offset = old.first_offset + old.offset / 4 - old.first_offset / 4;
  return call.set(&Generator::seed, seed);
}

curandStatus_t curandSetGeneratorOffset(curandGenerator_t generator, unsigned long long offset) {
  return GeneratorCall(__func__, generator).set(&Generator::offset, offset);
}

curandStatus_t curandSetGeneratorOrdering(curandGenerator_t generator, curandOrdering_t order) {
  GeneratorCall call(__func__, generator);
  const bool is_pseudo =
      order >= CURAND_ORDERING_PSEUDO_BEST && order <= CURAND_ORDERING_PSEUDO_DYNAMIC;
  if (call.generator.is_quasi() ? order != CURAND_ORDERING_QUASI_DEFAULT : !is_pseudo)
    call.choice("order", order, 0);
  if (!call.failed() &&
      (order == CURAND_ORDERING_PSEUDO_SEEDED || order == CURAND_ORDERING_PSEUDO_DYNAMIC))
    call.refuse(tr("the seeded or dynamic ordering", "SEEDED 或 DYNAMIC 排序"));
  return call.set(&Generator::legacy_order, order == CURAND_ORDERING_PSEUDO_LEGACY);
}

curandStatus_t curandSetQuasiRandomGeneratorDimensions(curandGenerator_t generator,
                                                       unsigned int count) {
  GeneratorCall call(__func__, generator);
  call.require_kind(call.generator.is_quasi());
  call.at_least("num_dimensions", count, 1);
  if (!call.failed() && count > rng::most_sobol_dimensions())
    call.refuse(tr("more than {} dimensions", "超过 {} 个维度", rng::most_sobol_dimensions()));
  return call.set(&Generator::dimensions, count);
}

// The first request does that.
curandStatus_t curandGenerateSeeds(curandGenerator_t generator) {
  return GeneratorCall(__func__, generator);
}

curandStatus_t curandGenerate(curandGenerator_t generator, unsigned int* output, size_t n) {
  return generate(__func__, generator, output, n, Kind::Bits);
}

curandStatus_t curandGenerateLongLong(curandGenerator_t generator, unsigned long long* output,
                                      size_t n) {
  return generate(__func__, generator, output, n, Kind::Bits);
}

#define WARPLAB_DISTRIBUTIONS(Suffix, T)                                                           \
  curandStatus_t curandGenerateUniform##Suffix(curandGenerator_t generator, T* output, size_t n) { \
    return generate(__func__, generator, output, n, Kind::Uniform);                                \
  }                                                                                                \
  curandStatus_t curandGenerateNormal##Suffix(curandGenerator_t generator, T* output, size_t n,    \
                                              T mean, T stddev) {                                  \
    return generate(__func__, generator, output, n, Kind::Normal, mean, stddev);                   \
  }                                                                                                \
  curandStatus_t curandGenerateLogNormal##Suffix(curandGenerator_t generator, T* output, size_t n, \
                                                 T mean, T stddev) {                               \
    return generate(__func__, generator, output, n, Kind::LogNormal, mean, stddev);                \
  }
WARPLAB_DISTRIBUTIONS(, float)
WARPLAB_DISTRIBUTIONS(Double, double)

curandStatus_t curandGetDirectionVectors32(curandDirectionVectors32_t* vectors[],
                                           curandDirectionVectorSet_t set) {
  return direction_vectors(__func__, vectors, set, CURAND_DIRECTION_VECTORS_32_JOEKUO6);
}

curandStatus_t curandGetDirectionVectors64(curandDirectionVectors64_t* vectors[],
                                           curandDirectionVectorSet_t set) {
  return direction_vectors(__func__, vectors, set, CURAND_DIRECTION_VECTORS_64_JOEKUO6);
}

#define WARPLAB_LACKS(name) \
  curandStatus_t curand##name(...) { refuse_missing(__func__); }
#include <warplab/libraries/curand_missing.def>
