#pragma once

#include <memory>

#include "teach/process.h"

namespace warplab::teach {

// What one command may see, besides the system's programs and warplab's own.
struct View {
  // Where it runs.
  Path folder;
  bool folder_is_writable = false;
  std::vector<Path> readable;
};

// One way of keeping a command to its View.
class Confinement {
 public:
  virtual ~Confinement() = default;
  virtual std::string name() const = 0;
  virtual Result<Ended> run(toolchain::Invocation invocation, const View& view,
                            const Limits& limits) const = 0;
};

// Where untrusted code is compiled and run. Paths inside are the same as outside.
class Sandbox {
 public:
  // Applies the limits and nothing else.
  Sandbox() = default;
  // The same, and setting `stop` ends whatever runs with an error.
  explicit Sandbox(const std::atomic<bool>& stop) : stop_(&stop) {}
  // `secrets` stay out of sight even if they lie in a system folder. Fails, with bubblewrap's own
  // words, where bubblewrap cannot run.
  static Result<Sandbox> with_bubblewrap(std::vector<Path> secrets);
  // With Landlock, or else as root with another user id for each submission. Fails, saying why,
  // where neither can be had.
  static Result<Sandbox> without_namespaces(std::vector<Path> secrets);

  // "bubblewrap", "landlock", "user" or "none".
  std::string name() const { return confinement_ ? confinement_->name() : "none"; }
  Result<Ended> run(toolchain::Invocation invocation, const View& view, const Limits& limits) const;

 private:
  static Result<Sandbox> tried(std::shared_ptr<const Confinement> confinement);

  const std::atomic<bool>* stop_ = nullptr;
  std::shared_ptr<const Confinement> confinement_;
};

}  // namespace warplab::teach
