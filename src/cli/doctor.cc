#include <memory>
#include <thread>

#include "cli/options.h"
#include "report/render/table.h"
#include "support/environment.h"
#include "support/language.h"
#include "toolchain/compilers/compiler.h"
#include "toolchain/installation.h"
#include "toolchain/python.h"

namespace warplab::cli {
namespace {

class Checkup {
 public:
  void found(std::string what, std::string details) {
    rows_.push_back({tr("ok", "正常"), std::move(what), std::move(details)});
  }
  void missing(std::string what, std::string remedy) {
    rows_.push_back({tr("missing", "缺少"), std::move(what), std::move(remedy)});
  }

  bool check_runtime() {
    const Path folder = toolchain::library_folder();
    const bool whole = is_file(folder / "libcudart.so.13") && is_file(folder / "libcudart.so.12") &&
                       is_file(toolchain::full_command()) &&
                       is_file(toolchain::include_folder() / "cuda_runtime.h");
    if (whole) {
      found(tr("runtime", "运行时"), folder);
    } else {
      missing(tr("runtime", "运行时"),
              tr("{} is incomplete; run `make` again, or reinstall",
                 "{} 不完整；请重新运行 `make`，或重新安装", folder.string()));
    }
    return whole;
  }

  bool check_compiler(const std::string& name, const Cache& cache) {
    const auto compiler = toolchain::find_compiler(name, cache);
    if (compiler) {
      const toolchain::CompilerFacts& facts = (*compiler)->facts();
      found(name, fmt::format("{} ({})", facts.executable.string(), facts.version));
    } else {
      missing(name, compiler.error().message);
    }
    return compiler.has_value();
  }

  void check_program(const std::string& name, const std::string& package, const std::string& use) {
    if (const std::optional<Path> path = find_program(name)) {
      found(name, *path);
    } else {
      missing(name, tr("{}; `sudo apt install {}` installs it",
                       "{}；可以用 `sudo apt install {}` 安装", use, package));
    }
  }

  void check_file(const std::string& what, const char* name, const std::string& remedy) {
    const Path file = toolchain::data_folder() / name;
    if (is_file(file)) {
      found(what, Path(name).has_parent_path() ? file.parent_path() : file);
    } else {
      missing(what, remedy);
    }
  }

  void check_python(const std::string& name) {
    const auto python = name.empty() ? toolchain::find_python() : find_program(name);
    if (!python)
      return missing("Python", tr("{} was not found", "找不到 {}", name.empty() ? "python" : name));
    const auto parts = toolchain::examine_python(*python);
    if (!parts) return missing("Python", parts.error().message);
    for (const auto& [is_ready, part, details] : *parts)
      is_ready ? found(part, details) : missing(part, details);
  }

  void print(const std::string& verdict) const {
    fmt::print("{}\n{}\n", report::format_table(rows_), verdict);
  }

 private:
  std::vector<report::Row> rows_;
};

int examine(const std::string& python) {
  Checkup checkup;
  const bool has_runtime = checkup.check_runtime();
  bool has_nvcc = false;
  bool has_clang = false;
  if (const Result<Cache> cache = Cache::open()) {
    checkup.found(tr("cache", "缓存"), cache->folder());
    has_nvcc = checkup.check_compiler("nvcc", *cache);
    has_clang = checkup.check_compiler("clang", *cache);
  } else {
    checkup.missing(tr("cache", "缓存"), cache.error().message);
  }
  checkup.check_program("g++", "g++", tr("nvcc needs it", "nvcc 需要它"));
  checkup.check_program("bwrap", "bubblewrap",
                        tr("`warplab grade` needs it", "`warplab grade` 需要它"));
  const std::string reinstall =
      tr("run `make` again, or reinstall", "请重新运行 `make`，或重新安装");
  checkup.check_file(tr("CMake toolchain", "CMake 工具链"), "warplab.cmake", reinstall);
  checkup.check_file(tr("exercises", "练习"), "exercises/exercises.toml", reinstall);
  checkup.check_file(tr("course", "课程"), "course/index.html",
                     tr("`warplab serve` needs it; `make site` builds it",
                        "`warplab serve` 需要它；可以用 `make site` 构建"));
  if (has_runtime) checkup.check_python(python);
  checkup.found("CPU", tr("{} cores", "{} 个核心", std::thread::hardware_concurrency()));

  if (!has_runtime || (!has_nvcc && !has_clang)) {
    checkup.print(tr("warplab cannot compile programs yet.", "warplab 目前还不能编译程序。"));
    return kFailureStatus;
  }
  checkup.print(
      has_nvcc ? tr("Ready. Programs are compiled with nvcc.", "一切就绪。程序将用 nvcc 编译。")
               : tr("Ready. Programs are compiled with clang. Only Thrust, CUB, cuRAND in kernels, "
                    "dynamic "
                    "parallelism and exact register counts need nvcc.",
                    "一切就绪。程序将用 clang 编译。只有 "
                    "Thrust、CUB、核函数中的 cuRAND、动态并行和精确的寄存器数需要 nvcc。"));
  return 0;
}

std::optional<Path> find_conda() {
  for (const std::string& name : {environment_variable("MAMBA_EXE"), std::string("micromamba"),
                                  std::string("mamba"), std::string("conda")}) {
    if (std::optional<Path> path = find_program(name)) return path;
  }
  return std::nullopt;
}

Result<> install_toolkit() {
  const std::optional<Path> conda = find_conda();
  if (!conda) {
    return failure(
        tr("installing the toolkit needs micromamba, mamba or conda; none of them needs root",
           "安装工具包需要 micromamba、mamba 或 conda；它们都不需要 root 权限"));
  }
  const Path folder = toolchain::toolkit_folder();
  fmt::print(
      stderr, "{}\n",
      tr("Installing NVIDIA's compiler and headers from conda-forge into {}. NVIDIA's licence "
         "applies to them.",
         "正在从 conda-forge 把 NVIDIA 的编译器和头文件安装到 {}。它们受 NVIDIA 许可协议的约束。",
         folder.string()));
  // These leave out conda's own GCC, whose programs would need its C++ library to run.
  auto child = toolchain::Process::start(
      {.arguments = {*conda, "create", "--yes", "--prefix", folder, "--override-channels",
                     "--channel", "conda-forge", "cuda-version=13.0", "cuda-nvcc-impl",
                     "cuda-cudart-dev", "cuda-cccl", "cuda-nvrtc-dev", "libcurand-dev"}});
  if (!child) return std::unexpected(child.error());
  if (child->wait_to_end().status == 0) return {};
  return failure(tr("{} could not install the toolkit", "{} 未能安装工具包", conda->string()));
}

}  // namespace

Command doctor_command() {
  const auto install = std::make_shared<bool>();
  const auto python = std::make_shared<std::string>();
  return {
      .name = "doctor",
      .summary = tr("say what is installed, what is missing, and how to fix it",
                    "检查已安装和缺少的组件，并给出解决办法"),
      .options = {switch_option("--install-toolkit",
                                tr("install nvcc, Thrust and CUB from conda-forge, without root",
                                   "从 conda-forge 安装 nvcc、Thrust 和 CUB，无需 root 权限"),
                                *install),
                  text_option("--python", "FILE",
                              tr("the Python to inspect (default: the one on the PATH)",
                                 "要检查的 Python（默认为 PATH 中的那个）"),
                              *python)},
      .execute = [install, python](const Arguments&) -> Result<int> {
        const Result<> installed = *install ? install_toolkit() : Result<>();
        if (!installed) return std::unexpected(installed.error());
        return examine(*python);
      }};
}

}  // namespace warplab::cli
