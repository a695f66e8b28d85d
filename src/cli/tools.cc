#include "cli/tools.h"

#include "toolchain/discovery.h"

namespace warplab::cli {

Result<Tools> find_tools(const std::string& choice, toolchain::Supervisor& supervisor) {
  const Result<toolchain::Cache> cache = toolchain::Cache::open();
  if (!cache) return std::unexpected(cache.error());
  auto compiler = toolchain::find_compiler(choice, *cache, supervisor);
  if (!compiler) return std::unexpected(compiler.error());
  return Tools{*cache, std::move(*compiler)};
}

}  // namespace warplab::cli
