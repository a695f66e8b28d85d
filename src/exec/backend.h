#pragma once

#include <memory>
#include <span>

#include "exec/op.h"

namespace warplab::exec {

// One worker's share of a Backend, for one launch.
class BackendWorker {
 public:
  virtual ~BackendWorker() = default;

  // The worker is about to start a block. False leaves it to the interpreter.
  virtual bool takes_block() = 0;
  // Runs the context's block from its start. Returns where its running group goes on, or null if
  // it has faulted or all its threads have ended. With `follows_one`, nothing else has touched the
  // block since that last happened.
  virtual const Op* run_block(bool follows_one) = 0;
};

// A way to run a kernel other than by its ops' own handlers, such as compiled code.
class Backend {
 public:
  virtual ~Backend() = default;

  // Replaces the handlers, by Op::id, at which it may take over from the interpreter.
  virtual void intercept(std::span<Handler> handlers) const = 0;
  virtual std::unique_ptr<BackendWorker> join(Context& context) = 0;
};

}  // namespace warplab::exec
