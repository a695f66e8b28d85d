#include "debug/session/recorder.h"

#include <fmt/format.h>

#include <cmath>
#include <mutex>

#include "exec/context.h"
#include "exec/numeric/half.h"
#include "exec/turns.h"
#include "support/language.h"

namespace warplab::debug {
namespace {

constexpr u32 kEventsBetweenListens = 4096;
// It stays in the CPU's cache.
constexpr std::size_t kHurriedHistoryBytes = 1 << 20;

// Of a pair, the half that is a NaN.
double float_of(u64 bits, ptx::Type type) {
  using enum ptx::Type;
  if (type == F64) return std::bit_cast<double>(bits);
  const auto word = static_cast<u32>(bits);
  if (type == F32) return std::bit_cast<float>(word);
  const auto widen =
      type == F16 || type == F16x2 ? exec::numeric::Half::widen : exec::numeric::Bfloat::widen;
  const bool in_high_half = (type == F16x2 || type == BF16x2) && std::isnan(widen(word >> 16));
  return widen(in_high_half ? word >> 16 : word & 0xffff);
}

bool has_nan_in_any_lane(const exec::Context& context, const exec::Operand& single) {
  const exec::Rows<u32> rows = context.rows<u32>(single, 0);
  constexpr ptx::NanTest kTest = ptx::nan_test_of(ptx::Type::F32);
  u32 excess = 0;
  for (const unsigned warp : context.threads().warps()) {
    for (const u32 bits : std::span(rows[warp], exec::kWarpSize))
      excess |= u32{kTest.infinity} - (bits & u32{kTest.magnitude});
  }
  return excess >> 31 != 0;
}

std::string origin_of_nan(const std::string& operation, const std::vector<float>& operands) {
  if (operation == "call")
    return tr("a call has returned the first NaN", "函数调用返回了第一个 NaN");
  if (operation.starts_with("ld"))
    return tr("the first NaN is read from memory", "从内存中读到了第一个 NaN");
  static const std::map<std::string, std::string> kSigns{
      {"add", " + "}, {"sub", " - "}, {"mul", " * "}, {"div", " / "}};
  std::string text = fmt::format("{}({})", operation, fmt::join(operands, ", "));
  if (kSigns.contains(operation) && !operands.empty())
    text = fmt::format("{}", fmt::join(operands, kSigns.at(operation)));
  if (operands.size() == 3)
    text = fmt::format("{} * {} + {}", operands[0], operands[1], operands[2]);
  return tr("the first NaN is made here, by {}", "第一个 NaN 在这里产生：{}", text);
}

}  // namespace

void make_probes(lower::Function& function) {
  for (lower::BasicBlock& block : function.blocks) {
    for (lower::Instruction& instruction : block.instructions) {
      if (mark_of(instruction) == 0) continue;
      instruction.form = ptx::Opcode::Probe;
      instruction.synthetic = true;
    }
  }
}

void read_stack(const exec::View& view, const KernelMap& kernel, const Point& point,
                std::vector<Frame>& stack) {
  stack.clear();
  for (const exec::Call& call : view.group->calls) {
    const auto found = kernel.returns.find(call.op->instruction->id);
    if (found != kernel.returns.end()) stack.push_back({found->second, call.caller.local_base});
  }
  stack.push_back({&point, view.group->frame.local_base});
}

lower::Instrumentation Recorder::instrumentation(std::string_view order) {
  lower::Instrumentation needs{.memory_accesses = true, .rewrites = {make_probes}};
  if (order == "first") needs.rewrites.push_back(exec::let_first_warp_lead);
  if (order == "last") needs.rewrites.push_back(exec::let_last_warp_lead);
  return needs;
}

Recorder::Recorder(Debugger& debugger, LaunchRun launch, bool hurries)
    : debugger_(debugger),
      launch_(std::make_shared<const LaunchRun>(std::move(launch))),
      hurries_(hurries) {
  history_.forget_patterns();
}

const std::shared_ptr<BlockRun>& Recorder::enter(const exec::View& view) {
  if (++events_ % kEventsBetweenListens == 0) debugger_.listen();
  raise_findings();
  debugger_.catch_up(true);
  const std::shared_ptr<BlockRun>& block = blocks_[view.block];
  block->local_top = std::max(block->local_top, view.group->frame.local_top);
  return block;
}

bool Recorder::raise_findings() {
  bool any = false;
  while (const auto finding = next_finding ? next_finding() : std::nullopt) {
    const std::shared_ptr<BlockRun> block =
        finding->culprit ? block_at(finding->culprit->block) : nullptr;
    if (!block) continue;
    Alarm alarm = debugger_.alarm_of(*finding);
    alarm.thread = static_cast<unsigned>(launch_->config.block.index_of(finding->culprit->thread));
    any |= debugger_.raise(block, std::move(alarm));
    // The other side would be found in its turn.
    if (finding->kind == report::FindingKind::Race && !finding->related.empty())
      debugger_.excuse(finding->related[0].where);
  }
  return any;
}

std::shared_ptr<BlockRun> Recorder::block_at(Dim3 index) const {
  for (const auto& [live, block] : blocks_) {
    if (block->index == index && block->is_live()) return block;
  }
  return nullptr;
}

void Recorder::on_block_start(const exec::View& view) {
  const std::lock_guard lock(debugger_.host);
  debugger_.catch_up(true);
  if (hurries_ && debugger_.stops() == stops_before_ && blocks_.size() == 1)
    history_.trim_to(kHurriedHistoryBytes);
  blocks_[view.block] = std::make_shared<BlockRun>(launch_, *view.block, history_.end());
}

void Recorder::on_block_end(const exec::View& view) {
  const std::lock_guard lock(debugger_.host);
  history_.end_block(enter(view));
}

void Recorder::on_exit(const exec::View& view, const ThreadSet& threads) {
  const std::lock_guard lock(debugger_.host);
  history_.add_exit(enter(view), threads);
}

void Recorder::on_access(const exec::View& view, const exec::Access& access) {
  if (access.size == 0 || access.threads.empty()) return;
  if (access.kind == exec::AccessKind::Read &&
      !(debugger_.records_loads &&
        (access.space == Space::Global || access.space == Space::Shared))) {
    return;
  }
  const std::lock_guard lock(debugger_.host);
  history_.add_access(enter(view), access);
}

void Recorder::on_probe(exec::Context& context, const exec::Op& probe) {
  const u64 mark = probe.sources[0].constant.base;
  if (mark >= kOperationMarks) return test_for_nan(context, probe);
  const std::lock_guard lock(debugger_.host);
  const std::shared_ptr<BlockRun>& block = enter(context);
  read_stack(context, *launch_->kernel, debugger_.symbols.points[mark - kPointMarks], stack_);
  history_.add_place(block, context.threads(), stack_);
  debugger_.catch_up(true);
}

void Recorder::test_for_nan(const exec::Context& context, const exec::Op& probe) {
  const std::lock_guard lock(debugger_.host);
  if (!debugger_.seeks_nan()) return;
  const FloatOperation& operation =
      debugger_.symbols.operations[probe.sources[0].constant.base - kOperationMarks];
  if (operation.type == ptx::Type::F32 && !has_nan_in_any_lane(context, probe.sources[1])) return;
  context.threads().all_of([&](unsigned thread) {
    const auto number = [&](const exec::Operand& operand) {
      return float_of(context.read(operand, thread), operation.type);
    };
    if (!std::isnan(number(probe.sources[1]))) return true;
    std::vector<float> operands;
    for (const exec::Operand& operand : probe.sources.subspan(2))
      operands.push_back(static_cast<float>(number(operand)));
    debugger_.raise(enter(context),
                    {Alarm::Kind::Nan, "nan", origin_of_nan(operation.name, operands), "",
                     context.location(*probe.instruction).source, thread});
    return false;
  });
}

void Recorder::on_fault(const exec::Fault& fault) {
  const std::lock_guard lock(debugger_.host);
  const std::shared_ptr<BlockRun> block = block_at(fault.block);
  // A finding says more of the same thing.
  const bool is_explained = raise_findings() && debugger_.seeks_findings();
  if (!is_explained && block && fault.kind != exec::FaultKind::Cancelled) {
    const auto thread = static_cast<unsigned>(launch_->config.block.index_of(fault.thread));
    debugger_.raise(block,
                    {Alarm::Kind::Fault, fault.kind == exec::FaultKind::Assert ? "assert" : "fault",
                     fault.what, "", fault.where, thread});
  }
  debugger_.catch_up(true);
  for (const auto& [live, each] : blocks_) {
    if (each->is_live()) history_.end_block(each);
  }
}

}  // namespace warplab::debug
