#pragma once

#include <memory>
#include <vector>

#include "check/shadow/footprint.h"

namespace warplab::check {

// Two bits for each byte of an array, which say that it has been read by one thread, read by
// several, or written. They tell whether an access may conflict, though not with whom.
class Claims {
 public:
  explicit Claims(u64 size) : size_(size) {}

  void clear() { ++generation_; }

  // Each marks all the bytes, and returns false if another thread's claim may conflict.
  bool read(const Footprint& footprint);
  // `after_own_read`: each thread has already claimed its bytes by reading them.
  bool write(const Footprint& footprint, bool after_own_read);

 private:
  static constexpr u64 kLineBytes = 64;
  static constexpr u64 kPageLines = 256;

  // A bit for each of 64 bytes. A byte that is barred but not read has been written.
  struct Line {
    u64 read = 0;
    // No thread may write it any more.
    u64 barred = 0;
  };
  struct Page {
    std::unique_ptr<Line[]> lines;
    // The lines are stale unless this is generation_.
    u64 generation = 0;
  };

  template <class Claim>
  bool claim_all(const Footprint& footprint, Claim claim);
  void renew(u64 page);

  u64 size_;
  u64 generation_ = 1;
  std::vector<Page> pages_;
};

}  // namespace warplab::check
