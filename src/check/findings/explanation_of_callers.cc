// A line in an accessor or a helper says little without the calls that led to it.
#include <utility>

#include "check/findings/explanation.h"
#include "check/findings/names.h"
#include "support/language.h"

namespace warplab::check {

Finding Explainer::explain(const Suspect& suspect) const {
  Suspect named = suspect;
  if (const Site* site = site_of(suspect.actor))
    named.array = as_reached_at(suspect.array, site->where, site->writes(), host_);
  if (suspect.origin.array && suspect.origin.array->is_shared()) {
    named.origin.array =
        as_reached_at(suspect.origin.array, sites_[suspect.origin.read_at].where, false, host_);
  }
  Finding finding = explain_cause(named);
  std::vector<report::Related> notes;
  const auto add_callers = [&](std::span<const SourceLine> callers) {
    for (const SourceLine& caller : callers)
      notes.push_back({caller, tr("called from here", "从这里调用")});
  };
  add_callers(callers_of(suspect, finding));
  const Site* other = suspect.other ? site_of(*suspect.other) : nullptr;
  if (suspect.cause == Cause::UnsetUse && suspect.origin.read_at != kNoSite)
    other = &sites_[suspect.origin.read_at];
  for (report::Related& note : finding.related) {
    notes.push_back(note);
    if (other != nullptr && other->where == note.where)
      add_callers(std::exchange(other, nullptr)->callers);
  }
  finding.related = std::move(notes);
  return finding;
}

std::span<const SourceLine> Explainer::callers_of(const Suspect& suspect,
                                                  const Finding& finding) const {
  const std::optional<SiteId> computed_at = suspect.origin.computed_at;
  for (const Site* site : {computed_at ? &sites_[*computed_at] : nullptr, site_of(suspect.actor)}) {
    if (site != nullptr && site->where == finding.where) return site->callers;
  }
  return {};
}

}  // namespace warplab::check
