#pragma once

#include <set>
#include <span>

#include "check/host.h"
#include "report/suppressions.h"

namespace warplab::check {

// Reports each bug once, however many threads, launches and lines show it.
class FindingLog {
 public:
  FindingLog(Host& host, report::Suppressions suppressions)
      : host_(host), suppressions_(std::move(suppressions)) {}

  // Two findings of one kind are the same bug if they share any of their topics, or their line and
  // the calls that led to it.
  void add(Finding finding, std::vector<std::string> topics = {},
           std::span<const SourceLine> callers = {});
  bool is_accepted(const Finding& finding) const;
  bool has_errors() const { return has_errors_; }

  static std::string topic_of(const SourceLine& line, std::span<const SourceLine> callers = {});

 private:
  using Topics = std::set<std::pair<FindingKind, std::string>>;

  Host& host_;
  report::Suppressions suppressions_;
  Topics reported_;
  Topics accepted_;
  bool has_errors_ = false;
};

// Advice speaks of CUDA C++. This rewords it for a line of Triton or Numba, and for a tensor.
void advise_for_python(Finding& finding, Host& host);

}  // namespace warplab::check
