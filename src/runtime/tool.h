#pragma once

#include <driver_types.h>

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "exec/fault.h"
#include "exec/launch.h"
#include "lower/instrumentation.h"
#include "memory/allocation.h"
#include "memory/operand.h"
#include "runtime/kernel/reach.h"
#include "runtime/platform/platform.h"
#include "runtime/status.h"
#include "runtime/work.h"

namespace warplab::runtime {

class Process;

// What a tool keeps of a launch, so that one with the same kernel, configuration, arguments and
// memory need not run.
struct Memento {
  u64 bytes = 0;
  // Whether all else that the tool goes by is the same too.
  std::function<bool(const Operation& launch)> suits;
  // Takes the place of Tool::watch() and all that would follow.
  std::function<void(const Operation& launch)> repeat;
};

// A share of a tool's work, for a thread beside a launch's only worker.
struct Assistance {
  // It may come late or never, and returns once it has been dismissed.
  std::function<void()> assist;
  // The worker calls it last.
  std::function<void()> dismiss;
};

// A quicker way through a launch's first blocks, in rounds, which no other tool sees.
struct HeadStart {
  lower::Instrumentation instrumentation;
  unsigned workers = 1;
  // How many blocks the next round is to try.
  std::function<u64()> blocks_in_round;
  // One worker's share of a round. Some may never be called. This and the next lack the lock.
  std::function<void(unsigned worker, exec::Launch& run)> work;
  // The number of blocks that are done by now. It has undone what any later one wrote, and if there
  // are such, this round was the last.
  std::function<u64()> settle;
};

// A tool's view of one launch while it runs.
class LaunchWatcher {
 public:
  virtual ~LaunchWatcher() = default;

  // The most threads that may share the launch. One gives a fixed schedule.
  virtual unsigned workers() { return 1; }
  // Called on each worker's thread as it joins, without the runtime's lock. Some may never join.
  // It may be null.
  virtual exec::Observer* observer(unsigned worker) = 0;
  virtual std::optional<HeadStart> head_start(unsigned /*most_workers*/,
                                              const memory::AddressSpace& /*memory*/) {
    return std::nullopt;
  }
  virtual std::optional<Assistance> assistance() { return std::nullopt; }
  // The time behind clock() and %globaltimer; called by workers. See exec::Environment.
  virtual std::optional<u64> nanoseconds() { return std::nullopt; }
  // These are all the launch's watchers.
  virtual void joined(const std::vector<std::unique_ptr<LaunchWatcher>>& /*all*/) {}
  // For a debugger, under the runtime's lock: each thing that it has found wrong so far, once.
  virtual std::optional<report::Finding> next_finding() { return std::nullopt; }
  // Comes on a lone worker's thread, without the lock, while its blocks still stand.
  virtual void faulted(const exec::Fault& /*fault*/) {}
  // It comes just before ended().
  virtual void reached(const Reach& /*reach*/) {}
  // All workers have returned. The runtime goes on to make a fault the device's sticky error.
  virtual void ended(const std::optional<exec::Fault>& /*fault*/) {}

  // After that, if nothing ran beside it. Without one, its repeats run too.
  virtual std::optional<Memento> remember(u64 /*most_bytes*/) { return std::nullopt; }

  // What its tool asked for.
  lower::Instrumentation needs;
};

using Watchers = std::vector<std::unique_ptr<LaunchWatcher>>;

struct CallResult {
  const CallKind& call;
  const Status& status;
  // The status is that of a kernel that failed earlier, and not this call's own doing.
  bool sticky = false;
};

// What tools ask of the runtime as a whole.
struct Needs {
  // The runtime prints nothing about faults, hangs and failed calls.
  bool own_errors = false;
  // Each allocation is a mapping of its exact size, and no address is used twice. Otherwise small
  // ones share a mapping, as with the driver, so that a small overrun goes unnoticed.
  bool allocations_apart = false;
  // A host function runs as late as it can, as it may on a GPU: when the host or later work waits
  // for it, or after a while. Once it has run, it may have told the host anything.
  bool late_host_calls = false;
  // Region::owner is looked up.
  bool host_objects = false;
  // Device code is loaded as it is registered, and not at its first use.
  bool modules_at_once = false;
};

// What `check` and `profile` see of a program. Every member is called under the runtime's lock.
//
// Under a tool the device does one operation at a time, in order of submission, and a call returns
// only when the work that it queued is done, so a program's operations have one repeatable order.
// The exceptions keep programs alive: while a host function blocks, or a kernel spins on memory
// that the host or another stream must write, the host and other streams go on.
//
// What ran first says nothing of what a GPU would guarantee. That is in Operation::after,
// Operation::parent and host_waited().
class Tool {
 public:
  virtual ~Tool() = default;

  virtual void add_needs(Needs& /*needs*/) const {}

  // Otherwise every launch runs, and comes to watch().
  virtual bool allows_repeats() const { return false; }

  // Both come on the calling thread, where Process::call_stack() leads to the program's line.
  virtual void call_began(const CallKind& /*call*/) {}
  virtual void call_ended(const CallResult& /*result*/) {}

