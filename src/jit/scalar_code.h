#pragma once

#include <map>

#include "jit/piece.h"
#include "jit/vector_code.h"

namespace warplab::jit {

// The part of a piece that runs once for the group: its guesses, and the bases of uniform and
// affine values. It changes nothing until `finish`.
class ScalarCode {
 public:
  ScalarCode(VectorCode& code, Piece& piece, u32 sink_slot);

  void compute();
  // Sets the outputs' values, and returns.
  void finish();

  // After `compute`: where the loop finds a base, and the host's address for a group's base.
  x86::Mem base_in_frame(const Symbol& symbol);
  x86::Mem origin(std::size_t group) const { return origins_[group]; }
  // How far that has moved since the piece last ran.
  x86::Mem movement(std::size_t group) const { return movements_[group]; }

  x86::Gp argument(std::size_t offset);
  x86::Gp address_of(const void* pointer);

  const x86::Gp arguments;
  const asmjit::Label give_up;

 private:
  x86::Gp immediate(u64 bits);
  x86::Gp base_of(const Symbol& symbol);
  x86::Gp widened(const Step& step, std::size_t source);
  void require_equal(const x86::Gp& value, u64 expected, Width width);
  void call(const void* function, std::initializer_list<x86::Gp> parameters);

  void read_inputs();
  void arithmetic(const Step& step);
  void call_out(const Step& step);
  void uniform_load(const Step& step);
  x86::Gp group_base(const AccessGroup& group);
  // The host's address for the group's base.
  x86::Gp locate(std::size_t group);
  void locate_indices(std::size_t group);
  void keep_store_apart(std::size_t store);
  void keep_for_observer(const Step& access);

  VectorCode& code_;
  x86::Compiler& as_;
  Piece& piece_;
  const Plan& plan_;
  const u32 sink_slot_;
  std::vector<x86::Gp> nodes_;
  std::vector<x86::Gp> located_;
  std::vector<x86::Mem> origins_;
  std::vector<x86::Mem> movements_;
  std::map<std::pair<u32, u64>, x86::Mem> in_frame_;
};

}  // namespace warplab::jit
