#pragma once

#include <deque>

#include "cli/debug/breakpoint_list.h"
#include "cli/debug/debuggee.h"

namespace warplab::cli {

// One session of the Debug Adapter Protocol, with lines counted from 1 and no transport. It answers
// what it can while the program runs, and passes on questions about a stop.
class Adapter {
 public:
  using Send = std::function<void(Json message)>;

  // `launch` starts from these options and arguments.
  Adapter(ProgramOptions options, Arguments arguments, bool shares_terminal, Send send)
      : options_(std::move(options)),
        arguments_(std::move(arguments)),
        shares_terminal_(shares_terminal),
        send_(std::move(send)) {}

  void take(Json request);
  // Waits a moment for the program, or until `other` has input.
  void attend(std::optional<int> other = std::nullopt);
  bool is_over() const { return disconnected_; }

 private:
  // Nothing if it is answered later. It may throw an Error.
  std::optional<Json> answer(const std::string& command, const Json& request);
  std::optional<Json> answer_of_stop(const std::string& command, const Json& request);
  void work_through_requests();
  void launch(const Json& request);
  void hear(const Json& message);
  void respond(const Json& request, const Result<Json>& result);
  void send_event(const char* name, Json body = Json::object());
  void configure();
  void let_run();
  void end_session();

  ProgramOptions options_;
  Arguments arguments_;
  bool shares_terminal_;
  Send send_;
  BreakpointList breakpoints_;
  std::unique_ptr<Debuggee> program_;
  // They are answered in order, so all wait while the first is with the program.
  std::deque<Json> requests_;
  bool awaits_program_ = false;

  std::string order_;
  bool records_loads_ = false;
  bool stops_on_entry_ = false;
  bool stops_at_all_ = true;
  bool stops_at_findings_ = true;
  bool stops_at_nan_ = true;
  bool has_launched_ = false;
  bool configured_ = false;
  // The program has told of its code, and waits for `go`.
  bool held_ = false;
  bool stopped_ = false;
  bool terminated_ = false;
  bool disconnected_ = false;
  bool warned_of_variables_ = false;
};

// Its two front ends, each of which returns the command's exit status.
// The Debug Adapter Protocol, on standard input and output.
Result<int> serve_dap(const ProgramOptions& options, const Arguments& arguments);
// gdb's words, in the terminal.
Result<int> debug_in_terminal(const ProgramOptions& options, const Arguments& arguments);

}  // namespace warplab::cli
