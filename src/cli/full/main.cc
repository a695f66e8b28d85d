#include "cli/command_line.h"
#include "cli/full/commands.h"

int main(int argc, char** argv) {
  using namespace warplab::cli;
  return run_command_line(argv[0], {argv + 1, argv + argc}, all_commands);
}
