#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lower/instrumentation.h"
#include "ptx/form.h"
#include "support/source_line.h"

// A kernel and all that it calls, as basic blocks over numbered registers. Compared with PTX there
// are no guards, negated operands, symbols, vector or 128-bit registers, or call parameters in
// memory.
namespace warplab::lower {

using ptx::Form;
using ptx::Mod;
using ptx::Opcode;

// How a register's lanes are stored. Narrow holds up to 32 bits; those above its type's are junk.
enum class Width : u8 { Predicate, Narrow, Wide };

constexpr Mod bits_of(Width width) {
  return width == Width::Predicate ? Mod::Pred : width == Width::Wide ? Mod::B64 : Mod::B32;
}

inline Width width_of(ptx::Type type) {
  if (type == ptx::Type::Pred) return Width::Predicate;
  return ptx::bit_width(type) > 32 ? Width::Wide : Width::Narrow;
}

struct Operand {
  enum class Kind : u8 { Register, Immediate, Sink };

  Kind kind = Kind::Immediate;
  Width width = Width::Wide;
  // It stood in square brackets.
  bool is_address = false;
  // The register never outlives its basic block and shares its slot only with others like it.
  bool is_temporary = false;
  // Which comma-separated operand it came from; the elements of a vector share one.
  u8 position = 0;
  u32 reg = 0;
  // Where the register lives. Registers that are never live together share slots.
  u32 slot = 0;
  // An immediate's value, or what is added to an address register.
  u64 bits = 0;
  // The `b0` of a video instruction's `%r1.b0`.
  std::string_view selector;
  // The variable whose address it is, if it names one.
  std::string_view symbol;

  bool is_register() const { return kind == Kind::Register; }
  static Operand immediate(u64 value) { return {.bits = value}; }
};

// The functions outside the PTX that the engine itself knows.
enum class Builtin : u8 { None, Printf, AssertFail, Free };

// Holds if one of an instruction's sources lies from `lowest` to `highest`, once it is masked.
struct Bound {
  u32 source = 0;
  u64 mask = ~u64{0};
  u64 lowest = 0;
  u64 highest = 0;
};

struct Instruction {
  Form form = Opcode::Unknown;
  std::vector<Operand> results;
  std::vector<Operand> sources;
  // The basic blocks that follow a `bra` or `brx`. With a predicate: if true, then if false.
  std::vector<u32> targets;
  // What `$special` reads.
  ptx::Special special;
  Builtin builtin = Builtin::None;
  // The callee of `$external`, or the complaint of `$unsupported`.
  std::string detail;
  // For a direct `call`, an index into Program::functions. Without it, the last source points
  // there.
  std::optional<u32> callee;
  // An index into Program::locations.
  u32 location = 0;
  // Numbers the instructions of a program from 0, in layout order.
  u32 id = 0;
  // The rewrite that added it, if it is a `$probe`.
  Rewrite added_by = nullptr;
  // While these hold, a `$probe` only zeroes its results, and compiled code may pass it by.
  std::optional<std::vector<Bound>> idle_within;
  // The observer uses this `$probe` again when it hears of the next instruction's access.
  bool precedes_access = false;
  // Added by lowering: a GPU would not execute it.
  bool synthetic = false;
  // Nothing reads its results. An `atom` like this is a `red` on a GPU.
  bool results_unused = false;
  // All that read its result treat every NaN alike.
  bool any_nan_will_do = false;

  Opcode opcode() const { return form.opcode(); }
  // Each is true if any of its arguments applies.
  template <class... Opcodes>
  bool is(Opcodes... opcodes) const {
    return form.is(opcodes...);
  }
  template <class... ModifiersOrTrait>
  bool has(ModifiersOrTrait... wanted) const {
    return form.has(wanted...);
  }

  std::optional<ptx::Type> type() const { return form.type(); }
  ptx::Space space() const { return form.space(); }
  // What one thread of an `ld` or `st` moves.
  u32 bytes_moved() const {
    return form.vector_length() * ptx::byte_size(type().value_or(ptx::Type::B32));
  }
  bool is_jump() const { return is(Opcode::Bra) && sources.empty(); }
};

inline Instruction synthesize(Form form, std::vector<Operand> results, std::vector<Operand> sources,
                              u32 location = 0) {
  return {.form = std::move(form),
          .results = std::move(results),
          .sources = std::move(sources),
          .location = location,
          .synthetic = true};
}

struct LiveSlot {
  u32 slot = 0;
  Width width = Width::Wide;
};

struct BasicBlock {
  // The last one is `bra`, `brx`, `ret` or `exit`. One that can make threads wait, or a call, comes
  // just before it.
  std::vector<Instruction> instructions;
  std::vector<LiveSlot> live_in;
  // Numbers the blocks of a program from 0.
  u32 id = 0;

  Instruction& terminator() { return instructions.back(); }
  const Instruction& terminator() const { return instructions.back(); }
};

struct LocalVariable {
  std::string name;
  u32 offset = 0;
  u32 size = 0;
};

struct Function {
  std::string name;
  // The value of a pointer to it.
  u64 address = 0;
  // Laid out so that only a loop's last block branches backwards. The first is the entry.
  std::vector<BasicBlock> blocks;
  // The registers that a call fills. Each `ret` has the returned registers as its sources.
  std::vector<Operand> parameters;
  u32 register_count = 0;
  // The last slot takes what is written to a sink.
  u32 slot_count = 0;
  std::vector<LocalVariable> locals;
  u32 frame_bytes = 0;

  // By index into `blocks`.
  std::vector<u32> count_predecessors() const {
    std::vector<u32> counts(blocks.size());
    for (const BasicBlock& block : blocks) {
      for (const u32 target : block.terminator().targets) ++counts[target];
    }
    return counts;
  }
  // The block ends by going to the next, where no other path joins, so it needs no jump.
  bool falls_through(u32 index, std::span<const u32> predecessors) const {
    const Instruction& last = blocks[index].terminator();
    return last.is_jump() && last.targets[0] == index + 1 && predecessors[index + 1] == 1;
  }
  Operand new_register(Width width) {
    return {.kind = Operand::Kind::Register, .width = width, .reg = register_count++};
  }
};

struct Location {
  SourceLine source;
  // False where nothing but toolkit or system headers is known.
  bool in_user_code = false;
  // The user's lines through which it was inlined, from the innermost.
  std::vector<SourceLine> callers;

  auto operator<=>(const Location&) const = default;
};

struct SharedVariable {
  std::string name;
  u32 address = 0;
  // Where a GPU would put it. It differs from `address` only with Instrumentation::spread_shared.
  u32 packed_address = 0;
  u32 size = 0;
  u32 alignment = 1;
};

struct SharedLayout {
  std::vector<SharedVariable> variables;
  // All `extern __shared__` names share this one. Its size is set by each launch.
  SharedVariable dynamic;
  u32 static_bytes = 0;
};

struct Program {
  // The kernel comes first.
  std::vector<Function> functions;
  std::vector<Location> locations;
  SharedLayout shared;
  u32 instruction_count = 0;
  u32 block_count = 0;
};

// Shared addresses below this belong to the driver.
inline constexpr u32 kReservedSharedBytes = 1024;
// The bits of a shared address above these choose a block of the cluster.
inline constexpr unsigned kSharedAddressBits = 24;
// The address of a kernel's first parameter. Like the other windows, no host address is this high.
inline constexpr u64 kParameterWindow = u64{0x7a} << 56;
inline constexpr u64 kFunctionWindow = u64{0x7b} << 56;

}  // namespace warplab::lower
