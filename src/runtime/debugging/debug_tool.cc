#include <cstdio>

#include "debug/session/recorder.h"
#include "debug/session/scout.h"
#include "runtime/kernel/kernel_traits.h"
#include "runtime/memory/transfer.h"
#include "runtime/process.h"

namespace warplab::runtime {
namespace {

class DebuggedLaunch final : public LaunchWatcher {
 public:
  DebuggedLaunch(debug::Debugger& debugger, const lower::Program& program, debug::LaunchRun launch,
                 bool hurries)
      : debugger_(debugger),
        program_(program),
        launch_(std::move(launch)),
        may_scout_(hurries),
        recorder_(debugger, launch_, hurries) {}

  std::optional<HeadStart> head_start(unsigned workers,
                                      const memory::AddressSpace& /*memory*/) override {
    debugger_.catch_up();
    if (!may_scout_ || !debugger_.allows_scouting()) return std::nullopt;
    if (depends_on_block_order(program_)) workers = 1;
    const auto scout = std::make_shared<debug::Scout>(debugger_, launch_, workers);
    return HeadStart{scout->instrumentation(), workers, [] { return ~u64{0}; },
                     [=](unsigned worker, exec::Launch& run) { scout->work(worker, run); },
                     [=] { return scout->settle(); }};
  }
  exec::Observer* observer(unsigned /*worker*/) override { return &recorder_; }
  void joined(const Watchers& all) override {
    recorder_.next_finding = [checker = all.back().get()] { return checker->next_finding(); };
  }
  void faulted(const exec::Fault& fault) override { recorder_.on_fault(fault); }
  void ended(const std::optional<exec::Fault>& /*fault*/) override { debugger_.catch_up(); }

 private:
  debug::Debugger& debugger_;
  const lower::Program& program_;
  const debug::LaunchRun launch_;
  const bool may_scout_;
  debug::Recorder recorder_;
};

class DebugTool final : public Tool, debug::Host {
 public:
  explicit DebugTool(Process& process) : process_(process) {
    link_.on_return = [this] { debugger_.converse(); };
  }

  void add_needs(Needs& needs) const override {
    needs.modules_at_once = process_.settings.debugs_own_code || !link_.can_wait();
  }

  void edit_code(std::vector<std::string>* units) override {
    for (std::string& ptx : *units) ptx = debugger_.symbols.mark(std::move(ptx));
    debugger_.announce_code();
  }

  void allocated(const memory::Allocation& allocation) override {
    if (allocation.kind == memory::AllocationKind::Device && allocation.variable.empty())
      debugger_.history.add_allocation(allocation.address, allocation.size);
  }
  void freed(const memory::Allocation& allocation) override {
    debugger_.history.remove_allocation(allocation.address);
  }

  void submitted(const Operation& operation) override {
    const CallKind* call = process_.threads.current().call;
    if (call != nullptr && is_one_of<Copy, Fill, LibraryWork>(operation.work))
      calls_[operation.id] = {call->name, process_.call_stack()};
  }
  void started(const Operation& operation, bool skipped) override {
    const std::optional<Range> written = destination_of(operation.work);
    if (!skipped && written && written->size != 0)
      host_writes(operation, written->address, written->size);
  }
  void library_uses(const Operation& call, const memory::Operand& operand) override {
    if (const auto hull = operand.hull(); hull && operand.writes())
      host_writes(call, hull->first, hull->size);
  }
  void finished(const Operation& operation) override { calls_.erase(operation.id); }

  bool spares_checks(const KernelLaunch& launch) override {
    debugger_.listen();
    return debugger_.hurries_through(launch.config) || !debugger_.seeks_findings();
  }
  lower::Instrumentation instrumentation(const Operation& /*launch*/) override {
    return debug::Recorder::instrumentation(debugger_.order);
  }
  std::unique_ptr<LaunchWatcher> watch(const Operation& operation, const exec::Kernel& kernel,
                                       exec::LaunchConfig& config) override {
    const KernelFacts& facts = *std::get<KernelLaunch>(operation.work).kernel;
    // Variables take more of the stack here than on a GPU.
    config.stack_bytes = 0;
    auto& map = maps_[{facts.image.get(), facts.info.address, operation.watched, debugger_.order}];
    if (!map) map = std::make_shared<debug::KernelMap>(kernel, facts.image, debugger_.symbols);
    return std::make_unique<DebuggedLaunch>(
        debugger_, kernel.program(),
        debug::LaunchRun{facts.name, map, config,
                         &process_.memory.page_table(operation.device->number)},
        debugger_.hurries_through(config));
  }

  // A kernel's own have had their stop, while its threads were there to look at.
  void found(const report::Finding& finding) override {
    if (finding.is_error() && !finding.suppressed && !has_ended_)
      debugger_.raise(nullptr, debugger_.alarm_of(finding));
  }
  void program_ending(bool /*early*/) override { has_ended_ = true; }

 private:
  void host_writes(const Operation& operation, u64 address, u64 size) {
    const auto& [name, stack] = calls_[operation.id];
    const std::vector<SourceLine> lines = process_.user_lines(stack);
    debugger_.catch_up();
    debugger_.history.add_host_store(process_.memory.page_table(operation.device->number), address,
                                     size,
                                     {.name = name.empty() ? "cudaGraphLaunch" : name,
                                      .where = lines.empty() ? SourceLine{} : lines[0]});
  }

  void lock() override { process_.threads.lock(); }
  void unlock() override { process_.threads.unlock(); }
  void send(const std::string& line) override { link_.send(line); }
  std::optional<std::string> receive(bool waits) override { return link_.receive(waits); }
  bool can_wait() const override { return link_.can_wait(); }
  void flush_output() override {
    process_.release_output();
    std::fflush(stdout);
  }
  std::vector<std::string> text_of(const std::string& file) override {
    return process_.platform.host->text_of(file);
  }

  Process& process_;
  DebuggerLink& link_ = *process_.platform.debugger;
  debug::Debugger debugger_{*this};
  std::map<u64, std::pair<std::string, HostStack>> calls_;
  // The checker lays shared memory out in its own way.
  std::map<std::tuple<const lower::Image*, u64, bool, std::string>,
           std::shared_ptr<const debug::KernelMap>>
      maps_;
  bool has_ended_ = false;
};

}  // namespace

void attach_debug_tool(Process& process) {
  // Its output is a pipe, but someone is reading as it runs.
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  process.tools.attach(std::make_unique<DebugTool>(process));
}

}  // namespace warplab::runtime
