#pragma once

#include "jit/round.h"

namespace warplab::jit {

// A round's loads, and the places of its store.
class Accesses {
 public:
  Accesses(VectorCode& code, ScalarCode& scalars, Round& round, const Piece& piece)
      : code_(code),
        as_(code.as),
        scalars_(scalars),
        round_(round),
        piece_(piece),
        plan_(piece.plan) {}

  void load(const Step& step);
  void gather(const Step& step);
  const std::vector<x86::Mem>& places_of(std::size_t index);

 private:
  std::optional<i64> gap_before(const Pattern& pattern, i32 run) const;
  x86::Gp run_offset(const Pattern& pattern, i32 run);
  void prefetch(std::size_t index, const std::vector<x86::Mem>& places);
  bool is_near_prefetched(const AccessGroup& group) const;
  template <class PlaceOf>
  x86::Ymm read_each(const Step& step, PlaceOf place_of);
  template <class PlaceOf>
  void read_four_words(const Step& step, PlaceOf place_of);
  // Each gives up unless all running lanes are valid, and returns where their distances are kept.
  x86::Mem check_addresses(const Step& step, const x86::Gp& reach);
  x86::Mem check_indices(const Step& step, const x86::Gp& reach);
  x86::Ymm extend_packed(const Step& step, const asmjit::Operand& packed);
  x86::Ymm read_by_shuffle(const Step& step, const x86::Mem& first, i64 stride);
  x86::Ymm read_strided(const Step& step, const x86::Mem& first, i64 stride);

  VectorCode& code_;
  x86::Compiler& as_;
  ScalarCode& scalars_;
  Round& round_;
  const Piece& piece_;
  const Plan& plan_;
  std::map<std::size_t, std::vector<x86::Mem>> places_;
  std::map<std::pair<const Pattern*, i32>, x86::Gp> run_offsets_;
  std::vector<const AccessGroup*> prefetched_;
};

}  // namespace warplab::jit
