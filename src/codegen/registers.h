#pragma once

#include <llvm/ADT/BitVector.h>

#include "codegen/unit.h"

namespace warplab::codegen {

// What is known of a register between segments, when it is in memory.
struct Register {
  Width width = Width::Wide;
  bool is_varying = true;
  const Table* table = nullptr;
  llvm::KnownBits known{};
  Origin origin = kNoOrigin;
  // A constant whose base other threads may have replaced.
  bool is_stale = false;

  bool operator==(const Register& other) const {
    return std::tie(width, is_varying, table, origin, is_stale) ==
               std::tie(other.width, other.is_varying, other.table, other.origin, other.is_stale) &&
           (is_varying || known == other.known);
  }

  void make_varying() { *this = {width, true, nullptr, {}, origin}; }
  void lose_base() {
    is_stale = true;
    if (is_varying || !known.isConstant()) make_varying();
  }
  void forget_bits() { is_stale ? make_varying() : known.resetAll(); }
  // Keeps only what also holds for the other.
  void meet(const Register& other) {
    origin = origin == other.origin ? origin : kNoOrigin;
    if (is_varying || other.is_varying || table != other.table || width != other.width)
      return make_varying();
    known = known.intersectWith(other.known);
    if (is_stale || other.is_stale) lose_base();
  }

  jit::Holding holding(u32 slot, Unit& unit) const {
    if (is_varying) return {slot, width};
    return {
        slot,    width, unit.number_of(table), known.Zero.getZExtValue(), known.One.getZExtValue(),
        is_stale};
  }
};

// By slot.
using Registers = std::map<u32, Register>;
using Slots = llvm::BitVector;

// With those of its probe.
inline auto results_of(const jit::Step& step) {
  return llvm::concat<const jit::Place>(step.probe.results, step.results);
}
inline auto sources_of(const jit::Step& step) {
  return llvm::concat<const jit::Place>(step.probe.sources, step.sources);
}

inline void keep_only(Registers& registers, const Slots& live) {
  std::erase_if(registers, [&](const auto& entry) { return !live[entry.first]; });
}

inline std::vector<jit::Holding> holdings_of(const Registers& registers, Unit& unit) {
  std::vector<jit::Holding> holdings;
  for (const auto& [slot, held] : registers) holdings.push_back(held.holding(slot, unit));
  return holdings;
}

// The earliest node that has threads always runs first, as with the interpreter's groups. This says
// where the other threads may be meanwhile, given the branches at which threads may part.
struct Waiting {
  Waiting(const jit::Description& description, const std::vector<bool>& diverges);

  // All by node. Where threads may wait while it runs:
  std::vector<std::set<u32>> at;
  // The slots that those threads will read.
  std::vector<Slots> needed;
  // The slots that may be written while threads wait there, so that one base cannot serve both.
  std::vector<Slots> overwritten;
};

Slots slots_of(const jit::Description& description, llvm::ArrayRef<u32> list);

}  // namespace warplab::codegen
