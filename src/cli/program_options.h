#pragma once

#include <chrono>
#include <optional>

#include "cli/command.h"
#include "report/settings.h"

namespace warplab::cli {

// What run, check and profile all take.
struct ProgramOptions {
  // Starts from the environment, so that WARPLAB_GPU and its kin supply defaults.
  explicit ProgramOptions(report::Command command);

  report::Settings settings;
  std::string compiler;
  std::optional<std::chrono::duration<double>> timeout;
  // In MiB; 0 leaves it to the machine.
  u32 max_memory = 0;
  std::string json;
  std::string html;
  // Only check takes it.
  std::string sarif;
  bool strict = false;
};

// A command with those options, to which the caller adds its own and `execute`.
Command program_command(ProgramOptions& options, std::string summary);

// Refuses the options that mean nothing without --thread.
Result<> check_focus(const report::Settings& settings);

}  // namespace warplab::cli
