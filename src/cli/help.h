#pragma once

#include "cli/command.h"

namespace warplab::cli {

std::string overview(const std::vector<Command>& commands);
std::string help_for(const Command& command);

// What holds for every command that takes a program.
std::string notes_on_programs();
// The option that every command takes.
Option language_option();

}  // namespace warplab::cli
