#include "check/flow/probes.h"

#include <map>

#include "check/findings/suspect.h"
#include "lower/data_flow.h"

namespace warplab::check {
namespace {

using lower::DataFlow;
using lower::Instruction;
using lower::Mod;
using lower::Opcode;
using lower::Operand;

// Compilers copy sums about while they are in flight, and ptxas removes those copies.
bool is_plain_copy(const Instruction& instruction) {
  return instruction.is(Opcode::Mov) && instruction.results.size() == 1 &&
         instruction.sources.size() == 1;
}

class ProductProbes : ProbeWriter {
 public:
  ProductProbes(lower::Function& function, std::span<const Operand> sums) : ProbeWriter(function) {
    for (const Operand& sum : sums) give_group(sum);
    DataFlow(function).follow(sums, [&](const DataFlow::Step& step) {
      if (is_plain_copy(*step.instruction)) give_group(step.instruction->results[0]);
      return is_plain_copy(*step.instruction);
    });
  }

  void run() {
    set(open_, Operand::immediate(1));
    for (const Operand& counter : {ended_, fenced_}) set(counter, Operand::immediate(0));
    for (const auto& [reg, group] : groups_) set(group, Operand::immediate(0));
    for (lower::BasicBlock& block : function_.blocks) {
      rewrite_block(block, [&](Instruction& instruction) {
        watch(instruction);
        emitted_.push_back(std::move(instruction));
      });
    }
  }

 private:
  Operand new_counter() { return function_.new_register(lower::Width::Narrow); }
  void give_group(const Operand& operand) {
    if (operand.is_register() && !groups_.contains(operand.reg))
      groups_[operand.reg] = new_counter();
  }
  const Operand* group_of(const Operand& operand) const {
    const auto found = operand.is_register() ? groups_.find(operand.reg) : groups_.end();
    return found == groups_.end() ? nullptr : &found->second;
  }

  void compute(Opcode opcode, const Operand& result, Operands sources) {
    emit({opcode, {Mod::S32}}, {result}, std::move(sources));
  }
  void set(const Operand& counter, const Operand& value) { compute(Opcode::Mov, counter, {value}); }
  void require(Cause cause, const Operand& needed, const Operand& taken) {
    emit_probe(Rule::ProductStep, static_cast<u64>(cause), {needed, taken});
  }

  void watch(const Instruction& instruction) {
    const bool multiplies = instruction.has(Mod::MmaAsync);
    const std::span<const Operand> sources = instruction.sources;
    Operand group = multiplies ? open_ : Operand::immediate(0);
    for (const Operand& source :
         sources.first(sources.size() - (multiplies ? instruction.results.size() : 0))) {
      const Operand* own = group_of(source);
      if (own == nullptr) continue;
      if (is_plain_copy(instruction)) {
        group = *own;
      } else {
        require(Cause::EarlySums, *own, ended_);
      }
    }
    for (const Operand& result : instruction.results) {
      if (const Operand* own = group_of(result)) set(*own, group);
    }
    if (multiplies) require(Cause::UnfencedProduct, Operand::immediate(1), fenced_);
    if (instruction.is(Opcode::Wgmma, Opcode::Call)) count_step(instruction);
  }

  // A function that is called may fence, commit and wait.
  void count_step(const Instruction& step) {
    const bool calls = step.is(Opcode::Call);
    if (calls || step.has(Mod::Fence)) set(fenced_, Operand::immediate(1));
    if (calls || step.has(Mod::CommitGroup))
      compute(Opcode::Add, open_, {open_, Operand::immediate(1)});
    if (calls || (step.has(Mod::WaitGroup) && !step.sources.empty())) {
      const Operand awaited = new_counter();
      compute(Opcode::Sub, awaited,
              {open_, Operand::immediate(calls ? 1 : 1 + step.sources[0].bits)});
      compute(Opcode::Max, ended_, {ended_, awaited});
    }
  }

  // Groups count from 1: the one that is not yet committed, and the latest that has ended.
  const Operand open_ = new_counter();
  const Operand ended_ = new_counter();
  const Operand fenced_ = new_counter();
  // By register: the group that its value comes from, or 0.
  std::map<u32, Operand> groups_;
};

}  // namespace

void add_product_probes(lower::Function& function) {
  std::vector<Operand> sums;
  for (const lower::BasicBlock& block : function.blocks) {
    // Its caller may take some of the steps.
    if (block.terminator().is(Opcode::Ret)) return;
    for (const Instruction& instruction : block.instructions) {
      if (instruction.has(Mod::MmaAsync))
        sums.insert(sums.end(), instruction.results.begin(), instruction.results.end());
    }
  }
  if (!sums.empty()) ProductProbes(function, sums).run();
}

}  // namespace warplab::check
