#include "teach/grade/gradebook.h"

#include <algorithm>
#include <array>

#include "report/printable.h"
#include "report/source_file.h"
#include "support/language.h"
#include "teach/plain_text.h"
#include "teach/reasons.h"
#include "teach/verdict_json.h"

namespace warplab::teach {
namespace {

using report::Json;
using report::read_text;

// A spreadsheet runs a cell that starts like a formula, even in quotes or after spaces.
std::string csv_text(const std::string& raw) {
  constexpr std::array kFormulaSigns{"=", "+", "-", "@", "＝", "＋", "－", "＠"};
  const std::string text = replace_all(on_one_line(raw), "\"", "\"\"");
  const std::string start = text.substr(std::min(text.find_first_not_of(' '), text.size()));
  const bool is_formula =
      std::ranges::any_of(kFormulaSigns, [&](const char* sign) { return start.starts_with(sign); });
  return fmt::format("\"{}{}\"", is_formula ? "'" : "", text);
}

std::string xml_text(std::string_view raw) { return report::escape_markup(printable(raw)); }

std::string pretty(const Json& document) {
  return document.dump(1, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string remarks_on(const Mark& mark) {
  const bool has_code = !mark.source.empty();
  std::string text =
      to_text(mark.verdict, has_code ? report::decode_source(mark.source) : "", false);
  if (!mark.note().empty()) text += tr("\nNote: {}\n", "\n注意：{}\n", mark.note());
  if (mark.verdict.tamper_proof) return text;
  return text +
         tr("\nThis exercise runs the submission's host code, so its mark is not tamper-proof.\n",
            "\n这个练习会运行提交的主机代码，因此其成绩不具备防篡改保证。\n");
}

std::string csv_row(const Json& student, const std::string& max_points, bool tamper_proof) {
  std::string text = fmt::format("{},{},{}", csv_text(read_text(student, "name")),
                                 amount_text(read_amount(student, "points")), max_points);
  std::string review;
  for (const Json& result : read_list(student, "results")) {
    const std::string outcome = read_text(result, "outcome");
    const std::string note = read_text(result, "note");
    text += fmt::format(",{},{}", amount_text(read_amount(result, "points")), csv_text(outcome));
    if (!read_switch(result, "needs_review")) continue;
    review += fmt::format("{}{}: {}", review.empty() ? "" : "; ", read_text(result, "exercise"),
                          note.empty() ? outcome : note);
  }
  return text + fmt::format(",{},{}\r\n", tamper_proof ? "yes" : "no", csv_text(review));
}

bool was_not_judged(const Mark& mark) { return mark.verdict.outcome() == reason::kNotJudged; }

std::string junit_case(const Student& student, const Mark& mark) {
  const Verdict& verdict = mark.verdict;
  std::string text = fmt::format(
      "    <testcase classname=\"{}\" name=\"{}\">\n"
      "      <properties><property name=\"points\" value=\"{}\"/><property name=\"tamper_proof\" "
      "value=\"{}\"/></properties>\n",
      xml_text(on_one_line(student.name)), verdict.exercise, amount_text(verdict.points),
      verdict.tamper_proof);
  if (!verdict.passed()) {
    text += fmt::format("      <{0} type=\"{1}\" message=\"{2}\">{3}</{0}>\n",
                        was_not_judged(mark) ? "error" : "failure", xml_text(verdict.outcome()),
                        xml_text(verdict.problems.front().message), xml_text(remarks_on(mark)));
  }
  return text + "    </testcase>\n";
}

Json gradescope_test(const std::string& name, const Mark& mark, const char* visibility) {
  return {{"name", name},
          {"name_format", "text"},
          {"status", mark.verdict.passed() ? "passed" : "failed"},
          {"output", remarks_on(mark)},
          {"output_format", "text"},
          {"visibility", visibility}};
}

}  // namespace

double Student::points() const {
  double sum = 0;
  for (const Mark& mark : marks) sum += mark.verdict.points;
  return sum;
}

double Gradebook::max_points() const {
  double sum = 0;
  for (const Exercise& exercise : exercises) sum += exercise.points.total();
  return sum;
}

std::string grades_csv(std::string_view json) {
  const Json document = Json::parse(json, nullptr, /*allow_exceptions=*/false);
  // Without the byte-order mark, Excel takes the file for the system's code page.
  std::string text = "\uFEFFstudent,points,max_points";
  bool tamper_proof = true;
  for (const Json& exercise : read_list(document, "exercises")) {
    text += fmt::format(",{0},{0} outcome", read_text(exercise, "name"));
    tamper_proof &= read_switch(exercise, "tamper_proof");
  }
  text += ",tamper_proof,review\r\n";
  for (const Json& student : read_list(document, "students"))
    text += csv_row(student, amount_text(read_amount(document, "max_points")), tamper_proof);
  return text;
}

std::string grades_json(const Gradebook& book) {
  Json document{{"schema", 1},
                {"sandbox", book.confinement == "bubblewrap" ? "bubblewrap" : "external"},
                {"confinement", book.confinement},
                {"max_points", book.max_points()}};
  for (const Exercise& exercise : book.exercises) {
    document["exercises"].push_back({{"name", exercise.name},
                                     {"max_points", exercise.points.total()},
                                     {"compiler", exercise.compiler},
                                     {"gpu", exercise.gpu},
                                     {"seeds", exercise.seeds},
                                     {"tamper_proof", !exercise.runs_host_code}});
  }
  for (const Student& student : book.students) {
    Json results = Json::array();
    for (const Mark& mark : student.marks) {
      results.push_back(verdict_json(mark.verdict));
      results.back().update(
          {{"file", mark.file}, {"note", mark.note()}, {"needs_review", mark.needs_review()}});
    }
    document["students"].push_back(
        {{"name", student.name}, {"points", student.points()}, {"results", results}});
  }
  document["ignored_files"] = book.strays;
  return pretty(document);
}

std::string grades_junit(const Gradebook& book) {
  std::string text =
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"warplab grade\">\n";
  for (const Student& student : book.students) {
    const auto errors = std::ranges::count_if(student.marks, was_not_judged);
    const auto unpassed = std::ranges::count_if(
        student.marks, [](const Mark& mark) { return !mark.verdict.passed(); });
    text += fmt::format("  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"{}\">\n",
                        xml_text(on_one_line(student.name)), student.marks.size(),
                        unpassed - errors, errors);
    for (const Mark& mark : student.marks) text += junit_case(student, mark);
    text += "  </testsuite>\n";
  }
  return text + "</testsuites>\n";
}

std::string feedback_text(const Gradebook& book, const Student& student) {
  std::string text =
      tr("Student: {}\nPoints: {} of {}\n", "学生：{}\n得分：{}（满分 {}）\n",
         on_one_line(student.name), amount_text(student.points()), amount_text(book.max_points()));
  for (const Mark& mark : student.marks) {
    text +=
        fmt::format("\n## {}: {}/{}\n\n{}", mark.verdict.exercise, amount_text(mark.verdict.points),
                    amount_text(mark.verdict.max_points), remarks_on(mark));
  }
  return text;
}

std::string gradescope_json(const Gradebook& book, const Student& student) {
  Json document{{"score", student.points()}, {"stdout_visibility", "hidden"}};
  for (std::size_t index = 0; index < student.marks.size(); ++index) {
    const Exercise& exercise = book.exercises[index];
    const Mark& mark = student.marks[index];
    const std::string name = fmt::format("{}: {}", exercise.name, exercise.title.localised());
    // Gradescope hides the total too while any test is hidden.
    const bool has_hidden_tests = is_file(exercise.hidden_harness());
    Json test = gradescope_test(name, mark, has_hidden_tests ? "after_published" : "visible");
    test.update({{"score", mark.verdict.points}, {"max_score", mark.verdict.max_points}});
    document["tests"].push_back(test);
    if (!has_hidden_tests) continue;
    Mark shown = mark;
    shown.verdict = mark.verdict.public_part();
    document["tests"].push_back(
        gradescope_test(name + tr(" (public tests)", "（公开测试）"), shown, "visible"));
  }
  return pretty(document);
}

}  // namespace warplab::teach
