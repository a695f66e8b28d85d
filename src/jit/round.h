#pragma once

#include <cstddef>

#include "jit/scalar_code.h"

namespace warplab::jit {

inline constexpr i32 kVectorBytes = 32;

// A value in one round's lanes. A predicate's lanes are 32 bits of ones or zeros.
using Lanes = std::vector<x86::Ymm>;

// One round of a piece's loop: a few runs of 8 lanes, and the registers that hold their values.
class Round {
 public:
  Round(VectorCode& code, ScalarCode& scalars, const Plan& plan, const exec::Context& context);

  // The code between these two runs for every round that has a running lane.
  void begin();
  void end();

  Lanes& node(u32 index) { return nodes_[index]; }
  Lanes lanes_of(const Symbol& symbol);
  Lanes wide_lanes_of(const Symbol& symbol, bool has_sign);
  // How many registers a value takes.
  i32 parts(Width width) const { return runs * (width == Width::Wide ? 2 : 1); }

  // The running lanes, as bits and as 32- and 64-bit lanes.
  x86::Gp mask() const { return mask_; }
  const Lanes& narrow_mask();
  const Lanes& wide_mask();
  // From bits to lanes.
  Lanes spread(const x86::Gp& bits);
  Lanes widen(const Lanes& narrow, bool has_sign);
  // The low half of each lane.
  Lanes narrow(const Lanes& wide);

  x86::Mem in_slot(const exec::Operand& operand, i32 part) const;
  // That of the round's first thread, in an array of 64-bit offsets.
  x86::Gp offsets_at(const Pattern& pattern);
  x86::Mem bits_at(x86::Mem place) const;
  x86::Gp read_bits(const x86::Mem& place);
  x86::Ymm read(const x86::Mem& from);

  const i32 runs;
  const x86::Gp first_run;

 private:
  x86::Mem by_thread(const x86::Gp& array, std::ptrdiff_t offset, Width width, i32 part) const;
  Lanes read_input(u32 node);
  Lanes spell_out_predicate(const Symbol& symbol);

  VectorCode& code_;
  x86::Compiler& as_;
  ScalarCode& scalars_;
  const Plan& plan_;
  const exec::Context& context_;
  const asmjit::Label top_ = as_.newLabel();
  const asmjit::Label next_ = as_.newLabel();
  const x86::Gp registers_ = scalars_.argument(offsetof(Arguments, registers));
  // `first_run` times the bytes of a register.
  const x86::Gp row_ = as_.newGpq();
  x86::Gp mask_;
  Lanes narrow_mask_;
  Lanes wide_mask_;
  std::vector<Lanes> nodes_;
};

}  // namespace warplab::jit
