#pragma once

#include "teach/exercise.h"
#include "teach/verdict.h"

namespace warplab::teach {

// Every name that an exercise's `budgets` may have.
Strings budget_names();

// Sets the exercise's budgets beside a report from `warplab profile --json`.
Result<std::vector<Measurement>> measure(const Exercise& exercise, std::string_view profile_json);

// "bank conflicts: 992 (at most 0; counted)"
std::string describe(const Measurement& measurement);
// For one from measure() that is not met.
Problem overrun(const Measurement& measurement);

}  // namespace warplab::teach
