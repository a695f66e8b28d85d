#include <algorithm>

#include "support/environment.h"
#include "support/language.h"
#include "toolchain/compilers/compiler.h"
#include "toolchain/cuda_home.h"
#include "toolchain/installation.h"

namespace warplab::toolchain {
namespace {

constexpr unsigned kOldestNvcc = 12;
constexpr unsigned kNewestNvcc = 13;
constexpr unsigned kOldestClang = 19;
// The executor schedules as Volta and its successors do.
constexpr unsigned kOldestArchitecture = 70;

Strings nvcc_candidates() {
  Strings candidates{"nvcc"};
  for (const char* variable : {"CUDA_HOME", "CUDA_PATH"}) {
    const Path home = environment_variable(variable);
    if (!home.empty()) candidates.push_back(home / "bin/nvcc");
  }
  append(candidates, {toolkit_folder() / "bin/nvcc", "/usr/local/cuda/bin/nvcc"});
  return candidates;
}

// Those that warplab surely has a plugin for come first; scripts/install-here brings the second.
Strings clang_candidates() {
  return {"clang-19", data_folder() / "tools/bin/clang", "clang", "clang-20", "clang-21"};
}

constexpr std::string_view kLoadsPlugin = "\nloads warplab's plugin\n";

Path plugin_for(std::string_view answers) {
  const unsigned major = leading_number(line_after(answers, "clang version ")).value_or(0);
  return library_folder() / fmt::format("passes-{}.so", major);
}

// Everything that the compiler prints about itself, which describe() then reads.
Result<std::string> interview(const Path& executable) {
  const auto ask = [&](Strings question) {
    question.insert(question.begin(), executable);
    return Invocation{.arguments = question, .environment = {{"LC_ALL", "C"}}};
  };
  Result<Outcome> answer = run_steps({ask({"--version"})});
  if (answer && answer->output.contains("Cuda compilation tools")) {
    answer = run_steps({ask({"--version"}), ask({"--list-gpu-arch"}),
                        ask({"--dryrun", "-x", "cu", "-E", "/dev/null"})});
  }
  if (!answer) return std::unexpected(answer.error());
  if (!answer->succeeded) {
    const Strings lines = split(answer->output, "\n");
    return failure(tr("{} does not work: {}", "{} 无法正常工作：{}", executable.string(),
                      lines.empty() ? "" : lines.back()));
  }
  // A clang that was linked statically, or to another C++ library, cannot.
  if (const std::string plugin = plugin_for(answer->output); is_file(plugin)) {
    const auto trial = run_tool(ask({"-fplugin=" + plugin, "-E", "-x", "c", "/dev/null"}));
    if (!trial) return std::unexpected(trial.error());
    if (trial->succeeded) answer->output += kLoadsPlugin;
  }
  return answer->output;
}

// The folder that holds `file`, among those that a line such as "-L/a" "-L/b" names. A toolkit from
// the system's own packages names none.
Path folder_with(const char* file, std::string_view options, std::initializer_list<Path> usual) {
  std::vector<Path> folders;
  for (const std::string& option : split(options, "\"")) {
    if (option.starts_with('-')) folders.emplace_back(option.substr(2));
  }
  folders.insert(folders.end(), usual);
  const auto found =
      std::ranges::find_if(folders, [file](const Path& folder) { return is_file(folder / file); });
  return found != folders.end() ? real_path(*found) : Path();
}

CompilerFacts describe(const Path& executable, std::string_view answers) {
  CompilerFacts facts{.executable = executable, .tools = {executable}};
  if (!answers.contains("Cuda compilation tools")) {
    const Strings words = split(line_after(answers, "clang version "), " -");
    facts.kind = CompilerKind::Clang;
    facts.version = words.empty() ? "" : words.front();
    facts.architectures = {70, 72, 75, 80, 86, 87, 89, 90};
    facts.headers = include_folder();
    if (answers.contains(kLoadsPlugin)) facts.passes = plugin_for(answers);
    return facts;
  }

  facts.version = line_after(line_after(answers, "Cuda compilation tools"), ", V");
  for (const std::string& line : split(answers, "\n")) {
    const std::optional<Architecture> listed = parse_architecture(line);
    if (listed && listed->number >= kOldestArchitecture) {
      facts.architectures.push_back(listed->number);
    }
  }
  std::ranges::sort(facts.architectures);
  // What is on the PATH is often a script that starts the real one.
  const Path folder = line_after(answers, "#$ _HERE_=");
  facts.tools.insert(facts.tools.end(), {folder / "nvcc", folder / "ptxas",
                                         Path(line_after(answers, "#$ CICC_PATH=")) / "cicc"});
  facts.headers = folder_with("cuda_runtime.h", line_after(answers, "#$ INCLUDES="),
                              {folder / "../include", "/usr/include"});
  facts.libraries =
      folder_with("libcudadevrt.a", line_after(answers, "#$ LIBRARIES="),
                  {folder / "../lib", "/usr/lib/x86_64-linux-gnu", "/usr/lib/aarch64-linux-gnu"});
  if (const std::optional<Path> host = find_program("gcc")) facts.tools.push_back(*host);
  return facts;
}

Result<CompilerFacts> examine(const Path& executable, const Cache& cache) {
  const std::string key =
      digest({"compiler", executable, library_folder(), find_program("gcc").value_or("")});
  if (const std::optional<Cache::Entry> known = cache.find(key)) {
    return describe(executable, known->text);
  }
  const Result<std::string> answers = interview(executable);
  if (!answers) return std::unexpected(answers.error());
  CompilerFacts facts = describe(executable, *answers);
  Cache::Origin origin{.tools = facts.tools};
  origin.tools.push_back(plugin_for(*answers));
  // A cache that cannot be written to is reported when there is a program to keep.
  std::ignore = cache.store(key, {*answers}, origin);
  return facts;
}

Result<std::unique_ptr<Compiler>> accept(CompilerFacts facts) {
  const std::string path = facts.executable;
  const unsigned major = facts.major_version();
  if (major == 0) {
    return failure(tr("{} is neither nvcc nor clang", "{} 既不是 nvcc 也不是 clang", path));
  }
  if (facts.kind == CompilerKind::Clang) {
    if (major >= kOldestClang) return make_clang(std::move(facts));
    return failure(tr("{} is {}, and warplab needs clang {} or later",
                      "{} 是 {}，而 warplab 需要 clang {} 或更新版本", path, facts.title(),
                      kOldestClang));
  }
  // conda's Triton brings such an nvcc.
  if (facts.headers.empty()) {
    return failure(tr("{} lacks CUDA's headers; conda-forge's cuda-nvcc-impl has them",
                      "{} 缺少 CUDA 的头文件；conda-forge 的 cuda-nvcc-impl 中有", path));
  }
  if (major >= kOldestNvcc && major <= kNewestNvcc && !facts.architectures.empty()) {
    return make_nvcc(std::move(facts));
  }
  return failure(tr("{} is {}, and warplab needs CUDA {} or {}",
                    "{} 是 {}，而 warplab 需要 CUDA {} 或 {}", path, facts.title(), kOldestNvcc,
                    kNewestNvcc));
}

std::string not_found(const std::string& choice) {
  if (choice == "nvcc") {
    return tr("nvcc was not found; `warplab doctor --install-toolkit` installs it without root",
              "找不到 nvcc；`warplab doctor --install-toolkit` 可以安装它，无需 root 权限");
  }
  if (choice.empty() || choice == "clang") {
    return tr("no CUDA compiler was found; `sudo apt install clang-19` installs one",
              "找不到 CUDA 编译器；可以用 `sudo apt install clang-19` 安装");
  }
  return tr("the compiler {} was not found; --compiler takes nvcc, clang or a path",
            "找不到编译器 {}；--compiler 的取值是 nvcc、clang 或一个路径", choice);
}

}  // namespace

Result<std::unique_ptr<Compiler>> find_compiler(const std::string& choice, const Cache& cache) {
  Strings candidates;
  if (choice.empty() || choice == "nvcc") append(candidates, nvcc_candidates());
  if (choice.empty() || choice == "clang") append(candidates, clang_candidates());
  if (candidates.empty()) candidates = {choice};

  std::optional<Error> first_problem;
  for (const std::string& candidate : candidates) {
    const std::vector<Path> found = find_programs(candidate);
    const auto executable = std::ranges::find_if_not(found, is_stand_in);
    if (executable == found.end()) continue;
    Result<CompilerFacts> facts = examine(absolute_path(*executable), cache);
    Result<std::unique_ptr<Compiler>> compiler =
        facts ? accept(std::move(*facts)) : std::unexpected(facts.error());
    if (compiler) return compiler;
    if (!first_problem) first_problem = compiler.error();
  }
  return std::unexpected(first_problem.value_or(Error{not_found(choice)}));
}

}  // namespace warplab::toolchain
