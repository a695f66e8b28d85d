#pragma once

#include <utility>

#include "lower/program.h"

namespace warplab::check {

// What a `$probe` does. Its first source is the rule, and its second a number that the rule reads.
// Below, `a'` is the shadow register of `a`, which holds its Marks.
enum class Rule : u8 {
  // results = a', b'...: every byte depends on every source. The number gives their sizes.
  Compute,
  // result = a': keeps as many bytes as the number says.
  Truncate,
  // The number is the size of each part.
  Pack,
  Unpack,
  // result = a', b', a, b: a byte that one operand decides is set. The number is their size.
  And,
  Or,
  // An And that makes room for a bit field, which an Or then fills.
  ClearField,
  // result = a', count', count; the number is the size.
  ShiftLeft,
  ShiftRight,
  // result = a', b', selector', selector.
  Permute,
  // result = a', position, length; and result = field', into', position, length.
  ExtractField,
  InsertField,
  // result = a', b', condition', condition.
  Select,
  // a', b'... decide something. The number is the Purpose.
  Use,
  // results = address', before a load. The number is the size of each element, or 0 if
  // every result comes from all that is read.
  Load,
  // address', values'..., before a store; likewise.
  Store,
  // value', lane, control, mask, before a shuffle. The number is the exec::Shuffle.
  BeforeShuffle,
  AfterShuffle,
  // result: a register that nothing has written. The number says whether the line tells why.
  Unset,

  // The rest tell of events, and take values themselves.

  // pointer, before a call of free.
  Free,
  // arguments..., before a call of a function outside the PTX.
  Lend,
  // The number is the ClusterArrival. The second comes after the wait.
  ClusterArrive,
  ClusterWait,
  // The groups that may stay in flight, if any may. The number is the CopyBatch::Queue.
  AwaitCopies,
  // The step of wgmma that an instruction needs, and the latest that has been taken. The number is
  // the Cause for when it is too early.
  ProductStep,
  // Before griddepcontrol.wait.
  AwaitGrid,
  // index, array; the number is the length.
  Index,
  // result, operands..., after an operation. The number is its ptx::Type.
  MayBeNan,
  // divisor, before a division of integers. The number is its size.
  Divide,
};

// What a value is used for where it must be set.
enum class Purpose : u8 { Branch, Address, Atomic, Argument, Store, HostCopy };

// The sources of a probe that come after its rule and its number start here.
inline constexpr u32 kFirstProbed = 2;

// What the rewrites below are built on. Each emits a function's instructions again, among its own.
class ProbeWriter {
 protected:
  using Operands = std::vector<lower::Operand>;

  explicit ProbeWriter(lower::Function& function) : function_(function) {}

  // The block becomes all that has been emitted once `visit` has had each of its instructions.
  void rewrite_block(lower::BasicBlock& block, auto visit) {
    for (lower::Instruction& instruction : block.instructions) {
      location_ = instruction.location;
      visit(instruction);
    }
    block.instructions = std::exchange(emitted_, {});
  }
  void emit(lower::Form form, Operands results, Operands sources) {
    emitted_.push_back(
        lower::synthesize(std::move(form), std::move(results), std::move(sources), location_));
  }
  void move(const lower::Operand& to, const lower::Operand& from) {
    emit({lower::Opcode::Mov, {bits_of(to.width)}}, {to}, {from});
  }
  void emit_probe(Rule rule, u64 number, Operands sources = {}, Operands results = {}) {
    for (lower::Operand& source : sources) source.selector = {};
    sources.insert(sources.begin(), {lower::Operand::immediate(static_cast<u64>(rule)),
                                     lower::Operand::immediate(number)});
    emit(lower::Opcode::Probe, std::move(results), std::move(sources));
  }

  lower::Function& function_;
  std::vector<lower::Instruction> emitted_;
  u32 location_ = 0;
};

// Each register that might come to hold an unset value gets a shadow.
void add_shadow_code(lower::Function& function);

// Has a kernel count its groups of wgmma in registers, and probes what needs a wait or a fence.
void add_product_probes(lower::Function& function);

// How a thread arrives at its cluster's barrier.
enum class ClusterArrival : u8 { AndWaits, AndGoesOn, Relaxed };

// Whether the result may be the NaN that a source was.
bool carries_nan(const lower::Instruction& instruction);

// Adds the probes of Rule that tell of events for which an Observer has no call.
void add_event_probes(lower::Function& function);

}  // namespace warplab::check