  // A module's units of PTX are about to be linked.
  virtual void edit_code(std::vector<std::string>* /*units*/) {}
  // The checker has reported this.
  virtual void found(const report::Finding& /*finding*/) {}

  // New memory is zeroed, and a variable's initial value is in place before the next operation.
  virtual void allocated(const memory::Allocation& /*allocation*/) {}
  // The reference dies after this. cudaDeviceReset frees all but variables.
  virtual void freed(const memory::Allocation& /*allocation*/) {}

  // The program is about to give a kernel this memory, as the argument `name`.
  virtual void named(u64 /*address*/, const std::string& /*name*/) {}

  // A pool's memory may be used only after this Marker.
  virtual void available_after(const memory::Allocation& /*allocation*/, u64 /*marker*/) {}

  // A copy is about to be queued. If true, it is left out, since it would harm the host.
  virtual bool forbids(const Copy& /*copy*/) { return false; }
  // Comes on the calling thread, unless the operation has a parent.
  virtual void submitted(const Operation& /*operation*/) {}
  // Once the device has a fault, operations still start and finish, but `skipped` and to no effect.
  virtual void started(const Operation& /*operation*/, bool /*skipped*/) {}
  // Its children have finished too.
  virtual void finished(const Operation& /*operation*/) {}
  // The host now knows that these have finished, and so has all that came before them. A later
  // device-wide wait may leave them out, so treat all host threads as one.
  virtual void host_waited(std::span<const u64> /*operations*/) {}

  // These three come between started() and finished() of a KernelLaunch. See Operation::watched.
  virtual bool spares_checks(const KernelLaunch& /*launch*/) { return false; }
  virtual lower::Instrumentation instrumentation(const Operation& /*launch*/) { return {}; }
  // `config` is what will run, and may be changed. Null leaves the launch unobserved.
  virtual std::unique_ptr<LaunchWatcher> watch(const Operation& /*launch*/,
                                               const exec::Kernel& /*kernel*/,
                                               exec::LaunchConfig& /*config*/) {
    return nullptr;
  }

  // These three come between started() and finished() of a LibraryWork: each operand before it is
  // used, whether or not it can be, and at the end a call that was carried out.
  virtual void library_uses(const Operation& /*call*/, const memory::Operand& /*operand*/) {}
  virtual void library_rejects(const Operation& /*call*/, const memory::Operand& /*operand*/,
                               const std::string& /*reason*/) {}
  virtual void library_ran(const Operation& /*call*/, const LibraryRun& /*run*/, double /*bytes*/) {
  }

  // The time in nanoseconds that an event reads from a Marker that has just finished. Without
  // one, events read CPU time, and the runtime says so.
  virtual std::optional<u64> event_time(const Operation& /*marker*/) { return std::nullopt; }

  // The program is ending, and has not fetched what this launch printed. True if the user is told.
  virtual bool output_unfetched(u64 /*launch*/) { return false; }
  // The last call. `early` means that the runtime is ending the program: a hang, or something
  // unsupported. A program that dies by a signal or calls _exit gets no such call.
  virtual void program_ending(bool /*early*/) {}

  // As in FaultListener, for a tool with its own errors. They come with or without the lock.
  virtual bool on_fault(u64 /*address*/, const HostStack& /*stack*/) { return false; }
  virtual void on_crash() {}
  virtual void on_system_call(const SystemCall& /*call*/) {}
};

// Each hears of an event in the order in which they were attached.
class Tools {
 public:
  void attach(std::unique_ptr<Tool> tool);
  bool empty() const { return tools_.empty(); }
  bool allow_repeats() const;

  template <class Event, class... Arguments>
  void tell(Event event, const Arguments&... arguments) const {
    for (const auto& tool : tools_) (tool.get()->*event)(arguments...);
  }
  // The first answer that is not false or empty.
  template <class Answer, class... Parameters, class... Arguments>
  Answer ask(Answer (Tool::*question)(Parameters...), const Arguments&... arguments) const {
    for (const auto& tool : tools_) {
      if (Answer given = (tool.get()->*question)(arguments...)) return given;
    }
    return {};
  }

  // What each of them needs, which `watch` takes back.
  std::vector<lower::Instrumentation> instrumentation(const Operation& launch) const;
  Watchers watch(const Operation& launch, std::span<const lower::Instrumentation> wanted,
                 const exec::Kernel& kernel, exec::LaunchConfig& config) const;

  Needs needs;

 private:
  std::vector<std::unique_ptr<Tool>> tools_;
};

// For `warplab debug`. Attach it first, and the checker after it.
void attach_debug_tool(Process& process);
// Carries out --thread and --trace.
void attach_focus_tool(Process& process);
// Connects the runtime to a check::Checker.
void attach_check_tool(Process& process);
// Profiles kernels and places every operation on a modelled timeline.
void attach_profile_tool(Process& process);
// For `run --shuffle`: shuffles every launch and fills new memory with junk, all from one seed.
void attach_shuffle_tool(Process& process, u64 seed);

}  // namespace warplab::runtime
