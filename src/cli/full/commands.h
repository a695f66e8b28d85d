#pragma once

#include "cli/command.h"

// The commands that only the full executable has; see cli/main.cc.
namespace warplab::cli {

Command learn_command();
Command grade_command();
Command serve_command();
Command manual_command();
Command completion_command();

// In the order that help lists them. A new command goes in this list; if it must start quickly, in
// cli/main.cc's as well.
std::vector<Command> all_commands();

}  // namespace warplab::cli
