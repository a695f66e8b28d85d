#include "check/findings/finding_log.h"

#include <fmt/core.h>

#include <algorithm>

#include "source/python.h"

namespace warplab::check {

std::string FindingLog::topic_of(const SourceLine& line, std::span<const SourceLine> callers) {
  std::string topic = fmt::format("{}:{}", line.file, line.line);
  for (const SourceLine& caller : callers) topic += ' ' + topic_of(caller);
  return topic;
}

bool FindingLog::is_accepted(const Finding& finding) const {
  const auto allows = [&](const SourceLine& line) {
    const std::string text = host_.text_of(line);
    const std::string_view comment =
        source::is_python_file(line.file) ? source::python_comment(text) : "";
    return report::comment_allows(comment.empty() ? text : "//" + std::string(comment),
                                  finding.kind);
  };
  return suppressions_.accepts(finding) || allows(finding.where) ||
         std::ranges::any_of(finding.related, allows, &report::Related::where);
}

void FindingLog::add(Finding finding, std::vector<std::string> topics,
                     std::span<const SourceLine> callers) {
  advise_for_python(finding, host_);
  finding.suppressed = is_accepted(finding);
  if (finding.where.line != 0) {
    topics.push_back(topic_of(finding.where, callers));
  } else {
    topics.push_back(finding.culprit ? finding.culprit->kernel : finding.message);
  }
  Topics& known = finding.suppressed ? accepted_ : reported_;
  const bool is_new = std::ranges::none_of(
      topics, [&](const std::string& topic) { return known.contains({finding.kind, topic}); });
  for (std::string& topic : topics) known.emplace(finding.kind, std::move(topic));
  if (is_new) host_.report(finding);
  has_errors_ |= finding.is_error() && !finding.suppressed;
}

}  // namespace warplab::check
