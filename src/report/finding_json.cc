#include "report/finding_json.h"

namespace warplab::report {

Json finding_json(const Finding& finding) {
  Json object{{"kind", name_of(finding.kind)},
              {"severity", finding.is_error() ? "error" : "warning"}};
  write_place(object, finding.where);
  object["message"] = finding.message;
  if (finding.culprit) {
    object["kernel"] = finding.culprit->kernel;
    object["block"] = extent_json(finding.culprit->block);
    object["thread"] = extent_json(finding.culprit->thread);
    object["threads"] = finding.culprit->threads;
  }
  object["related"] = Json::array();
  for (const Related& related : finding.related) {
    Json entry;
    write_place(entry, related.where);
    entry["message"] = related.message;
    object["related"].push_back(entry);
  }
  object["advice"] = finding.advice;
  object["page"] = course_page_of(finding.kind);
  if (finding.suppressed) object["suppressed"] = true;
  return object;
}

std::optional<Finding> read_finding(const Json& object) {
  const auto kind = finding_kind_named(read_text(object, "kind"));
  if (!kind) return std::nullopt;
  Finding finding{.kind = *kind,
                  .where = read_place(object).value_or(SourceLine{}),
                  .message = read_text(object, "message"),
                  .advice = read_text(object, "advice"),
                  .suppressed = object.contains("suppressed")};
  if (object.contains("kernel")) {
    finding.culprit = {read_text(object, "kernel"), read_extent(object, "block"),
                       read_extent(object, "thread"), read_count(object, "threads")};
  }
  for (const Json& entry : object.value("related", Json::array())) {
    finding.related.push_back(
        {read_place(entry).value_or(SourceLine{}), read_text(entry, "message")});
  }
  return finding;
}

}  // namespace warplab::report
