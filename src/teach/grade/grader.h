#pragma once

#include "teach/catalogue.h"
#include "teach/grade/results_folder.h"
#include "teach/judge.h"

namespace warplab::teach {

struct Submissions {
  // A folder, an archive or one source file.
  Path place;
  // If set, everything there is this student's.
  std::string only_student;
  // Folders in it that are not submissions; real paths.
  std::vector<Path> ignored;
};

// Finds each student's file for each exercise. A mark that has a file to judge has no verdict yet;
// the others say why there is none.
Result<Gradebook> collect(const Submissions& submissions, const Catalogue& catalogue,
                          std::vector<Exercise> exercises);

// Counts distinct files: students who hand in the same bytes share one verdict.
struct GradingProgress {
  std::size_t recalled = 0;
  std::size_t judged = 0;
  std::size_t to_judge = 0;
};

// Gives every mark its verdict. `show` is called by one thread at a time. An error is the
// exercises' fault or the machine's, or an interruption.
Result<GradingProgress> grade(Gradebook& book, const Judge& judge, const ResultsFolder& results,
                              unsigned jobs,
                              const std::function<void(const GradingProgress&)>& show);

}  // namespace warplab::teach
