#include <algorithm>

#include "report/finding.h"
#include "support/language.h"
#include "teach/budgets.h"
#include "teach/plain_text.h"
#include "teach/reasons.h"
#include "teach/verdict.h"

namespace warplab::teach {
namespace {

class VerdictWriter {
 public:
  VerdictWriter(const Verdict& verdict, std::string_view source, bool colour)
      : verdict_(verdict), source_(source), colour_(colour) {}

  std::string text() const {
    std::string text =
        quoted(tr("The compiler says:", "编译器的输出："), verdict_.compiler_output) +
        quoted(tr("Your code printed:", "你的代码的输出："), verdict_.program_output);
    for (const Problem& problem : verdict_.problems) {
      if (!is_still_in_sight(problem)) text += describe_problem(problem) + '\n';
    }
    text += step(Standing::Compiles, tr("compiles", "通过编译"));
    text += step(Standing::Right, tr("gives the right answers", "结果正确"));
    text += step(Standing::Safe, tr("has no bug that `check` can find", "通过 `check` 的检查"));
    for (const Measurement& measurement : verdict_.budgets) {
      text += fmt::format("  {} {}\n", mark(measurement.is_met()), describe(measurement));
    }
    return text;
  }

 private:
  // The compiler's first error is repeated only after so many lines that it may have scrolled away.
  bool is_still_in_sight(const Problem& problem) const {
    constexpr int kFewLines = 12;
    return problem.reason == reason::kCompileError && problem.line != 0 &&
           std::ranges::count(verdict_.compiler_output, '\n') <= kFewLines;
  }

  std::string mark(bool achieved) const {
    return achieved ? inked("✓", Ink::Green, colour_) : inked("✗", Ink::Red, colour_);
  }

  // A finding can end the tests before any answer is known.
  bool has_failed_at(Standing standing) const {
    const auto is_finding = [](const Problem& problem) {
      return report::finding_kind_named(problem.reason).has_value();
    };
    const bool is_next = static_cast<u8>(standing) == static_cast<u8>(verdict_.standing) + 1;
    if (standing == Standing::Safe)
      return is_next || std::ranges::any_of(verdict_.problems, is_finding);
    return is_next && !std::ranges::all_of(verdict_.problems, is_finding);
  }

  std::string step(Standing standing, const std::string& what) const {
    const bool achieved = standing <= verdict_.standing;
    if (achieved || has_failed_at(standing)) return fmt::format("  {} {}\n", mark(achieved), what);
    return inked("  · " + what, Ink::Faint, colour_) + '\n';
  }

  std::string quoted(const std::string& heading, const std::string& output) const {
    return output.empty() ? ""
                          : fmt::format("{}\n{}\n", inked(heading, Ink::Bold, colour_), output);
  }

  std::string place(u32 line) const {
    return line == 0 ? "" : fmt::format("{}{}:{}: ", verdict_.exercise, verdict_.extension, line);
  }

  std::string excerpt(u32 line) const {
    constexpr std::size_t kWidest = 200;
    std::string_view rest = source_;
    for (u32 skipped = 1; skipped < line && !rest.empty(); ++skipped) take_until(rest, "\n");
    if (line == 0 || rest.empty()) return {};
    return fmt::format("  {:>4} | {}\n", line,
                       printable(take_until(rest, "\n").substr(0, kWidest)));
  }

  std::string describe_problem(const Problem& problem) const {
    std::string text = fmt::format("{}{} {} [{}]\n", place(problem.line),
                                   inked(tr("error:", "错误:"), Ink::Red, colour_),
                                   inked(problem.message, Ink::Bold, colour_), problem.reason);
    text += excerpt(problem.line);
    if (!problem.test.empty()) text += tr("  in the test: {}\n", "  所在测试：{}\n", problem.test);
    for (const Remark& remark : problem.related) {
      text += fmt::format("  {}{}\n", place(remark.line), remark.message);
      if (remark.line != problem.line) text += excerpt(remark.line);
    }
    if (problem.advice.empty()) return text;
    return text + fmt::format("  {} {}\n", inked(tr("help:", "建议:"), Ink::Cyan, colour_),
                              problem.advice);
  }

  const Verdict& verdict_;
  std::string_view source_;
  bool colour_;
};

}  // namespace

std::string to_text(const Verdict& verdict, std::string_view source, bool colour) {
  return VerdictWriter(verdict, source, colour).text();
}

}  // namespace warplab::teach
