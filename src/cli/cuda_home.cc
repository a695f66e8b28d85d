#include "toolchain/cuda_home.h"

#include <memory>

#include "cli/options.h"
#include "support/environment.h"
#include "support/language.h"
#include "toolchain/process/interruption.h"

namespace warplab::cli {
namespace {

Result<int> print_cuda_home(const Strings& folders, const std::string& compiler) {
  if (folders.size() > 1) return failure(tr("name one folder at most", "最多只能指定一个目录"));
  const toolchain::Interruptible interruptible;
  const Result<Tools> tools = find_tools(compiler);
  if (!tools) return std::unexpected(tools.error());
  const Result<Path> home = toolchain::provide_cuda_home(folders.empty() ? "" : folders.front(),
                                                         tools->compiler->facts(), tools->cache);
  if (!home) return std::unexpected(home.error());
  fmt::print("{}\n", home->native());
  return 0;
}

}  // namespace

Command cuda_home_command() {
  const auto compiler = std::make_shared<std::string>(environment_variable("WARPLAB_COMPILER"));
  return {.name = "cuda-home",
          .operands = tr("[FOLDER]", "[目录]"),
          .summary = tr("make a folder that stands in for the CUDA toolkit, and print its path",
                        "生成一个可以替代 CUDA 工具包的目录，并输出它的路径"),
          .options = {compiler_option(*compiler)},
          .execute = [compiler](const Arguments& arguments) {
            return print_cuda_home(arguments.words, *compiler);
          }};
}

}  // namespace warplab::cli
