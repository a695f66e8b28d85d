#include "check/kernel/local_marks.h"

namespace warplab::check {

bool LocalMarks::all_set(Span span) const {
  if (divide_up(span.end, kBytes) > words_.size()) return false;
  for (u64 word = span.begin / kBytes; word * kBytes < span.end; ++word) {
    if (words_[word].unset != 0) return false;
  }
  return true;
}

LocalMarks::Word& LocalMarks::reach(u64 word) {
  if (word >= words_.size()) words_.resize(word + 1, {threads_});
  return words_[word];
}

void LocalMarks::set(Span span) {
  for (u64 word = span.begin / kBytes; word * kBytes < span.end; ++word) reach(word) = {};
}

void LocalMarks::set(const exec::ThreadSet& threads, exec::Addresses addresses) {
  for_each_thread(threads, [&](unsigned thread) WARPLAB_INLINE_LAMBDA {
    const u64 word = addresses[thread] / kBytes;
    if (word >= words_.size() || !words_[word].is_spelled_out)
      return put(addresses[thread], kBytes, thread, 0);
    words_[word].unset -= u32{std::exchange(marks_[word * threads_ + thread], 0) != 0};
  });
}

void LocalMarks::put(u64 address, unsigned bytes, unsigned thread, Marks marks) {
  if (bytes > kBytes) {
    put(address, kBytes, thread, marks);
    return put(address + kBytes, kBytes, thread, marks >> 32);
  }
  const u64 index = address / kBytes;
  const unsigned shift = 8 * (address % kBytes);
  const u64 changed = low_bits(8 * bytes) << shift;
  const u32 before = held(index, thread);
  const auto after = static_cast<u32>((before & ~changed) | (marks << shift & changed));
  if (after == before) return;
  Word& word = reach(index);
  if (!std::exchange(word.is_spelled_out, true)) {
    marks_.resize(std::max<std::size_t>(marks_.size(), (index + 1) * threads_));
    std::fill_n(&marks_[index * threads_], threads_, before);
  }
  marks_[index * threads_ + thread] = after;
  word.unset += u32{after != 0} - u32{before != 0};
}

}  // namespace warplab::check
