// The libraries behind `grade` and `serve` take as long to load as a small program takes to run. So
// this executable does without them, and hands what it does not know to one that has every command.
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "cli/command_line.h"
#include "cli/terminal.h"
#include "report/settings.h"
#include "support/language.h"
#include "toolchain/installation.h"

namespace warplab::cli {
namespace {

std::vector<Command> quick_commands() {
  return {run_command(),       check_command(), debug_command(),     profile_command(),
          occupancy_command(), gpus_command(),  cuda_home_command(), doctor_command()};
}

bool is_quick(std::string_view name, const Strings& words) {
  return is_called_as_nvcc(name) ||
         (!words.empty() && std::ranges::count(quick_commands(), words[0], &Command::name) != 0);
}

// Returns only if it fails.
int become_full_command(char** arguments) {
  const Path file = toolchain::full_command();
  execv(file.c_str(), arguments);
  const std::string cause = std::strerror(errno);
  set_language(report::Settings::from_environment().language);
  Terminal().show({report::Severity::Error,
                   tr("cannot start {}: {}; build or install warplab again",
                      "无法启动 {}：{}；请重新构建或安装 warplab", file.string(), cause)});
  return kFailureStatus;
}

}  // namespace
}  // namespace warplab::cli

int main(int argc, char** argv) {
  using namespace warplab::cli;
  const warplab::Strings words(argv + 1, argv + argc);
  return is_quick(argv[0], words) ? run_command_line(argv[0], words, quick_commands)
                                  : become_full_command(argv);
}
