#pragma once

#include "report/settings.h"
#include "teach/sandbox.h"
#include "teach/verdict.h"

namespace warplab::teach {

// A harness with a submission to try.
struct Candidate {
  Path program;
  // Empty if the submission is linked into the program.
  Path device_code;
  // Holds the submission's source.
  Path folder;
};

// What one run of a harness, under `check` or `profile`, showed.
struct Trial {
  std::vector<Problem> findings;
  // Why it did not get to its end with every answer right.
  std::optional<Problem> failure;
  std::string printed;
  // The command's --json.
  std::string report;
  // Only if the submission could not be linked with the harness, so that nothing ran.
  std::string linker_output;
};

// Under `profile`, only the workload runs. An error is the harness's fault, or warplab's.
Result<Trial> run_trial(const Exercise& exercise, const Candidate& candidate,
                        report::Command command, const Sandbox& sandbox);

}  // namespace warplab::teach
