#pragma once

#include <optional>

#include "teach/catalogue.h"
#include "teach/learn/progress.h"

namespace warplab::teach {

// A learner's workspace: a file for each exercise, and the progress. One made from a teacher's set
// holds a copy of that set, without its solutions and hidden tests.
class Workbook {
 public:
  // Makes one, or brings one up to date. `set` is empty for the course's own exercises.
  static Result<Workbook> create(const Path& folder, const Path& set, ProgressFile::Notify notify);
  // Opens the one that `folder` is in. `set`, unless empty, takes the place of its own.
  static Result<Workbook> open(const Path& folder, const Path& set, ProgressFile::Notify notify);

  const Path& folder() const { return folder_; }
  const Catalogue& catalogue() const { return catalogue_; }
  const ProgressFile& progress() const { return progress_; }
  Path file_of(const Exercise& exercise) const { return folder_ / exercise.file_name(); }

  // Gives each exercise that has no file its starter. Returns how many that was.
  Result<unsigned> add_missing_files() const;
  // Puts the starter back. Returns where the learner's version is kept, if it differed.
  Result<std::optional<Path>> reset(const Exercise& exercise) const;

 private:
  Workbook(const Path& folder, Catalogue catalogue, ProgressFile::Notify notify)
      : folder_(folder), catalogue_(std::move(catalogue)), progress_(folder, std::move(notify)) {}

  Path folder_;
  Catalogue catalogue_;
  ProgressFile progress_;
};

}  // namespace warplab::teach
