#pragma once

#include <functional>
#include <string>
#include <vector>

#include "support/error.h"
#include "toolchain/compilers/flags.h"

namespace warplab::cli {

// The exit statuses that are not the program's own.
inline constexpr int kFindingsStatus = 1;
inline constexpr int kTimeoutStatus = 124;
inline constexpr int kFailureStatus = 125;

struct Option {
  std::string name;
  // As help shows it: "FILE". Empty for a switch.
  std::string value_name;
  std::string help;
  // Called for each occurrence. An error need only say what was expected.
  std::function<Result<>(const std::string& value)> apply;
  // If set, the option's number may be left out, and is then this.
  std::string usual_number;
};

// What is left of a command line once the command's own options are taken.
struct Arguments {
  Strings words;
  toolchain::CompilerFlags flags;
  // Those after "--".
  Strings for_program;
};

// A command describes itself and leaves parsing, help and mistakes to command_line.cc.
struct Command {
  std::string name;
  // What follows the name in help. Without one, the command takes nothing but its options.
  std::string operands;
  std::string summary;
  std::vector<Option> options;
  // Whether compiler flags and "--" may be mixed in.
  bool takes_program = false;
  // Returns the exit status. An error is printed, and exits with kFailureStatus.
  std::function<Result<int>(const Arguments&)> execute;
};

Command run_command();
Command check_command();
Command debug_command();
Command profile_command();
Command occupancy_command();
Command gpus_command();
Command cuda_home_command();
Command doctor_command();

std::string overview(const std::vector<Command>& commands);
std::string help_for(const Command& command);

// What holds for every command that takes a program.
std::string notes_on_programs();
// The option that every command takes.
Option language_option();

// Where the links of a saved page lead.
// `address` is what `warplab serve` announces. Its token is not kept.
void remember_course(const std::string& address);

// WARPLAB_COURSE_URL, or where `warplab serve` last listened, or its usual port. It has no language
// and no final slash.
std::string course_address();

}  // namespace warplab::cli
