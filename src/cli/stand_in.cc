#include <algorithm>
#include <utility>

#include "cli/command_line.h"
#include "cli/options.h"
#include "cli/terminal.h"
#include "support/environment.h"
#include "toolchain/build.h"
#include "toolchain/cuda_home.h"
#include "toolchain/process/interruption.h"

namespace warplab::cli {
namespace {

using toolchain::CompilerFacts;

bool has_any(const Strings& words, std::initializer_list<std::string_view> wanted) {
  return std::ranges::find_first_of(words, wanted) != words.end();
}

Result<int> run_to_end(Strings command) {
  auto child = toolchain::Process::start({.arguments = std::move(command)});
  if (!child) return std::unexpected(child.error());
  return child->wait_to_end().status;
}

bool is_question(const Strings& words) {
  return has_any(words, {"--version", "-V", "--help", "-h", "--list-gpu-arch", "-arch-ls",
                         "--list-gpu-code", "-code-ls"});
}

Result<int> answer_question(Strings words, const CompilerFacts& facts) {
  if (facts.kind == toolchain::CompilerKind::Nvcc) {
    words.insert(words.begin(), facts.executable);
    return run_to_end(words);
  }
  const bool lists_code = has_any(words, {"--list-gpu-code", "-code-ls"});
  if (lists_code || has_any(words, {"--list-gpu-arch", "-arch-ls"})) {
    for (const unsigned number : facts.architectures) {
      fmt::print("{}_{}\n", lists_code ? "sm" : "compute", number);
    }
    return 0;
  }
  // Build systems know nvcc and its version by these two lines.
  fmt::print(
      "warplab-nvcc with {}, standing in for\nnvcc: NVIDIA (R) Cuda compiler driver\n"
      "Cuda compilation tools, release 13.0, V13.0.0\n",
      facts.title());
  return 0;
}

// CMake passes long lists in a file, where words are quoted as in a shell.
Strings words_of_option_file(std::string_view text) {
  Strings words;
  std::optional<std::string> word;
  bool quoted = false;
  for (std::size_t at = 0; at <= text.size(); ++at) {
    if (at == text.size() || (!quoted && std::string_view(" \t\r\n").contains(text[at]))) {
      if (word) words.push_back(*std::exchange(word, std::nullopt));
      continue;
    }
    if (!word) word.emplace();
    if (text[at] == '"') {
      quoted = !quoted;
    } else {
      *word += text[at] == '\\' && at + 1 < text.size() ? text[++at] : text[at];
    }
  }
  return words;
}

Result<Strings> with_option_files_read(const Strings& words) {
  Strings all;
  for (auto word = words.begin(); word != words.end(); ++word) {
    const std::string name = word->substr(0, word->find('='));
    std::string file;
    if (word->starts_with('@')) {
      file = word->substr(1);
    } else if (name == "--options-file" || name == "-optf") {
      file = name != *word ? word->substr(name.size() + 1) : word + 1 != words.end() ? *++word : "";
    } else {
      all.push_back(*word);
      continue;
    }
    const Result<std::string> text = read_file(file);
    if (!text) return std::unexpected(text.error());
    append(all, words_of_option_file(*text));
  }
  return all;
}

// Build systems learn from this where the toolkit is, and how to link without nvcc.
Result<> describe_toolkit(const toolchain::BuildRequest& request, const Tools& tools) {
  const CompilerFacts& facts = tools.compiler->facts();
  const Result<Path> home = toolchain::provide_cuda_home(
      environment_variable(toolchain::kCudaHomeVariable), facts, tools.cache);
  if (!home) return std::unexpected(home.error());
  Path linker = request.flags.host_compiler;
  if (linker.empty() || is_folder(linker)) linker /= "g++";
  Terminal().print(toolchain::describe_as_nvcc(*home, linker, request.card));
  return {};
}

Result<int> compile_as_nvcc(const toolchain::BuildRequest& request, const Tools& tools) {
  const Result<toolchain::Build> build =
      toolchain::build_in_place(request, *tools.compiler, tools.cache);
  if (!build) return std::unexpected(build.error());
  Terminal terminal;
  terminal.print(build->diagnostics);
  for (const report::Message& message : build->messages) terminal.show(message);
  if (!build->program) return std::unexpected(build->program.error());
  if (!request.flags.run || !request.flags.phase.empty()) return 0;
  Strings command{absolute_path(build->program->executable)};
  append(command, request.flags.run_arguments);
  return run_to_end(command);
}

}  // namespace

Result<int> stand_in_for_nvcc(const Strings& words) {
  const Result<const gpu::Gpu*> card = card_named(report::Settings::from_environment().gpu);
  if (!card) return std::unexpected(card.error());
  const toolchain::Interruptible interruptible;
  const Result<Tools> tools = find_tools(environment_variable("WARPLAB_COMPILER"));
  if (!tools) return std::unexpected(tools.error());
  if (is_question(words)) return answer_question(words, tools->compiler->facts());

  const Result<Strings> all = with_option_files_read(words);
  if (!all) return std::unexpected(all.error());
  const Result<Arguments> arguments =
      parse_arguments({.operands = "FILE...", .takes_program = true}, *all);
  if (!arguments) return std::unexpected(arguments.error());
  const toolchain::BuildRequest request{arguments->words, arguments->flags,
                                        (*card)->compute_capability()};
  if (request.flags.verbose || request.flags.dry_run) {
    const Result<> described = describe_toolkit(request, *tools);
    if (!described) return std::unexpected(described.error());
    if (request.flags.dry_run) return 0;
  }
  if (request.inputs.empty()) return failure(tr("no input files", "没有输入文件"));
  return compile_as_nvcc(request, *tools);
}

}  // namespace warplab::cli
