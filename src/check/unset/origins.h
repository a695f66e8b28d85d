#pragma once

#include <tuple>

#include "check/findings/suspect.h"

namespace warplab::check {

// What each Mark stands for. Once the marks run out, values from new origins count as set.
class Origins {
 public:
  Origins() : origins_(kNeverWritten + 1) {}

  // What the Origins of a thread's own values name, in memory and in registers.
  const ArrayPtr local_array = std::make_shared<Array>(Array{.storage = Storage::Local});
  const ArrayPtr variable = std::make_shared<Array>(Array{.storage = Storage::Register});

  const Origin& operator[](Mark mark) const { return origins_[mark]; }
  Mark intern(Origin origin);
  // For a variable without a value, which is mostly given one before it is used.
  Mark intern_variable(std::optional<SiteId> site);
  // The marks of a result that `site` has computed from bytes with these.
  Marks computed(Marks marks, SiteId site);
  // The first of them that is no mere copy of unset bytes.
  Mark first_computed(Marks marks) const;

 private:
  std::vector<Origin> origins_;
  std::map<std::tuple<const Array*, SiteId, std::optional<SiteId>>, Mark> marks_;
};

// Replaces each mark by `change(mark)`, which is called once for each run of equal ones.
template <class Change>
Marks change_marks(Marks marks, Change change) {
  Marks changed = 0;
  Mark from = kSet;
  Mark to = kSet;
  for (unsigned shift = 0; shift < 64 && marks >> shift != 0; shift += 8) {
    const auto mark = static_cast<Mark>(marks >> shift);
    if (mark == kSet) continue;
    if (mark != from) to = change(from = mark);
    changed |= Marks{to} << shift;
  }
  return changed;
}

struct Unwritten {
  u64 first = 0;
  u64 bytes = 0;
};

// The elements among `rows` that nothing has written. No type is known here, so padding is told by
// its shape: it is narrower than a store, or comes again and again to round up to an alignment.
// The spare room after a list does not count either.
std::optional<Unwritten> find_unwritten(const Region& region, const Rows& rows,
                                        const Origins& origins);

}  // namespace warplab::check
