#include "lower/transforms.h"

#include <algorithm>

#include "lower/data_flow.h"

namespace warplab::lower {
namespace {

// Each hoisted value is copied whenever a block starts or a group splits.
constexpr std::size_t kMostHoisted = 64;

// What a register's value depends on, from least to most.
enum class Depends : u8 { OnLaunch, OnThread, OnMore };

Depends special_register(ptx::Special special) {
  if (special.source() == ptx::Special::Source::Thread) return Depends::OnThread;
  return special.source() == ptx::Special::Source::Launch ? Depends::OnLaunch : Depends::OnMore;
}

bool extends_word(const Instruction& instruction) {
  const Form& form = instruction.form;
  return form == Form{Opcode::Cvt, {Mod::S64, Mod::S32}} ||
         form == Form{Opcode::Cvt, {Mod::U64, Mod::U32}} ||
         (form.is(Opcode::Mul) && form.has(Mod::Wide) && form.has(Mod::S32, Mod::U32));
}

bool keeps_affine(const Instruction& instruction) {
  const Form& form = instruction.form;
  if (form.is(Opcode::Cvta)) return form.has(Mod::To) && form.space() == ptx::Space::Global;
  const bool is_bare = form.modifiers().size() == (form.has(Mod::Lo) ? 2 : 1);
  if (!is_bare) return false;
  const bool on_words = form.has(Mod::B32, Mod::U32, Mod::S32);
  const bool on_pairs = form.has(Mod::B64, Mod::U64, Mod::S64);
  if (form.is(Opcode::Mov))
    return instruction.sources.size() == 1 &&
           (on_words || on_pairs || form.has(Mod::F32, Mod::F64));
  if (form.is(Opcode::Add, Opcode::Shl)) return on_words || on_pairs;
  return on_words &&
         form.is(Opcode::Sub, Opcode::Mul, Opcode::Mad, Opcode::Shr, Opcode::And, Opcode::Or);
}

// Only instructions that cannot fail and that keep an affine value affine may move.
Depends classify(const Instruction& instruction, std::span<const Depends> registers, bool guarded) {
  if (instruction.is(Opcode::Special)) return special_register(instruction.special);
  if (instruction.sources.empty()) return Depends::OnMore;
  Depends sources = Depends::OnLaunch;
  for (const Operand& source : instruction.sources) {
    if (source.is_register()) sources = std::max(sources, registers[source.reg]);
  }
  if (instruction.is(Opcode::Ld) && instruction.space() == ptx::Space::Parameter) {
    return !guarded && !instruction.sources[0].is_register() ? Depends::OnLaunch : Depends::OnMore;
  }
  if (extends_word(instruction)) {
    // A guard may be what keeps an index from wrapping.
    return guarded && sources == Depends::OnThread ? Depends::OnMore : sources;
  }
  return keeps_affine(instruction) ? sources : Depends::OnMore;
}

}  // namespace

void hoist_launch_invariants(Function& kernel) {
  const Usage usage(kernel);
  std::vector<Depends> registers(kernel.register_count, Depends::OnMore);
  BasicBlock prologue;
  for (BasicBlock& block : kernel.blocks) {
    std::vector<Instruction> kept;
    for (Instruction& instruction : block.instructions) {
      const bool candidate = instruction.results.size() == 1 &&
                             usage.has_one_writer(instruction.results[0]) &&
                             prologue.instructions.size() < kMostHoisted;
      const Depends depends = candidate
                                  ? classify(instruction, registers, &block != kernel.blocks.data())
                                  : Depends::OnMore;
      if (candidate) registers[instruction.results[0].reg] = depends;
      (depends == Depends::OnMore ? kept : prologue.instructions).push_back(std::move(instruction));
    }
    block.instructions = std::move(kept);
    for (u32& target : block.terminator().targets) ++target;
  }
  prologue.instructions.push_back({.form = Opcode::PrologueEnd, .synthetic = true});
  prologue.instructions.push_back({.form = Opcode::Bra, .targets = {1}, .synthetic = true});
  kernel.blocks.insert(kernel.blocks.begin(), std::move(prologue));
}

}  // namespace warplab::lower
