#pragma once

#include <set>

#include "debug/session/inspector.h"
#include "debug/session/scout_code.h"
#include "report/finding.h"

namespace warplab::debug {

// What the debugger takes from the process that it runs in.
class Host {
 public:
  virtual ~Host() = default;

  // It is held whenever the debugger is called, and keeps the rest of the program still at a stop.
  virtual void lock() = 0;
  virtual void unlock() = 0;
  // Lines of JSON, to the adapter and from it. If that has gone, the program ends.
  virtual void send(const std::string& line) = 0;
  virtual std::optional<std::string> receive(bool waits) = 0;
  // A browser cannot. There `receive` ends the program for good once it has to wait, and leaves its
  // memory. So the program first runs a little ahead, and is then asked through `converse`.
  virtual bool can_wait() const = 0;
  // Lets out all that the program and its kernels have printed.
  virtual void flush_output() = 0;
  virtual std::vector<std::string> text_of(const std::string& file) = 0;
};

// The program's side of `warplab debug`. It tells the adapter of its code, takes `configure`, `go`
// and `pause` at any time, and the protocol's own requests while it is stopped.
class Debugger {
 public:
  explicit Debugger(Host& process);

  // Tells the adapter of the code that has been marked since the last time, and waits for `go`.
  void announce_code();
  // Whether a launch is so large, with a breakpoint to reach, that it should go unchecked.
  bool hurries_through(const exec::LaunchConfig& config);
  // Whether such a launch's first blocks may be left to a Scout, which then needs this code.
  bool allows_scouting() const;
  std::shared_ptr<const ScoutCode> scout_code();
  bool seeks_findings() const { return breakpoints_.stops_at_findings(); }
  bool seeks_nan() const { return breakpoints_.stops_at_nan() && !has_met_nan_; }

  // Stops wherever the user wants among the events so far. Call it before adding any, too.
  void catch_up(bool is_in_kernel = false);
  // Answers requests, and returns once the program must run on.
  void converse();
  // Takes the messages that have come, without waiting. Returns whether there were any.
  bool listen();
  // Each line has one finding at most, and the program one NaN. False for one too many.
  bool raise(const std::shared_ptr<BlockRun>& block, Alarm alarm);
  void excuse(const SourceLine& line) { alarming_lines_.insert(line); }
  Alarm alarm_of(const report::Finding& finding);
  void say(const std::string& text);
  u64 stops() const { return stops_; }

  Host& host;
  Symbols symbols;
  History history;
  // As `configure` has them. The order is `first` or `last` to let that warp run ahead.
  std::string order;
  bool records_loads = false;

 private:
  // False if it is none of those that may come at any time.
  bool take_notice(const Json& message);
  void send_event(const char* name, Json body);
  bool find_halt();
  void stand();
  void take(const Json& request);

  Breakpoints breakpoints_{symbols, history};
  Navigator navigator_{history, breakpoints_};
  std::shared_ptr<const ScoutCode> scout_code_;
  // Where the user is to stop, and once they have been told, what answers them.
  std::optional<Halt> halt_;
  std::optional<Inspector> inspector_;
  u64 bytes_at_halt_ = 0;
  std::size_t announced_points_ = 0;
  std::set<SourceLine> alarming_lines_;
  bool has_met_nan_ = false;
  bool has_hurried_ = false;
  u64 stops_ = 0;
};

}  // namespace warplab::debug
