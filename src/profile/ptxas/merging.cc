// ptxas joins a thread's neighbouring shared loads, or stores, into one of 8 or 16 bytes wherever
// it can prove the alignment.
#include <algorithm>
#include <map>

#include "profile/ptxas/machine_code.h"
#include "profile/ptxas/values.h"

namespace warplab::profile {
namespace {

struct Piece {
  const Instruction* instruction = nullptr;
  u32 bytes = 0;
  LowBits address;
};

// Accesses through one register that nothing keeps apart, by their offset.
using Run = std::map<i64, Piece>;

bool is_mergeable(const Instruction& instruction) {
  return instruction.is(Opcode::Ld, Opcode::St) && instruction.space() == ptx::Space::Shared &&
         !is_coherent(instruction) && !instruction.sources.empty();
}

bool may_touch_shared(const Instruction& instruction) {
  if (instruction.is(Opcode::Membar, Opcode::Fence, Opcode::Cp, Opcode::Mbarrier)) return true;
  const ptx::Space space = instruction.space();
  return instruction.is(Opcode::Ld, Opcode::St, Opcode::Atom, Opcode::Red, Opcode::Stmatrix,
                        Opcode::Wmma) &&
         (space == ptx::Space::Shared || space == ptx::Space::Generic);
}

// Merges the pieces within `width` bytes from `first`, if they are enough. Returns the next.
Run::iterator merge_from(Run& run, Run::iterator first, u32 width, MachineCode& code) {
  const Piece& leader = first->second;
  const bool aligned =
      (u64{1} << leader.address.count) >= width && leader.address.bits % width == 0;
  const auto end = run.lower_bound(first->first + width);
  u32 covered = 0;
  for (auto piece = first; piece != end; ++piece) covered += piece->second.bytes;
  // A load may fetch one word that nobody wants.
  const bool may_overfetch = leader.instruction->is(Opcode::Ld) && width == 16;
  const bool enough = covered == width || (may_overfetch && covered == 12);
  if (!aligned || !enough || leader.bytes >= width) return std::next(first);

  code.instructions[leader.instruction->id].merged_bytes = static_cast<u8>(width);
  for (auto piece = std::next(first); piece != end; ++piece) {
    code.instructions[piece->second.instruction->id] = {.vanishes = true};
  }
  return run.erase(first, end);
}

void merge(Run& run, MachineCode& code) {
  for (const u32 width : {16, 8}) {
    for (auto piece = run.begin(); piece != run.end();) piece = merge_from(run, piece, width, code);
  }
}

class Runs {
 public:
  explicit Runs(MachineCode& code) : code_(code) {}

  void add(SplitAddress address, const Piece& piece) {
    if (runs_[address.reg].contains(address.offset)) end_run_of(address.reg);
    runs_[address.reg][address.offset] = piece;
  }
  void end_run_of(u32 reg) {
    if (auto ended = runs_.extract(reg)) merge(ended.mapped(), code_);
  }
  // A store through another register may overlap any of theirs.
  void end_all_but(u32 reg) {
    auto kept = runs_.extract(reg);
    end_all();
    runs_.insert(std::move(kept));
  }
  void end_all() {
    for (auto& [reg, run] : runs_) merge(run, code_);
    runs_.clear();
  }

 private:
  MachineCode& code_;
  std::map<u32, Run> runs_;
};

}  // namespace

void merge_shared_accesses(std::span<const BasicBlock> blocks, const Values& values,
                           MachineCode& code) {
  Runs loads(code);
  Runs stores(code);
  for (const BasicBlock& block : blocks) {
    for (const Instruction& instruction : block.instructions) {
      const MachineInstruction& machine = code.instructions[instruction.id];
      const bool is_load = instruction.is(Opcode::Ld);
      // An access under a predicate joins no other.
      const bool mergeable = is_mergeable(instruction) && !code.blocks[block.id].issued_with;
      if (may_touch_shared(instruction)) {
        if (!is_load) loads.end_all();
        if (is_load || !mergeable) stores.end_all();
      }
      if (mergeable && !machine.vanishes && instruction.bytes_moved() >= 4) {
        const Operand& address = instruction.sources[0];
        const u32 bytes = std::max<u32>(machine.merged_bytes, instruction.bytes_moved());
        if (!is_load) stores.end_all_but(values.split(address).reg);
        (is_load ? loads : stores)
            .add(values.split(address), {&instruction, bytes, values.low_bits_of(address)});
      }
      for (const Operand& result : instruction.results) {
        if (!result.is_register()) continue;
        loads.end_run_of(result.reg);
        stores.end_run_of(result.reg);
      }
    }
  }
  loads.end_all();
  stores.end_all();
}

}  // namespace warplab::profile
