#pragma once

#include "teach/learn/tutor.h"

namespace warplab::cli {

// Checks each exercise as it is saved, until the learner quits. Starts with `first`, or where the
// learner left off if that is null. Returns the exit status.
Result<int> watch_workbook(const teach::Tutor& tutor, const teach::Exercise* first);

}  // namespace warplab::cli
