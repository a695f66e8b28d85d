#pragma once

#include "codegen/accesses.h"
#include "codegen/lane_functions.h"
#include "codegen/registers.h"

namespace warplab::codegen {

// Where a segment is.
struct Setting {
  Unit& unit;
  LaneFunctions& functions;
  u32 node = 0;
  // Those that waiting threads may still need, so that only the running threads' lanes may change.
  const Slots& shared_slots;
};

// Consecutive steps that share one loop over the strips. Between segments every register is in
// memory, so the interpreter can run one in the code's place.
class Segment {
 public:
  // It is for the threads of the mask at `threads`, and keeps `registers` up to date.
  Segment(const Setting& setting, Registers& registers, llvm::BasicBlock* start,
          llvm::Value* threads);

  enum class Verdict : u8 { Added, NeedsNewSegment, NeedsInterpreter };
  Verdict add(const jit::Step& step);
  // Gives a uniform or affine register its lanes.
  void spell_out(u32 slot);
  // Returns the block in which the code goes on.
  llvm::BasicBlock* finish(const Slots& live);

  Value read(const jit::Place& source);
  llvm::Value* mask_of(const Value& truth) { return loop_.mask_of(truth); }

 private:
  struct Written {
    Value value;
    Width width = Width::Wide;
    // Marks where in the loop it is known.
    llvm::Instruction* known_at = nullptr;
  };

  Verdict add_op(const jit::Step& step);
  // Returns false if it cannot be done in this segment.
  bool require(const jit::Probe& probe);
  Verdict add_access(const jit::Step& step);
  void write(const jit::Place& result, const Value& value);
  void write_loaded(const jit::Step& step, llvm::ArrayRef<Value> elements);
  std::vector<Value> load_parameter(const jit::Step& step);
  void store_lanes(u32 slot, const Written& written);
  void store_once(u32 slot, const Written& written);

  const Setting& setting_;
  Unit& unit_;
  Registers& registers_;
  StripLoop loop_;
  Algebra algebra_{loop_};
  Accesses accesses_;
  jit::SegmentNote note_;
  std::map<u32, Value> read_;
  std::map<u32, Written> written_;
  std::vector<llvm::Instruction*> marks_;
  // Those before this one come before a check.
  std::size_t first_safe_mark_ = 0;
};

// The code that has the interpreter run one step. Returns the block in which it goes on.
llvm::BasicBlock* interpret(const Setting& setting, Registers& registers, llvm::BasicBlock* start,
                            const jit::Step& step, const Slots& live_after);

}  // namespace warplab::codegen
