#include "report/profiles/text.h"

#include <algorithm>
#include <cmath>

#include "report/printable.h"
#include "report/profiles/verdict.h"
#include "report/render/paint.h"
#include "report/render/quantities.h"
#include "support/language.h"

namespace warplab::report {
namespace {

constexpr std::size_t kMostDetailedKernels = 4;
constexpr std::size_t kMostListedKernels = 60;
constexpr std::size_t kMostLines = 5;
constexpr std::size_t kLongestName = 72;
constexpr int kBarCells = 24;

class Writer {
 public:
  Writer(const ProfileView& view, bool colour) : view_(view), colour_(colour) {}

  std::string write() {
    const ProfileSummary& summary = view_.summary;
    const auto kernels = summary.kernels_by_time();
    const Verdict headline = headline_of(summary);
    if (!kernels.empty() && headline != verdict_on(kernels.front()->longest)) {
      heading(headline.finding);
      line(headline.advice);
    }
    for (std::size_t rank = 0; rank < std::min(kernels.size(), kMostDetailedKernels); ++rank) {
      kernel(*kernels[rank]);
    }
    if (kernels.size() > 1) side_by_side();
    if (!view_.baselines.empty()) {
      heading(changes_heading(view_));
      table(changes_table(view_));
    }
    if (summary.activity_count() != 0) program();
    if (!summary.python_lines().empty()) {
      heading(tr("By line of Python, with all that it calls (modelled)",
                 "按 Python 代码行统计，含其调用的全部内容（建模）"));
      table(python_table(view_));
    }
    text_ += '\n';
    for (const std::string& note : profile_notes(view_)) text_ += on_one_line(note) + '\n';
    return std::move(text_);
  }

 private:
  void heading(const std::string& title) {
    if (!text_.empty()) text_ += '\n';
    text_ += painted(on_one_line(title), Paint::Bold, colour_) + '\n';
  }
  void line(const std::string& text) { text_ += "  " + on_one_line(text) + '\n'; }

  void table(Table rows) {
    for (Row& row : rows) {
      for (std::string& cell : row) cell = on_one_line(cell);
      row.front() = shortened(row.front(), kLongestName);
    }
    text_ += format_table(rows, "  ");
  }

  void kernel(const KernelSummary& summary) {
    const LaunchProfile& launch = summary.longest;
    const Verdict verdict = verdict_on(launch);
    heading(verdict.finding);
    line(verdict.advice);
    text_ += '\n';
    line(launch_caption(summary));
    if (!launch.faulted) bounds(launch.estimate);
    for (const std::string& remark : launch_remarks(launch)) line(remark);
    text_ += '\n';
    table(figures_table(launch));
    if (!launch.faulted) lines(launch);
  }

  void bounds(const Estimate& estimate) {
    const std::vector<Resource> ranked = ranked_resources(estimate);
    if (ranked.empty()) return;
    Table rows;
    for (const Resource resource : ranked) {
      const double share = std::min(1.0, ratio(estimate.bound_ns(resource), estimate.time_ns));
      std::string bar;
      for (long cell = std::lround(share * kBarCells); cell > 0; --cell) bar += "█";
      rows.push_back({"  " + describe(resource), time_text(estimate.bound_ns(resource)), bar});
    }
    table(std::move(rows));
  }

  // The blamed line, then those that waste something, then those that weigh most.
  void lines(const LaunchProfile& launch) {
    const auto interest = [&](const LineProfile* line) {
      const bool wastes =
          line->counters.sector_excess() > 1.5 || line->counters.wavefront_excess() > 1.5;
      return line->share + (line->where == launch.estimate.where ? 2 : 0) + (wastes ? 0.2 : 0);
    };
    std::vector<const LineProfile*> chosen;
    for (const LineProfile& line : launch.lines) {
      if (line.where.line != 0 && interest(&line) >= 0.02) chosen.push_back(&line);
    }
    if (chosen.empty()) return;
    std::ranges::sort(chosen, std::greater{}, interest);
    chosen.resize(std::min(chosen.size(), kMostLines));
    std::ranges::sort(chosen);

    Table rows{line_heading()};
    rows[0].insert(rows[0].begin(), tr("Line", "行"));
    for (const LineProfile* line : chosen) {
      Row& row = rows.emplace_back(line_cells(*line));
      row.insert(row.begin(), place_text(line->where));
      row.push_back(view_.code_at(line->where));
    }
    text_ += '\n';
    table(std::move(rows));
  }

  void side_by_side() {
    heading(tr("All kernels", "全部核函数"));
    Table rows = kernels_table(view_.summary);
    const std::size_t kernels = rows.size() - 1;
    rows.resize(std::min(kernels, kMostListedKernels) + 1);
    table(std::move(rows));
    if (kernels > kMostListedKernels) {
      line(tr("and {} more", "另有 {} 个", kernels - kMostListedKernels));
    }
    if (kernels > kMostDetailedKernels) {
      line(tr("For the details of another, use --kernel NAME or --html FILE.",
              "要查看其他核函数的详情，请使用 --kernel 名字 或 --html 文件。"));
    }
  }

  void program() {
    heading(tr("The whole program: {} (modelled)", "整个程序：{}（建模）",
               time_text(view_.summary.times().span_ns)));
    for (const std::string& finding : program_findings(view_.summary)) line(finding);
    table(activities_table(view_.summary));
    if (view_.summary.library_calls().empty()) return;
    heading(tr("Library calls (modelled)", "库调用（建模）"));
    table(library_table(view_.summary));
  }

  const ProfileView& view_;
  bool colour_;
  std::string text_;
};

}  // namespace

std::string profile_text(const ProfileView& view, bool colour) {
  return Writer(view, colour).write();
}

}  // namespace warplab::report
