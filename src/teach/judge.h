#pragma once

#include "teach/builder.h"
#include "teach/scoring.h"

namespace warplab::teach {

enum class Tests : u8 { Public, WithHidden };

// Scores submissions with this machine's compilers, each in processes of its own. The same
// submission always gets the same mark. Any thread may call the const members.
class Judge {
 public:
  // For these exercises only.
  static Result<Judge> create(std::span<const Exercise> exercises, Tests tests,
                              Sandbox sandbox = {});

  // Fails if the exercise's compiler is not installed.
  Result<> can_judge(const Exercise& exercise) const;
  // Builds the harnesses. Returns a digest of all that a verdict depends on, but for the
  // submission.
  Result<std::string> prepare(const Exercise& exercise) const;
  // From the solution, which is judged once and cached, or else from what was handed out with the
  // set. Empty if there is neither.
  Result<Reference> reference(const Exercise& exercise) const;
  // `bytes` are a source file in any usual encoding. An error is never the submission's fault.
  Result<Verdict> judge(const Exercise& exercise, std::string_view bytes) const;

 private:
  Judge(Builder builder, Tests tests) : builder_(std::move(builder)), tests_(tests) {}

  std::map<Stage, Path> harness_sources(const Exercise& exercise) const;

  Builder builder_;
  Tests tests_;
};

}  // namespace warplab::teach
