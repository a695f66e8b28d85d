#pragma once

#include <memory>
#include <span>

#include "exec/values/pattern.h"
#include "lower/program.h"

namespace warplab::exec {

using lower::Width;
using lower::width_of;
using ptx::Mod;
using ptx::Opcode;
using ptx::Space;
using ptx::Type;

class Context;
struct Op;

// Executes one instruction for every thread of the running group. Returns the next op, or null
// once the group has stopped: it waits, has exited, or has faulted.
using Handler = const Op* (*)(const Op*, Context&);

struct Operand {
  // An immediate's value, or an address's displacement.
  Value constant;
  u32 slot = 0;
  Width width = Width::Wide;
  bool is_constant = false;
  // A result whose inactive lanes belong to no other thread, and so may be overwritten.
  bool owns_all_lanes = false;

  // What an address in square brackets adds to its register.
  u64 displacement() const { return is_constant ? 0 : constant.base; }
};

enum class Rounding : u8 { Nearest, Zero, Down, Up, NearestAway };

// The modifiers that a definition reads while it runs.
struct Mode {
  Rounding rounding = Rounding::Nearest;
  bool flush_to_zero = false;
  bool saturate = false;
  // Whatever else the instruction needs; its own code says what.
  u8 variant = 0;
  u32 flags = 0;
};

// The plain definition of a lanewise instruction: one thread's results from its sources.
using LaneFunction = void (*)(Mode, const u64* sources, u64* results);

// An instruction bound to the interpreter's handler. It never changes once its kernel is made.
struct Op {
  Handler run = nullptr;
  // If `run` takes only the common case, this does the rest.
  Handler general = nullptr;
  std::span<const Operand> results;
  std::span<const Operand> sources;
  // Where a branch goes if its predicate is true, and if false; where a call returns.
  std::array<const Op*, 2> targets{};
  Mode mode;
  // Its place in its kernel, which indexes each worker's OpCache and each back end's table.
  u32 id = 0;
  Space space = Space::Generic;
  // If not, it fails by name when a thread reaches it.
  bool supported = true;
  // An observer wants its memory accesses.
  bool observed = false;
  // A loop may be waiting for another thread to change what it reads.
  bool polls = false;
  // Its result may be kept as a pattern when all its sources are uniform or affine.
  bool keeps_patterns = false;
  LaneFunction definition = nullptr;
  // The mangled name of the class that has the definition, by which src/codegen finds its bitcode.
  const char* definition_name = nullptr;
  const lower::Instruction* instruction = nullptr;
  // The basic block that starts here, if one does. Only there can groups merge.
  const lower::BasicBlock* starts = nullptr;
  // Anything more that the handler needs; see Binder::attach.
  std::shared_ptr<const void> attachment;

  template <class T>
  const T& attached() const {
    return *static_cast<const T*>(attachment.get());
  }
};

}  // namespace warplab::exec
