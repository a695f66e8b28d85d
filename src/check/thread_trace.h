#pragma once

#include <deque>

#include "check/shadow/region.h"
#include "exec/context.h"
#include "report/focus.h"

namespace warplab::check {

// Notes the lines that one thread runs in one launch, and what it loads and stores.
// It needs Instrumentation::memory_accesses and basic_blocks. Where the caller
// `names_variables`, their accesses are left out.
class ThreadTrace {
 public:
  ThreadTrace(const memory::AddressSpace& memory, const exec::Kernel& kernel,
              const exec::LaunchConfig& config, unsigned thread, const report::Focus& focus,
              bool names_variables)
      : memory_(memory),
        kernel_(kernel),
        dynamic_bytes_(config.dynamic_shared_bytes),
        thread_(thread),
        focus_(focus),
        names_variables_(names_variables) {}

  // Call these only for groups that hold the thread.
  void on_basic_block(const exec::View& context, const lower::BasicBlock& block);
  void on_access(const exec::View& context, const exec::Access& access);
  void on_exit() { pass_lines_up_to(nullptr); }
  // What was set before this instruction, or null for the exit; and what the next line starts from.
  void on_variables(const lower::Instruction* at, const std::vector<std::string>& changes,
                    std::string inputs);

  // A row for each line of source, and below it one for each access.
  std::string text(const Allocations& allocations, Host& host) const;

 private:
  struct Touch {
    AccessKind kind = AccessKind::Read;
    exec::Space space = exec::Space::Global;
    u64 address = 0;
    ptx::Type type = ptx::Type::B8;
    // Empty if there is no memory there.
    std::vector<std::byte> value;
  };
  struct Step {
    const lower::Location* location = nullptr;
    std::optional<Touch> touch;
    std::string note;
  };

  void pass_lines_up_to(const lower::Instruction* last);
  ptx::Type find_16_bit_type() const;
  void add(Step step);
  std::vector<std::byte> value_of(const exec::View& context, const exec::Access& access) const;
  std::string place_of(const Touch& touch, const Allocations& allocations, Host& host) const;

  const memory::AddressSpace& memory_;
  const exec::Kernel& kernel_;
  u32 dynamic_bytes_;
  unsigned thread_;
  const report::Focus& focus_;
  bool names_variables_;
  ptx::Type likely_16_bits_ = find_16_bit_type();
  // Code that the debugger has marked comes to a new line only at a mark.
  bool has_marks_ = false;
  bool awaits_mark_ = false;
  std::string inputs_;
  // What is left of the running basic block.
  std::deque<std::pair<const lower::Instruction*, const lower::Location*>> ahead_;
  const lower::Location* line_ = nullptr;
  std::vector<Step> steps_;
  u64 steps_left_out_ = 0;
};

}  // namespace warplab::check
