#pragma once

#include <optional>

#include "report/focus.h"
#include "report/tally.h"
#include "toolchain/process/process.h"

namespace warplab::cli {

// All that is known about how a program ended.
struct Ending {
  toolchain::Exit exit;
  // The signal that warplab itself got, or 0.
  int interruption = 0;
  bool unsupported = false;
  // What warplab allowed it.
  toolchain::ProcessLimits limits;
  u32 max_instructions = 0;

  // Whether something outside the runtime ended it, so that nobody has told the user yet.
  bool was_killed() const;
};

// Nothing if the program and each of its kernels ran to their ends.
std::optional<report::Shortfall> shortfall_of(const Ending& ending, const report::Tally& tally);

// Says how many launches `chosen` has left out.
std::string unwatched_text(const report::Focus& chosen, const report::Tally& tally);

}  // namespace warplab::cli
