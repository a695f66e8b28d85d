#include "teach/process.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <utility>

#include "support/language.h"
#include "teach/harness_protocol.h"
#include "teach/process_tree.h"

namespace warplab::teach {
namespace {

using namespace std::chrono_literals;

constexpr auto kWatchInterval = 20ms;
// A program that sleeps uses no CPU time, and one on a busy machine must not be stopped early.
constexpr int kWallTimeFactor = 6;
constexpr u64 kMostReportBytes = u64{32} << 20;
constexpr u64 kLeastMessageBytes = u64{1} << 20;
constexpr u64 kMostFileBytes = u64{64} << 20;

std::atomic<int> caught_signal = 0;

bool is_stopped(const std::atomic<bool>* stop) {
  return caught_signal != 0 || (stop != nullptr && *stop);
}

// Carries one of a child's streams to this process.
class Pipe {
 public:
  Pipe(std::string& into, u64 capacity) : into_(into), capacity_(capacity) {
    if (pipe2(ends_.data(), O_CLOEXEC) == 0) fcntl(ends_[0], F_SETFL, O_NONBLOCK);
  }
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;
  ~Pipe() {
    for (int& end : ends_) close_end(end);
  }

  int reading_end() const { return ends_[0]; }
  int writing_end() const { return ends_[1]; }
  void leave_writing_to_child() { close_end(ends_[1]); }
  bool overflowed() const { return into_.size() > capacity_; }

  void drain() {
    std::array<char, 65536> buffer;
    while (ends_[0] >= 0 && !overflowed()) {
      const ssize_t size = read(ends_[0], buffer.data(), buffer.size());
      if (size < 0) return;
      if (size == 0) close_end(ends_[0]);
      into_.append(buffer.data(), size);
    }
  }

 private:
  static void close_end(int& end) {
    if (end >= 0) close(std::exchange(end, -1));
  }

