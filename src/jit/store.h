#pragma once

#include "jit/round.h"

namespace warplab::jit {

// A round's store. Lanes write in rising order, so the last one to name an address wins.
class Store {
 public:
  // `places` say where each run's first lane finds the address of the step's group.
  Store(VectorCode& code, ScalarCode& scalars, Round& round, const Step& step,
        std::vector<x86::Mem> places);

  void from_all_lanes();
  void from_running_lanes();

 private:
  x86::Mem place_of(i32 lane) const;
  void pack_run(i32 run);
  void transpose_run(i32 run);
  void extract_each(i32 element, i32 part);
  bool is_contiguous() const { return values_.size() == 1 && stride_ == bytes_; }
  void loop_over_running_lanes();

  VectorCode& code_;
  x86::Compiler& as_;
  ScalarCode& scalars_;
  Round& round_;
  const Step& step_;
  const std::vector<x86::Mem> places_;
  // By element of the vector.
  std::vector<Lanes> values_;
  // Of one element.
  const i32 bytes_;
  const i64 stride_;
  const i32 lanes_per_part_;
};

}  // namespace warplab::jit
