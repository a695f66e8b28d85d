#pragma once

#include <functional>

#include "teach/reference.h"

// Decides whether a submission is right, free of findings and within budget, and gives its mark.
// It starts no process and opens no file, so it serves wherever the two interfaces can be had. An
// error, here and there, is never the submission's fault.
namespace warplab::teach {

inline constexpr std::size_t kMostSourceBytes = std::size_t{1} << 20;

// What came of compiling or linking a submission.
struct Compiled {
  std::optional<Problem> problem;
  std::string diagnostics;
  // What a Builder made, if there is no problem.
  Path file;
};

class SubmissionCompiler {
 public:
  virtual ~SubmissionCompiler() = default;
  // Makes it ready for each harness.
  virtual Result<Compiled> compile(const std::string& source) = 0;
};

class HarnessRunner {
 public:
  virtual ~HarnessRunner() = default;
  virtual bool has_hidden_tests() const = 0;
  // On what was compiled, within limits_for_running().
  virtual Result<Ended> run(Stage stage) = 0;
};

// Called only once an answer has come far enough to need it. A set may have none.
using FindReference = std::function<Result<std::optional<Reference>>()>;

// `source` is UTF-8.
Result<Verdict> score(const Exercise& exercise, const std::string& source,
                      SubmissionCompiler& compiler, HarnessRunner& runner,
                      const FindReference& find_reference);
// For the exercise's own solution, which has nothing to be compared with.
Result<Reference> score_solution(const Exercise& exercise, const std::string& source,
                                 SubmissionCompiler& compiler, HarnessRunner& runner);

// No points, for one reason.
Verdict refusal(const Exercise& exercise, std::string_view why, std::string message);

}  // namespace warplab::teach
