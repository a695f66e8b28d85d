#pragma once

#include <map>
#include <set>

#include "report/json_fields.h"

namespace warplab::cli {

using report::Json;

// The breakpoints that a client has asked for, and where they fall in the code loaded so far.
class BreakpointList {
 public:
  // Each takes a request's arguments, and returns the response's breakpoints.
  Json set_lines(const Json& arguments);
  // `key` is the kind, or for lines their file.
  Json replace(const std::string& key, const Json& arguments, const std::string& file = "");

  // Takes a `code` event's functions, and returns the breakpoints that they change.
  std::vector<Json> add_code(const Json& functions);
  // For a program that is one source file, whose code comes all at once.
  void expect_one_unit() { more_may_come_ = false; }
  // As the program takes them.
  Json placed() const;

 private:
  struct Function {
    std::string name;
    // From its declaration to its last line.
    std::string file;
    u32 first_line = 0;
    u32 last_line = 0;
    u32 entry_line = 0;
  };
  struct Breakpoint {
    Json asked;
    // What the client has been told, and what the program is.
    Json shown;
    Json placed;
  };

  void place(Breakpoint& breakpoint) const;
  // These two return why not, or nothing.
  std::string place_line(Breakpoint& breakpoint) const;
  std::string place_function(Breakpoint& breakpoint) const;

  // By file, or by kind.
  std::map<std::string, std::vector<Breakpoint>> lists_;
  std::vector<Function> functions_;
  // By the compiler's name for the file.
  std::map<std::string, std::set<u32>> lines_;
  bool knows_code_ = false;
  bool more_may_come_ = true;
  u64 last_id_ = 0;
};

}  // namespace warplab::cli
