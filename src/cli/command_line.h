#pragma once

#include "cli/command.h"

namespace warplab::cli {

// Commands describe themselves in the user's language, so they are made once that is known.
using MakeCommands = std::vector<Command> (*)();

inline bool is_called_as_nvcc(std::string_view name) { return name.ends_with("nvcc"); }

// All that the command does, whether `name` is warplab or warplab-nvcc. Returns the exit status.
int run_command_line(std::string_view name, const Strings& words, MakeCommands make_commands);

// Applies the command's own options, and returns the rest.
Result<Arguments> parse_arguments(const Command& command, const Strings& words);

// warplab-nvcc: takes nvcc's command line and writes what nvcc would, but the programs that it
// links run on warplab by themselves. Returns the exit status.
Result<int> stand_in_for_nvcc(const Strings& words);

}  // namespace warplab::cli
