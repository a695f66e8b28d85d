// Any text either fails with a message, or parses, links and lowers.
#include <cstdlib>

#include "lower/lower.h"
#include "ptx/parser.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace warplab;
  const std::string text(data, size);
  const Result<ptx::Module> module = ptx::parse(text);
  if (!module) {
    if (module.error().message.empty()) std::abort();
    return 0;
  }
  const auto image = lower::Image::link({text});
  if (!image) return 0;
  for (std::size_t variable = 0; variable < (*image)->variables().size(); ++variable) {
    (*image)->place(variable, (variable + 1) << 44);
  }
  for (std::size_t variable = 0; variable < (*image)->variables().size(); ++variable) {
    std::ignore = (*image)->initial_bytes(variable);
  }
  for (const ptx::Function& function : module->functions) {
    if (const auto kernel = (*image)->find_kernel(function.name)) {
      std::ignore = lower::lower_kernel(**image, *kernel, {.basic_blocks = size % 2 == 0});
    }
  }
  return 0;
}
