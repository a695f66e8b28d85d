#include <math.h>

#include <cstring>
#include <unordered_map>
#include <utility>

#include "runtime/kernel/device_runtime.h"

namespace warplab::runtime {
namespace {

// A value lies in the low bytes of its word.
template <class T>
T from_word(std::span<const u64> words, std::size_t index) {
  T value{};
  if (index < words.size()) std::memcpy(&value, &words[index], sizeof value);
  return value;
}

template <class Result, class... Parameters>
exec::ExternalFunction served_by(Result (*function)(Parameters...)) {
  return [function](exec::Caller&, std::span<const u64> words) {
    const Result result = [&]<std::size_t... kIndex>(std::index_sequence<kIndex...>) {
      return function(from_word<Parameters>(words, kIndex)...);
    }(std::index_sequence_for<Parameters...>());
    u64 word = 0;
    std::memcpy(&word, &result, sizeof result);
    return word;
  };
}

// A GPU's are exact for whole cubes and for powers of ten, and glibc's are not.
double cbrt(double x) { return static_cast<double>(::cbrtl(x)); }
float cbrtf(float x) { return static_cast<float>(::cbrt(double{x})); }
double exp10(double x) { return ::pow(10.0, x); }

}  // namespace

const exec::ExternalFunction* find_host_math(std::string_view name) {
#define WARPLAB_OTHER(name, Result, ...) \
  {"__warplab_" #name, served_by(static_cast<Result (*)(__VA_ARGS__)>(name))},
#define WARPLAB_UNARY(name) WARPLAB_OTHER(name, double, double) WARPLAB_OTHER(name##f, float, float)
#define WARPLAB_BINARY(name) \
  WARPLAB_OTHER(name, double, double, double) WARPLAB_OTHER(name##f, float, float, float)
#define WARPLAB_HOT(name) WARPLAB_UNARY(name)
  // Never destroyed: static destructors launch kernels too.
  static const auto& functions = *new std::unordered_map<std::string_view, exec::ExternalFunction>{
#include "warplab/device/host_math.def"
  };
  const auto found = functions.find(name);
  return found != functions.end() ? &found->second : nullptr;
}

}  // namespace warplab::runtime
