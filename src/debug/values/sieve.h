#pragma once

#include "debug/values/viewpoint.h"

namespace warplab::debug {

// Tests a condition for many threads at once, on the least and the most that each part can be.
// That is much quicker than trying each thread.
class Sieve {
 public:
  // Names keep the meaning that they have here: at one point and depth of one launch.
  Sieve(const source::Expression& condition, const Viewpoint& from);

  // False if it holds for none of these threads. Several threads may call it at once.
  bool may_hold(const Viewpoint& from, const ThreadSet& threads) const;

  // With neither a value nor operands, nothing is known of it.
  struct Term {
    // An integer.
    std::optional<Value> value;
    // It stands for any number from 0 up to that.
    bool is_limit = false;
    std::string sign;
    std::vector<Term> operands;
  };

 private:
  Term condition_;
};

}  // namespace warplab::debug
