#pragma once

#include "teach/builder.h"
#include "teach/trial.h"

namespace warplab::teach {

enum class Tests : u8 { Public, WithHidden };

// Decides whether a submission is right, free of findings and within budget, and gives its mark.
// The same submission always gets the same one. Any thread may call the const members.
class Judge {
 public:
  static constexpr std::size_t kMostSourceBytes = std::size_t{1} << 20;

  // For these exercises only. This process must have no other thread yet.
  static Result<Judge> create(std::span<const Exercise> exercises, Tests tests,
                              Sandbox sandbox = {});

  // Fails if the exercise's compiler is not installed.
  Result<> can_judge(const Exercise& exercise) const;
  // Builds the harnesses. Returns a digest of all that a verdict depends on, but for the
  // submission.
  Result<std::string> prepare(const Exercise& exercise) const;
  // `bytes` are a source file in any usual encoding. An error is never the submission's fault.
  Result<Verdict> judge(const Exercise& exercise, std::string_view bytes) const;

 private:
  Judge(Builder builder, Tests tests) : builder_(std::move(builder)), tests_(tests) {}

  bool uses_hidden_tests(const Exercise& exercise) const;
  Result<> examine(const Exercise& exercise, const Path& folder, Verdict& verdict) const;
  Result<Trial> try_harness(const Exercise& exercise, const Path& harness, const Path& compiled,
                            report::Command command) const;
  Result<> measure_budgets(const Exercise& exercise, const Path& compiled, Verdict& verdict) const;

  Builder builder_;
  Tests tests_;
};

// No points, for one reason.
Verdict refusal(const Exercise& exercise, std::string_view why, std::string message);

}  // namespace warplab::teach
