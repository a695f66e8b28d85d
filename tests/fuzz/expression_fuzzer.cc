// Any text typed into a lab either fails with a message, or has a value that adding 0 keeps.
#include <array>
#include <cstdlib>
#include <limits>

#include "gpu/expression.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace warplab;
  const std::array<gpu::Variable, 3> variables{
      {{"threadIdx.x", 31}, {"least", std::numeric_limits<i64>::min()}, {"zero", 0}}};
  const Result<i64> value = gpu::evaluate({data, size}, variables);
  if (!value) {
    if (value.error().message.empty()) std::abort();
    return 0;
  }
  // This one may be too long or too deep.
  const Result<i64> again = gpu::evaluate('(' + std::string(data, size) + ")+0", variables);
  if (again && *again != *value) std::abort();
  return 0;
}
