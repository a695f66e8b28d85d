#include "teach/verdict.h"

#include <algorithm>
#include <array>
#include <utility>

#include "teach/reasons.h"
#include "teach/verdict_json.h"

namespace warplab::teach {
namespace {

using report::Json;
using report::read_text;

constexpr auto kStandingNames =
    std::to_array<std::string_view>({"nothing", "compiles", "right", "safe", "passed"});

u32 read_line(const Json& object) { return static_cast<u32>(report::read_count(object, "line")); }

std::optional<Standing> read_standing(const Json& object, const char* key) {
  const auto name = std::ranges::find(kStandingNames, read_text(object, key));
  if (name == kStandingNames.end()) return std::nullopt;
  return static_cast<Standing>(name - kStandingNames.begin());
}

Json problem_json(const Problem& problem) {
  Json related = Json::array();
  for (const Remark& remark : problem.related) {
    related.push_back({{"line", remark.line}, {"message", remark.message}});
  }
  return {{"reason", problem.reason}, {"message", problem.message}, {"line", problem.line},
          {"test", problem.test},     {"related", related},         {"advice", problem.advice},
          {"hidden", problem.hidden}};
}

Problem read_problem(const Json& object) {
  Problem problem{.reason = read_text(object, "reason"),
                  .message = read_text(object, "message"),
                  .line = read_line(object),
                  .test = read_text(object, "test"),
                  .advice = read_text(object, "advice"),
                  .hidden = read_switch(object, "hidden")};
  for (const Json& remark : read_list(object, "related")) {
    problem.related.push_back({read_line(remark), read_text(remark, "message")});
  }
  return problem;
}

Json measurement_json(const Measurement& measurement) {
  return {{"name", measurement.budget},  {"value", measurement.value},
          {"limit", measurement.limit},  {"at_least", measurement.at_least},
          {"met", measurement.is_met()}, {"kind", measurement.counted ? "counted" : "modelled"},
          {"line", measurement.line}};
}

Measurement read_measurement(const Json& object) {
  return {read_text(object, "name"),
          read_amount(object, "value"),
          read_amount(object, "limit"),
          read_switch(object, "at_least"),
          read_text(object, "kind") == "counted",
          read_line(object)};
}

}  // namespace

std::string Verdict::outcome() const {
  return passed() || problems.empty() ? std::string(kStandingNames[static_cast<u8>(standing)])
                                      : problems.front().reason;
}

bool Verdict::needs_review() const {
  return std::ranges::any_of(problems, [](const Problem& problem) {
    return problem.reason == reason::kTimeLimit || problem.reason == reason::kNotJudged ||
           problem.reason == reason::kUnsupported || problem.reason == reason::kForbidden;
  });
}

Verdict Verdict::public_part() const {
  Verdict part = *this;
  part.standing = std::exchange(part.public_standing, std::nullopt).value_or(standing);
  part.points = 0;
  std::erase_if(part.problems, [](const Problem& problem) { return problem.hidden; });
  return part;
}

Json verdict_json(const Verdict& verdict) {
  Json object{{"exercise", verdict.exercise},
              {"passed", verdict.passed()},
              {"outcome", verdict.outcome()},
              {"standing", kStandingNames[static_cast<u8>(verdict.standing)]},
              {"points", verdict.points},
              {"max_points", verdict.max_points},
              {"tamper_proof", verdict.tamper_proof},
              {"needs_review", verdict.needs_review()},
              {"problems", Json::array()},
              {"budgets", Json::array()},
              {"compiler_output", verdict.compiler_output},
              {"program_output", verdict.program_output}};
  if (const std::optional<Standing> standing = verdict.public_standing)
    object["public_standing"] = kStandingNames[static_cast<u8>(*standing)];
  for (const Problem& problem : verdict.problems)
    object["problems"].push_back(problem_json(problem));
  for (const Measurement& budget : verdict.budgets)
    object["budgets"].push_back(measurement_json(budget));
  return object;
}

std::optional<Verdict> read_verdict(const Json& object) {
  const std::optional<Standing> standing = read_standing(object, "standing");
  if (!standing) return std::nullopt;
  Verdict verdict{.exercise = read_text(object, "exercise"),
                  .standing = *standing,
                  .public_standing = read_standing(object, "public_standing"),
                  .points = read_amount(object, "points"),
                  .max_points = read_amount(object, "max_points"),
                  .tamper_proof = read_switch(object, "tamper_proof"),
                  .compiler_output = read_text(object, "compiler_output"),
                  .program_output = read_text(object, "program_output")};
  for (const Json& problem : read_list(object, "problems"))
    verdict.problems.push_back(read_problem(problem));
  for (const Json& budget : read_list(object, "budgets"))
    verdict.budgets.push_back(read_measurement(budget));
  return verdict;
}

std::string to_json(const Verdict& verdict) {
  Json object{{"schema", 1}};
  object.update(verdict_json(verdict));
  return report::to_line(object);
}

}  // namespace warplab::teach
