#pragma once

#include <string>
#include <string_view>

#include "support/error.h"
#include "support/language.h"
#include "toolchain/text.h"

namespace warplab::teach {

// What the playground asks for. docs/playground.md gives its JSON form.
struct Job {
  static Result<Job> parse(std::string_view json);

  bool grades() const { return command == "grade"; }

  // run, check, profile or grade.
  std::string command;
  // To grade, an exercise's name; otherwise an example's path, whose headers `source` may include.
  std::string name;
  std::string source;
  toolchain::Strings arguments;
  // Empty for the default.
  std::string gpu;
  Language language = Language::English;
};

}  // namespace warplab::teach
