#pragma once

#include "cli/command.h"
#include "cli/json_report.h"
#include "cli/program_options.h"
#include "cli/terminal.h"
#include "report/record.h"
#include "report/render/html_page.h"
#include "report/source_file.h"

namespace warplab::cli {

struct Outputs {
  Terminal terminal;
  JsonReport json;
  report::SourceLookup source = report::cached_source_lines();
  // Open if they were asked for; the reporter writes them and the session closes them.
  std::optional<OutputFile> html;
  std::optional<OutputFile> sarif;
  // Known by the time of Reporter::finish().
  std::optional<report::Shortfall> shortfall;
  // What the compiler said, if it failed.
  std::string compiler_errors;
  // The process that sent the current record, if it is not the program but one that it started.
  std::optional<pid_t> descendant;

  void show(const report::Message& message) {
    terminal.show(message);
    if (!message.is_passing) json.add_message(message);
  }
  // To `html`, if it is open, under a notice of any shortfall.
  void write_page(const report::HtmlPage& page);
};

// The part of run, check or profile that is its own.
class Reporter {
 public:
  virtual ~Reporter() = default;

  // Sees every record, after the session has shown those that it knows and has put any
  // report::Launch in the JSON.
  virtual void receive(const report::Record& /*record*/, Outputs& /*outputs*/) {}
  // Called once, however the program ended, and even if it never began. Returns the exit status,
  // usually the program's; a timeout or something unsupported then overrides it.
  virtual int finish(int program_status, Outputs& outputs) = 0;
};

// Anything that is not a program is taken for source, so that "kernel.cu.txt" works too.
bool is_for_compiler(const std::string& word);
Result<> check_operands(const Arguments& arguments);

// Builds the program if it is source, runs it on warplab's runtime, and returns the exit status.
Result<int> run_session(const ProgramOptions& options, const Arguments& arguments,
                        Reporter& reporter);

}  // namespace warplab::cli
