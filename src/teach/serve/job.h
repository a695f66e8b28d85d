#pragma once

#include <string>
#include <string_view>

#include "storage/text.h"
#include "support/error.h"
#include "support/language.h"

namespace warplab::teach {

// What the playground asks for. docs/playground.md gives its JSON form.
struct Job {
  static Result<Job> parse(std::string_view json);

  bool grades() const { return command == "grade"; }
  // Of a job that does not grade: where its source lies among the course's files.
  std::string path() const { return name.empty() ? "main.cu" : name; }

  // run, check, profile or grade.
  std::string command;
  // To grade, an exercise's name. Otherwise an example's path, whose headers `source` may include,
  // or empty.
  std::string name;
  std::string source;
  Strings arguments;
  // The program's standard input.
  std::string input;
  // Empty for the default.
  std::string gpu;
  Language language = Language::English;
};

}  // namespace warplab::teach
