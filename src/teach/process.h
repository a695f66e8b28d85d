#pragma once

#include <atomic>

#include "teach/exercise.h"
#include "toolchain/supervisor.h"

// Runs programs that may never end, or may take all that they can. Any thread may call these.
namespace warplab::teach {

// warplab's own, after --timeout or --max-instructions, and where it could not do its job.
inline constexpr int kStoppedStatus = 124;
inline constexpr int kUnsupportedStatus = 125;
// After SIGKILL. Unless a Cap explains it, that came from outside.
inline constexpr int kKilledStatus = 137;

struct Ended {
  // As a shell gives it.
  int status = 0;
  // The limit that it ran into.
  Cap cap = Cap::None;
  // Standard output is for warplab's JSON, and may be far larger than Limits::output_kib.
  std::string output;
  std::string errors;
  // From the two descriptors of harness_protocol.h.
  std::string records;
  std::string printed;
};

// The limits cover its descendants too, and none of them outlives the call. It gets no input, and
// of this process's environment only PATH. Setting `*stop` ends it with an error.
Result<Ended> run_limited(const toolchain::Invocation& invocation, const Path& folder,
                          const Limits& limits, const std::atomic<bool>* stop = nullptr);

// From now on, Ctrl-C and its kin end every run_limited() with an error instead of ending this
// process, so that its callers can clean up.
void catch_interruptions();
// The signal's number, or 0.
int interruption();

}  // namespace warplab::teach
