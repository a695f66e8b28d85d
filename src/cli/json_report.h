#pragma once

#include <map>
#include <optional>

#include "cli/output_file.h"
#include "report/record.h"
#include "report/tally.h"

namespace warplab::cli {

// The document that --json writes. Launches go to the file as they come, since there may be
// millions; the rest follows them at the end. Every argument named `json` is one encoded value.
class JsonReport {
 public:
  // A report that nobody asked for, which ignores all that it is given.
  JsonReport() = default;
  JsonReport(OutputFile file, std::string_view command, std::string_view gpu);

  bool is_wanted() const { return file_.has_value(); }

  // It is 1 unless this is called before any launch is added.
  void set_schema(u32 schema) { schema_ = schema; }
  void add_launch(const report::Launch& launch);
  void add_launch(std::string_view json);
  void add_finding(std::string_view json);
  void add_message(const report::Message& message);
  void set_field(const std::string& name, std::string json);

  Result<> finish(int exit_status, const std::optional<report::Shortfall>& shortfall);

 private:
  void write_heading();

  std::optional<OutputFile> file_;
  u32 schema_ = 1;
  std::string command_;
  std::string gpu_;
  bool has_launches_ = false;
  std::string findings_;
  std::string messages_;
  std::map<std::string, std::string> fields_;
};

}  // namespace warplab::cli