  std::array<int, 2> ends_{-1, -1};
  std::string& into_;
  u64 capacity_;
};

using Pipes = std::array<Pipe, protocol::kPrintingDescriptor>;

std::vector<char*> pointers_to(Strings& strings) {
  std::vector<char*> pointers;
  for (std::string& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

void set_limit(int resource, u64 amount) {
  const rlimit limit{amount, amount};
  setrlimit(resource, &limit);
}

// Runs between fork and exec, where other threads may hold locks: system calls only.
void confine_self(const Pipes& pipes, const Limits& limits) {
  setsid();
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // Orphans stay in its tree, where they are counted.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  // The watch below is what stops a program. These hold if it is too slow.
  set_limit(RLIMIT_DATA, u64{limits.memory_mib} << 22);
  set_limit(RLIMIT_CPU, u64{limits.cpu_seconds} * 2);
  set_limit(RLIMIT_FSIZE, kMostFileBytes);
  set_limit(RLIMIT_CORE, 0);

  // A pipe may stand on a number that is about to be taken.
  std::array<int, protocol::kPrintingDescriptor + 1> streams{
      open("/dev/null", O_RDONLY | O_CLOEXEC)};
  for (std::size_t index = 0; index < pipes.size(); ++index)
    streams[index + 1] = pipes[index].writing_end();
  for (int& stream : streams) stream = fcntl(stream, F_DUPFD_CLOEXEC, streams.size());
  for (int number = 0; number <= protocol::kPrintingDescriptor; ++number)
    dup2(streams[number], number);
  close_range(protocol::kPrintingDescriptor + 1, ~0U, 0);
}

Result<pid_t> start_child(const toolchain::Invocation& invocation, const Path& folder,
                          const Limits& limits, const Pipes& pipes) {
  const std::optional<Path> found = toolchain::find_program(invocation.arguments.front());
  if (!found) return failure(tr("{} was not found", "找不到 {}", invocation.arguments.front()));
  const Path executable = toolchain::absolute_path(*found);
  Strings arguments = invocation.arguments;
  Strings environment{"PATH=" + toolchain::environment_variable("PATH")};
  for (const auto& [name, value] : invocation.environment)
    environment.push_back(name + '=' + value);
  const std::vector<char*> argument_pointers = pointers_to(arguments);
  const std::vector<char*> environment_pointers = pointers_to(environment);

  const bool has_pipes =
      std::ranges::all_of(pipes, [](const Pipe& pipe) { return pipe.reading_end() >= 0; });
  const pid_t child = has_pipes ? fork() : -1;
  if (child < 0) {
    return failure(
        tr("cannot start {}: {}", "无法启动 {}：{}", executable.string(), std::strerror(errno)));
  }
  if (child != 0) return child;
  confine_self(pipes, limits);
  if (chdir(folder.c_str()) == 0) {
    execve(executable.c_str(), argument_pointers.data(), environment_pointers.data());
  }
  _exit(127);
}

Cap exceeded_cap(const ProcessTree& tree, std::chrono::duration<double> elapsed,
                 const Limits& limits) {
  if (tree.threads > limits.processes) return Cap::Processes;
  if (tree.resident_bytes > u64{limits.memory_mib} << 20) return Cap::Memory;
  const double seconds = std::max(tree.cpu_seconds, elapsed.count() / kWallTimeFactor);
  return seconds > limits.cpu_seconds ? Cap::Time : Cap::None;
}

// It stays a zombie, so that its number cannot pass to another process before the final kill.
bool has_ended(pid_t child) {
  siginfo_t news{};
  return waitid(P_PID, child, &news, WEXITED | WNOHANG | WNOWAIT) != 0 || news.si_pid != 0;
}

// Returns when the child has ended or must be stopped.
Cap watch_child(pid_t child, Pipes& pipes, const Limits& limits, const std::atomic<bool>* stop) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point started = Clock::now();
  for (Clock::time_point next_look = started + kWatchInterval; !is_stopped(stop);) {
    const bool ended = has_ended(child);
    std::vector<pollfd> open;
    for (Pipe& pipe : pipes) {
      pipe.drain();
      if (pipe.overflowed()) return Cap::Output;
      if (pipe.reading_end() >= 0) open.push_back({.fd = pipe.reading_end(), .events = POLLIN});
    }
    if (ended) break;
    if (Clock::now() >= next_look) {
      const Cap cap = exceeded_cap(ProcessTree::of(child), Clock::now() - started, limits);
      if (cap != Cap::None) return cap;
      next_look = Clock::now() + kWatchInterval;
    }
    // With every pipe closed, the end is usually a moment away.
    poll(open.data(), open.size(), open.empty() ? 1 : kWatchInterval.count());
  }
  return Cap::None;
}

}  // namespace

Result<Ended> run_limited(const toolchain::Invocation& invocation, const Path& folder,
                          const Limits& limits, const std::atomic<bool>* stop) {
  Ended ended;
  const u64 most_bytes = u64{limits.output_kib} << 10;
  Pipes pipes{Pipe(ended.output, kMostReportBytes),
              Pipe(ended.errors, std::max(most_bytes, kLeastMessageBytes)),
              Pipe(ended.records, kMostReportBytes), Pipe(ended.printed, most_bytes)};
  const Result<pid_t> child = start_child(invocation, folder, limits, pipes);
  if (!child) return std::unexpected(child.error());
  for (Pipe& pipe : pipes) pipe.leave_writing_to_child();

  ended.cap = watch_child(*child, pipes, limits, stop);
  ProcessTree::kill_all(*child);
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(*child, &status, 0));
  if (is_stopped(stop)) return failure(tr("interrupted", "已中断"));
  ended.status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
  return ended;
}

void catch_interruptions() {
  struct sigaction action{};
  action.sa_handler = [](int signal) { caught_signal = signal; };
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    // One that is ignored, as under nohup, stays so.
    struct sigaction before{};
    sigaction(signal, nullptr, &before);
    if (before.sa_handler != SIG_IGN) sigaction(signal, &action, nullptr);
  }
  // Were it inherited as ignored, children's statuses would be thrown away.
  std::signal(SIGCHLD, SIG_DFL);
}

int interruption() { return caught_signal; }

}  // namespace warplab::teach
