#pragma once

#include <memory>

#include "teach/sandbox.h"
#include "teach/scoring.h"
#include "toolchain/build.h"

namespace warplab::teach {

Result<toolchain::CompilerFlags> parse_flags(const Strings& words);

// Compiles harnesses, which are trusted and cached, and submissions, which are neither. An error is
// never the submission's fault.
class Builder {
 public:
  // Looks for the compilers that the exercises need.
  static Result<Builder> create(std::span<const Exercise> exercises, Sandbox sandbox);

  const Sandbox& sandbox() const { return sandbox_; }
  Result<const toolchain::Compiler*> compiler_for(const Exercise& exercise) const;

  // A program, or an object file if the exercise runs host code. Its name depends on its contents.
  Result<Path> harness(const Exercise& exercise, const Path& source) const;
  // Compiles the submission in `folder` to device code, or an object file if it has host code.
  // Each call in a folder replaces what the last one made.
  Result<Compiled> compile(const Exercise& exercise, const Path& folder,
                           bool for_checking = false) const;
  Result<Compiled> link(const Exercise& exercise, const Path& object, const Path& harness) const;

 private:
  Builder(Cache cache, Sandbox sandbox) : cache_(std::move(cache)), sandbox_(std::move(sandbox)) {}

  Result<Compiled> build_untrusted(const Exercise& exercise,
                                   const toolchain::BuildRequest& request) const;

  Cache cache_;
  Sandbox sandbox_;
  // By the name that exercises give them.
  std::map<std::string, Result<std::unique_ptr<toolchain::Compiler>>> compilers_;
};

}  // namespace warplab::teach
