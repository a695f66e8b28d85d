#pragma once

#include "cli/command.h"
#include "teach/catalogue.h"

// What `learn` and `grade` share.
namespace warplab::cli {

Option set_option(std::string& into);
// The course's own if `set` is empty.
Result<teach::Catalogue> load_set(const std::string& set);

// Takes an exercise's name or its file's. The error suggests the nearest name.
Result<const teach::Exercise*> exercise_named(const teach::Catalogue& catalogue,
                                              const std::string& word);

}  // namespace warplab::cli
