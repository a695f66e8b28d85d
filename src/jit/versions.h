#pragma once

#include <atomic>
#include <chrono>
#include <mutex>
#include <optional>

#include "jit/compiler.h"
#include "jit/describe.h"
#include "jit/jit.h"

namespace warplab::jit {

// A kernel's code for some assumptions, from before it is worth compiling.
struct Version {
  enum class Stage : u8 { Cold, NotInCache, Compiling, Ready, Useless };

  explicit Version(Assumptions made) : assumptions(std::move(made)) {}

  const Assumptions assumptions;
  std::atomic<Stage> stage = Stage::Cold;
  // Set before it is Ready.
  std::shared_ptr<const Code> code;
  // The time that it has taken in the interpreter.
  std::chrono::nanoseconds heat{};
};

// Decides what to compile for one kernel, and when. Any thread may call it.
class Versions {
 public:
  Versions(const exec::Kernel& kernel, Options options) : kernel_(kernel), options_(options) {}

  std::shared_ptr<Version> choose(const exec::LaunchConfig& config);
  void add_heat(const std::shared_ptr<Version>& version, std::chrono::nanoseconds heat);
  // Its code keeps needing the interpreter.
  void give_up(Version& version);

  // It exists once a version has left Stage::Cold.
  const Outline& outline() const { return *outline_; }
  bool waits() const { return options_.waits; }

 private:
  struct Factor {
    const lower::Instruction* instruction = nullptr;
    std::optional<u64> latest;
    unsigned changes = 0;
  };

  void note_launch(const exec::LaunchConfig& config);
  std::string description_of(const Version& version);

  const exec::Kernel& kernel_;
  const Options options_;
  std::mutex lock_;
  std::optional<Outline> outline_;
  std::optional<std::vector<Factor>> factors_;
  std::optional<u64> latest_launch_;
  unsigned launches_ = 0;
  bool speculates_ = true;
  // The latest to be chosen is last.
  std::vector<std::shared_ptr<Version>> versions_;
};

}  // namespace warplab::jit
