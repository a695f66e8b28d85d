#pragma once

#include "teach/sandbox.h"
#include "teach/scoring.h"

namespace warplab::teach {

// Fails, saying what to install, unless the Python on the PATH has what the exercise needs.
Result<> check_python_for(const Exercise& exercise);

// One submission in Python. python/warplab_python/harness.py imports it, and its harness.
class PythonBench final : public SubmissionCompiler, public HarnessRunner {
 public:
  PythonBench(const Exercise& exercise, const Sandbox& sandbox)
      : exercise_(exercise), sandbox_(sandbox) {}

  Result<Compiled> compile(const std::string& source) override;
  bool has_hidden_tests() const override { return false; }
  Result<Ended> run(Stage stage) override;

 private:
  const Exercise& exercise_;
  const Sandbox& sandbox_;
  Result<TemporaryFolder> scratch_ = TemporaryFolder::create();
};

}  // namespace warplab::teach
