#pragma once

#include <optional>
#include <span>
#include <vector>

#include "exec/context.h"
#include "jit/operations.h"

namespace warplab::jit {

using exec::Op;
using exec::Pattern;
using exec::Value;
using exec::Width;

// One instruction as the interpreter ran it.
struct Traced {
  const Op* op = nullptr;
  std::vector<Value> sources;
  std::vector<Value> results;
  // For a load or store: where its first thread went.
  exec::Window window;
};

// A value inside a piece. A node is computed once: a scalar, or lanes if the pattern says varying.
struct Symbol {
  static constexpr u32 kNoNode = ~u32{0};

  const Pattern* pattern = nullptr;
  Width width = Width::Wide;
  u32 node = kNoNode;
  // A base is its node plus this.
  u64 addend = 0;

  bool is_uniform() const { return pattern == nullptr; }
  bool is_varying() const { return Value{0, pattern}.is_varying(); }
  bool is_constant() const { return node == kNoNode; }
};

// Accesses that differ only by a constant, and so share one check of their range.
struct AccessGroup {
  const Op* op = nullptr;
  Symbol address;
  u32 bytes = 0;
  // Beyond `address`.
  i64 lowest = 0;
  i64 highest = 0;
  exec::Window window;
  // The base that was traced.
  u64 traced = 0;
  // Not 0 for a gather of the form `array[index]`. Then `address` is the array's, and the step's
  // only source is the 32-bit index.
  u32 index_scale = 0;
  bool index_is_signed = false;

  // What the whole block touches, counted from the base.
  i64 begin() const { return lowest + (address.is_uniform() ? 0 : address.pattern->range.lowest); }
  i64 end() const {
    return highest + bytes + (address.is_uniform() ? 0 : address.pattern->range.highest);
  }
};

struct Step {
  enum class Kind : u8 {
    // These run once for the whole group, before the others.
    Arithmetic,
    CallOut,
    UniformLoad,
    // These run in one loop over the lanes.
    Lanewise,
    Load,
    Gather,
    Store,
  };

  Kind kind;
  const Op* op = nullptr;
  const Operation* operation = nullptr;
  std::vector<Symbol> sources;
  std::vector<Symbol> results;
  // An index into Plan::groups, and the offset from that group's address.
  std::size_t group = 0;
  i64 displacement = 0;
  // The source that scales an affine one, and the value that it must have.
  std::optional<std::pair<std::size_t, u64>> factor;

  bool is_scalar() const { return kind < Kind::Lanewise; }
  // Of the instruction's last type: that of its sources, or of an element in memory.
  u32 type_bytes() const { return ptx::byte_size(*op->instruction->type()); }
  // Of a load or store.
  u32 elements() const { return op->instruction->bytes_moved() / type_bytes(); }
  bool moves_four_words() const { return elements() == 4 && type_bytes() == 4; }
  bool is_signed() const { return ptx::is_signed(*op->instruction->type()); }
};

struct Binding {
  exec::Operand operand;
  Symbol symbol;
};

// Consecutive instructions that become one function. A store is the last of them.
struct Plan {
  std::size_t length = 0;
  u32 nodes = 0;
  std::vector<Binding> inputs;
  std::vector<Binding> outputs;
  std::vector<Step> steps;
  std::vector<AccessGroup> groups;
  // The groups that the store must not overlap, as it comes before other lanes' loads.
  std::vector<std::size_t> kept_apart;
  // Its loop can find that it must give up: at a bad address, or at a double that is NaN.
  bool may_give_up = false;
};

// The longest worthwhile piece that starts the trace. `rest` runs from the trace's first op to the
// end of its basic block.
std::optional<Plan> plan_piece(std::span<const Traced> trace, std::span<const Op> rest);

}  // namespace warplab::jit
