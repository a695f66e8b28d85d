#include "cli/tools.h"

#include "toolchain/compilers/compiler.h"

namespace warplab::cli {

Result<Tools> find_tools(const std::string& choice) {
  const Result<Cache> cache = Cache::open();
  if (!cache) return std::unexpected(cache.error());
  auto compiler = toolchain::find_compiler(choice, *cache);
  if (!compiler) return std::unexpected(compiler.error());
  return Tools{*cache, std::move(*compiler)};
}

}  // namespace warplab::cli
