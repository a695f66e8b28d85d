#pragma once

#include <span>

#include "report/profiles/summary.h"
#include "report/render/table.h"
#include "report/source_file.h"

// What the text and the HTML form of a profile both show. A table's first row is its heading.
namespace warplab::report {

using Table = std::vector<Row>;

// The card's limits, for the roofline.
struct Peaks {
  double bytes_per_second = 0;
  double fp32_per_second = 0;
  double fp64_per_second = 0;
  double tensor_per_second = 0;
};

// An earlier report to compare with.
struct Baseline {
  std::string file;
  ProfileSummary summary;
};

struct ProfileView {
  const ProfileSummary& summary;
  std::span<const Baseline> baselines;
  // The file that `summary` was read from, if any.
  std::string file;
  Peaks peaks;
  // Only kernels with this in their name were profiled.
  std::string kernel_filter;
  SourceLookup source;

  // The start of that line, without its indentation. Empty if there is none.
  std::string code_at(const SourceLine& where) const;
};

// "grid 128×128, block 32×8: 85 µs (modelled); the longest of 3 launches, 240 µs in all"
std::string launch_caption(const KernelSummary& kernel);
Table figures_table(const LaunchProfile& launch);
// The resources that matter, the largest bound first.
std::vector<Resource> ranked_resources(const Estimate& estimate);

// What another block on each SM would bring, and what the model cannot judge.
std::vector<std::string> launch_remarks(const LaunchProfile& launch);

// A count, and how many times the ideal it is.
std::string sectors_cell(const Counters& counters);
std::string wavefronts_cell(const Counters& counters);
std::string limit_cell(const LaunchProfile& launch);
Row line_heading();
Row line_cells(const LineProfile& line);

// Every kernel, side by side.
Table kernels_table(const ProfileSummary& summary);
// With one baseline, a row for each kernel. With more, a row for each kernel in each report.
Table changes_table(const ProfileView& view);
std::string changes_heading(const ProfileView& view);
Table activities_table(const ProfileSummary& summary);
Table library_table(const ProfileSummary& summary);
// The device's work for each line of Python, so that a fused operator stands beside the calls that
// it replaces.
Table python_table(const ProfileView& view);
std::string shortened(std::string text, std::size_t bytes);
std::string describe(ActivityKind kind);

// What the reader must know to trust the figures.
std::vector<std::string> profile_notes(const ProfileView& view);

}  // namespace warplab::report
