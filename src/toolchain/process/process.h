#pragma once

#include <sys/types.h>

#include <chrono>
#include <map>
#include <optional>
#include <span>

#include "storage/files.h"
#include "storage/text.h"
#include "support/bits.h"

// Runs programs that may never end, or may take all that they can. Any thread may start one.
namespace warplab::toolchain {

struct Invocation {
  // The first is the program's name, and its path too unless `executable` is set.
  Strings arguments;
  Path executable;
  std::map<std::string, std::string> environment;
  // If not, it gets only PATH and the variables above.
  bool inherits_environment = true;
  // Where it runs; empty for the current folder.
  Path folder;
  // Files of the cache that it reads, which a sandbox must show.
  std::vector<Path> readable;
  // From a descriptor of its own to the one of this process that takes its place.
  std::map<int, int> streams;
};

// For a process and its descendants together. A zero sets no limit.
struct ProcessLimits {
  double seconds = 0;
  double cpu_seconds = 0;
  u64 memory_bytes = 0;
  u64 threads = 0;
  // How long they have to end by themselves after a SIGTERM. With none, they get no warning.
  double grace_seconds = 0;
  // It has no terminal and only the descriptors that it is given, the system backs the limits up,
  // and nothing that it starts outlives it.
  bool confined = false;
};

// The limit that a process ran into.
enum class Cap : u8 { None, Time, Memory, Processes, Output };

struct Exit {
  // As a shell gives it: 128 plus the number of a fatal signal.
  int status = 0;
  int signal = 0;
  Cap cap = Cap::None;
};

// It ends with all its descendants when it is stopped, when this object or the thread that made it
// goes away, and after an interruption().
class Process {
 public:
  static Result<Process> start(const Invocation& invocation, const ProcessLimits& limits = {});
  Process(Process&& other) noexcept;
  Process& operator=(Process&&) = delete;
  ~Process();

  pid_t id() const { return child_; }
  // Applies the limits, and waits a moment, or until one of the descriptors has input. Returns how
  // the process ended, once it has.
  std::optional<Exit> wait(std::span<const int> descriptors = {});
  Exit wait_to_end();
  void stop(Cap reason = Cap::None);

 private:
  using Clock = std::chrono::steady_clock;

  Process(pid_t keeper, int news, const ProcessLimits& limits);
  double age() const;
  Cap exceeded_cap() const;
  void signal_all(int signal) const;
  void read_news();
  void dismiss_keeper(bool with_descendants);

  // See keeper.h.
  pid_t keeper_;
  int news_;
  pid_t child_ = 0;
  ProcessLimits limits_;
  Clock::time_point started_ = Clock::now();
  double last_look_ = 0;
  // The age at which it is killed, once it has been stopped.
  std::optional<double> deadline_;
  Cap cap_ = Cap::None;
  std::optional<int> wait_status_;
  bool all_ended_ = false;
};

}  // namespace warplab::toolchain
