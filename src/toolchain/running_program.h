#pragma once

#include "report/transport/channel.h"
#include "toolchain/program.h"

namespace warplab::toolchain {

// For a caller that has more to wait for than the program, which ends when this goes.
struct RunningProgram {
  static Result<RunningProgram> start(const Program& program, ProgramRun run);

  // Waits a moment, or until one of the descriptors has input, and hands over what was reported.
  std::optional<ProgramEnd> attend(std::vector<int> others);

  ProgramRun run;
  std::unique_ptr<report::ChannelReader> channel;
  std::shared_ptr<report::Tally> tally;
  Process child;
};

}  // namespace warplab::toolchain
