#pragma once

#include <vector>

#include "check/shadow/unset_map.h"

namespace warplab::check {

// The marks of a block's local memory, which starts unset. Accesses are aligned.
class LocalMarks {
 public:
  void restart(unsigned threads) {
    threads_ = threads;
    words_.clear();
  }

  // These two are for all threads; the second takes whole words.
  bool all_set(Span span) const;
  void set(Span span);

  // These two are for the word at each thread's address.
  bool all_set(const exec::ThreadSet& threads, exec::Addresses addresses) const {
    u32 any = 0;
    for_each_thread(threads,
                    [&](unsigned thread) { any |= held(addresses[thread] / kBytes, thread); });
    return any == 0;
  }
  void set(const exec::ThreadSet& threads, exec::Addresses addresses);

  Marks get(u64 address, unsigned bytes, unsigned thread) const {
    if (bytes > kBytes)
      return get(address, kBytes, thread) | get(address + kBytes, kBytes, thread) << 32;
    return held(address / kBytes, thread) >> 8 * (address % kBytes) & low_bits(8 * bytes);
  }
  void put(u64 address, unsigned bytes, unsigned thread, Marks marks);

 private:
  static constexpr unsigned kBytes = 4;
  static constexpr u32 kUnwritten = repeated(kNeverWritten, kBytes);

  struct Word {
    // The threads in which some of it is unset.
    u32 unset = 0;
    // If not, it is set in all of them or unwritten in all.
    bool is_spelled_out = false;
  };

  u32 held(u64 word, unsigned thread) const {
    if (word >= words_.size()) return kUnwritten;
    if (words_[word].is_spelled_out) return marks_[word * threads_ + thread];
    return words_[word].unset == 0 ? 0 : kUnwritten;
  }
  Word& reach(u64 word);

  unsigned threads_ = 0;
  std::vector<Word> words_;
  // By word and then by thread.
  std::vector<u32> marks_;
};

}  // namespace warplab::check
