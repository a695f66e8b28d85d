#pragma once

#include "teach/exercise.h"

namespace warplab::teach {

// A set of exercises: a folder with exercises.toml, and a folder for each exercise.
struct Catalogue {
  static constexpr std::string_view kFileName = "exercises.toml";

  // The course's own set, found from the place of the running command.
  static Path built_in_folder();
  // Takes the folder or its exercises.toml. An error gives the line at fault.
  static Result<Catalogue> load(const Path& place);

  // Null if there is none.
  const Exercise* find(std::string_view name) const;
  Strings names() const;

  Path folder;
  // Its exercises.toml.
  Path file;
  // In the order in which they are meant to be done. Never empty.
  std::vector<Exercise> exercises;
};

}  // namespace warplab::teach
