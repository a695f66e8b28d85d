#pragma once

#include "report/json_fields.h"
#include "teach/verdict.h"

// For documents that hold verdicts among other things.
namespace warplab::teach {

using report::read_amount;
using report::read_list;
using report::read_switch;

report::Json verdict_json(const Verdict& verdict);
std::optional<Verdict> read_verdict(const report::Json& object);

}  // namespace warplab::teach
