#pragma once

#include "cli/command.h"
#include "cli/json_report.h"
#include "cli/program_options.h"
#include "cli/terminal.h"
#include "report/record.h"

namespace warplab::cli {

struct Outputs {
  Terminal terminal;
  JsonReport json;
  // Open if --html was given; the reporter writes it and the session closes it.
  std::optional<OutputFile> html;
  // The process that sent the current record, if it is not the program but one that it started.
  std::optional<pid_t> descendant;

  void show(const report::Message& message) {
    terminal.show(message);
    json.add_message(message);
  }
};

// The part of run, check or profile that is its own.
class Reporter {
 public:
  virtual ~Reporter() = default;

  // Sees every record, after the session has shown those that it knows and has put any
  // report::Launch in the JSON.
  virtual void receive(const report::Record& record, Outputs& outputs) = 0;
  // Called once the program has ended, however it did. Returns the exit status, usually the
  // program's; a timeout or something unsupported then overrides it.
  virtual Result<int> finish(int program_status, Outputs& outputs) = 0;
};

// Builds the program if it is source, runs it on warplab's runtime, and returns the exit status.
Result<int> run_session(const ProgramOptions& options, const Arguments& arguments,
                        Reporter& reporter);

}  // namespace warplab::cli
