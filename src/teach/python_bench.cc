#include "teach/python_bench.h"

#include "support/environment.h"
#include "support/language.h"
#include "toolchain/python.h"

namespace warplab::teach {

Result<> check_python_for(const Exercise& exercise) {
  const std::optional<Path> python = toolchain::find_python();
  if (!python) return failure(tr("python was not found", "找不到 python"));
  static const auto kParts = toolchain::examine_python(*python);
  if (!kParts) return std::unexpected(kParts.error());
  for (const auto& [is_ready, name, details] : *kParts) {
    const bool is_needed = exercise.compiler == "triton" ? name == "PyTorch" || name == "Triton"
                                                         : name.starts_with("PyTorch");
    if (is_needed && !is_ready) return failure(tr("{}: {}", "{}：{}", name, details));
  }
  return {};
}

Result<Compiled> PythonBench::compile(const std::string& source) {
  if (!scratch_) return std::unexpected(scratch_.error());
  const Result<> written = write_file(scratch_->path() / exercise_.file_name(), source);
  if (!written) return std::unexpected(written.error());
  return Compiled{};
}

Result<Ended> PythonBench::run(Stage stage) {
  toolchain::Invocation invocation{harness_command(
      exercise_, stage,
      {toolchain::find_python().value_or("python"), "-B", "-m", "warplab_python.harness"},
      {exercise_.harness(), scratch_->path() / exercise_.file_name()})};
  // These lead to the caches, without which each check would compile for a minute.
  for (const char* name : {"HOME", "XDG_CACHE_HOME", "WARPLAB_CACHE_DIR", "TORCH_EXTENSIONS_DIR"}) {
    const std::string value = environment_variable(name);
    if (!value.empty()) invocation.environment[name] = value;
  }
  return sandbox_.run(invocation, {.folder = scratch_->path()},
                      limits_for_running(exercise_, stage));
}

}  // namespace warplab::teach
