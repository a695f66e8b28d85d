#include "check/shadow/claims.h"

#include <utility>

namespace warplab::check {

// `claim(line, bytes)` marks the bytes, and returns those of them that conflict.
template <class Claim>
bool Claims::claim_all(const Footprint& footprint, Claim claim) {
  const u64 pages = (footprint.span.end - 1) / kLineBytes / kPageLines + 1;
  if (pages > pages_.size()) pages_.resize(pages);
  footprint.prefetch([&](u64 offset) {
    const Line* lines = pages_[offset / kLineBytes / kPageLines].lines.get();
    return lines != nullptr ? lines + offset / kLineBytes % kPageLines : nullptr;
  });
  u64 conflicts = 0;
  // Runs that share a line but no byte, as the members of structures do, are claimed together.
  u64 open_line = footprint.span.begin / kLineBytes;
  u64 open_bytes = 0;
  const auto close = [&]() WARPLAB_INLINE_LAMBDA {
    const Page& page = pages_[open_line / kPageLines];
    if (page.generation != generation_) [[unlikely]] {
      renew(open_line / kPageLines);
    }
    conflicts |= claim(page.lines[open_line % kPageLines], std::exchange(open_bytes, 0));
  };
  footprint.for_each_run([&](Span run) WARPLAB_INLINE_LAMBDA {
    const u64 last = (run.end - 1) / kLineBytes;
    u64 bytes = ~u64{0} << run.begin % kLineBytes;
    for (u64 line = run.begin / kLineBytes; line <= last; ++line, bytes = ~u64{0}) {
      if (line == last) bytes &= ~u64{0} >> -run.end % kLineBytes;
      if (line != open_line || (bytes & open_bytes) != 0) close();
      open_line = line;
      open_bytes |= bytes;
    }
  });
  close();
  return conflicts == 0;
}

bool Claims::read(const Footprint& footprint) {
  const bool hides_readers = footprint.has_merged_runs() && !footprint.is_private();
  const u64 by_several = hides_readers ? ~u64{0} : 0;
  return claim_all(footprint, [by_several](Line& line, u64 bytes) {
    const u64 written = line.barred & ~line.read;
    line.barred |= bytes & (line.read | by_several);
    line.read |= bytes & ~written;
    return bytes & written;
  });
}

bool Claims::write(const Footprint& footprint, bool after_own_read) {
  const u64 by_others = after_own_read ? 0 : ~u64{0};
  const bool unclaimed = claim_all(footprint, [by_others](Line& line, u64 bytes) {
    const u64 taken = line.barred | (line.read & by_others);
    line = {line.read & ~bytes, line.barred | bytes};
    return bytes & taken;
  });
  return unclaimed && (!footprint.has_merged_runs() || footprint.is_private());
}

void Claims::renew(u64 page) {
  const u64 count = std::min(kPageLines, divide_up(size_, kLineBytes) - page * kPageLines);
  std::unique_ptr<Line[]>& lines = pages_[page].lines;
  if (lines) {
    std::fill_n(lines.get(), count, Line{});
  } else {
    lines = std::make_unique<Line[]>(count);
  }
  pages_[page].generation = generation_;
}

}  // namespace warplab::check
