#pragma once

#include "teach/exercise.h"
#include "teach/process.h"
#include "teach/verdict.h"

namespace warplab::teach {

// One run of a harness on a submission.
enum class Stage : u8 {
  // Under `check`.
  PublicTests,
  HiddenTests,
  // Under `profile`.
  Workload,
  // The public tests again, while launches do nothing.
  WithoutKernels
};

Limits limits_for_running(const Exercise& exercise, Stage stage);
// warplab's command line for a stage. The harness gets its phase, then `files`, then the seeds.
Strings harness_command(const Exercise& exercise, Stage stage, const Strings& harness,
                        const Strings& files);

// Some of the elements of one Test::expect().
struct Comparison {
  std::vector<double> values;
  // The least and then the most that each may be.
  std::vector<double> bounds;
};

// What that run showed.
struct Trial {
  std::vector<Problem> findings;
  // Why it did not get to its end with every answer right.
  std::optional<Problem> failure;
  // Only in a host exercise.
  std::vector<Comparison> comparisons;
  std::string printed;
  // The command's --json.
  std::string report;
};

// An error is the harness's fault, or warplab's.
Result<Trial> read_trial(const Exercise& exercise, Stage stage, Ended ended);

std::vector<double> numbers_in(const std::string& text);
// Whether the values of `actual` lie within the bounds of `expected`.
bool agree(const std::vector<Comparison>& actual, const std::vector<Comparison>& expected);

}  // namespace warplab::teach
