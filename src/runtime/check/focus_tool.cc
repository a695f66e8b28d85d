#include "check/thread_trace.h"
#include "debug/session/recorder.h"
#include "debug/session/variable_trace.h"
#include "runtime/check/host_process.h"
#include "support/language.h"

namespace warplab::runtime {
namespace {

// Follows the chosen thread, if this launch has it, and silences all others.
struct FocusWatcher final : LaunchWatcher, exec::Observer {
  unsigned workers() override { return ~0U; }
  exec::Observer* observer(unsigned /*worker*/) override { return this; }
  void ended(const std::optional<exec::Fault>& /*fault*/) override {
    if (trace) show(*trace);
  }

  bool keeps_output_of(const exec::View& at, unsigned printing) override {
    return at.block->index == block && printing == thread;
  }
  void on_exit(const exec::View& at, const exec::ThreadSet& threads) override {
    if (!traces(at, threads)) return;
    if (variables) trace->on_variables(nullptr, variables->pass(at, nullptr), "");
    trace->on_exit();
  }
  void on_probe(exec::Context& at, const exec::Op& probe) override {
    const u64 mark = probe.sources[0].constant.base;
    if (!variables || mark >= debug::kOperationMarks || !traces(at, at.threads())) return;
    const auto changes = variables->pass(at, &symbols->points[mark - debug::kPointMarks]);
    trace->on_variables(probe.instruction, changes, shows_inputs ? variables->inputs() : "");
  }
  void on_access(const exec::View& at, const exec::Access& access) override {
    if (!traces(at, access.threads)) return;
    trace->on_access(at, access);
    if (variables) variables->on_access(access);
  }
  void on_basic_block(const exec::View& at, const lower::BasicBlock& code) override {
    if (traces(at, at.threads())) trace->on_basic_block(at, code);
  }

  bool traces(const exec::View& at, const exec::ThreadSet& threads) const {
    return trace && at.block->index == block && debug::has_thread(threads, thread);
  }

  std::optional<Dim3> block;
  unsigned thread = 0;
  std::optional<check::ThreadTrace> trace;
  std::optional<debug::VariableTrace> variables;
  const debug::Symbols* symbols = nullptr;
  // Lines that are left out would have set them.
  bool shows_inputs = false;
  std::function<void(const check::ThreadTrace&)> show;
};

bool is_inside(Dim3 position, Dim3 extent) {
  return position.x < extent.x && position.y < extent.y && position.z < extent.z;
}

class FocusTool final : public Tool {
 public:
  explicit FocusTool(Process& process) : process_(process), host_(process) {}

  void allocated(const memory::Allocation& allocation) override {
    if (focus_.trace) allocations_.add(allocation, host_.here(), 0);
  }
  void freed(const memory::Allocation& allocation) override {
    allocations_.remove(allocation.address, std::nullopt);
  }

  void edit_code(std::vector<std::string>* units) override {
    // Marks would change the counters.
    if (!focus_.trace || process_.settings.command == report::Command::Profile) return;
    for (std::string& ptx : *units) {
      if (ptx.contains(".debug_info")) ptx = symbols_.mark(std::move(ptx));
    }
  }

  lower::Instrumentation instrumentation(const Operation& /*launch*/) override {
    lower::Instrumentation needs{.memory_accesses = focus_.trace, .basic_blocks = focus_.trace};
    if (!symbols_.points.empty()) needs.rewrites = {debug::make_probes};
    return needs;
  }

  std::unique_ptr<LaunchWatcher> watch(const Operation& launch, const exec::Kernel& kernel,
                                       exec::LaunchConfig& config) override {
    const std::string& name = std::get<KernelLaunch>(launch.work).kernel->name;
    // Variables take more of the stack here than on a GPU.
    if (symbols_.has_variables) config.stack_bytes = 0;
    auto watcher = std::make_unique<FocusWatcher>();
    if (name.contains(focus_.kernel) && (++launches_ == focus_.launch || focus_.launch == 0) &&
        is_inside(chosen_.block, config.grid) && is_inside(chosen_.thread, config.block)) {
      found_ = true;
      watcher->block = chosen_.block;
      watcher->thread = static_cast<unsigned>(config.block.index_of(chosen_.thread));
      if (focus_.trace) start_trace(*watcher, launch, kernel, config);
    }
    watcher->show = [this, name, number = launches_](const check::ThreadTrace& trace) {
      process_.say(report::Severity::Note,
                   tr("the path of {} in kernel {}, launch {}:{}",
                      "{} 在核函数 {}（第 {} 次启动）中的路径：{}", thread_name(), name, number,
                      trace.text(allocations_, host_)));
    };
    return watcher;
  }

  void program_ending(bool /*early*/) override {
    if (!found_) process_.say(report::Severity::Warning, why_not_found());
  }

 private:
  void start_trace(FocusWatcher& watcher, const Operation& launch, const exec::Kernel& kernel,
                   const exec::LaunchConfig& config) {
    const KernelFacts& facts = *std::get<KernelLaunch>(launch.work).kernel;
    const memory::AddressSpace& memory = process_.memory.page_table(launch.device->number);
    watcher.trace.emplace(memory, kernel, config, watcher.thread, focus_, symbols_.has_variables);
    if (!symbols_.has_variables) return;
    const auto map = std::make_shared<debug::KernelMap>(kernel, facts.image, symbols_);
    watcher.variables.emplace(symbols_, debug::LaunchRun{facts.name, map, config, &memory},
                              watcher.thread);
    watcher.symbols = &symbols_;
    watcher.shows_inputs = !focus_.lines.empty();
  }

  std::string thread_name() const {
    return tr("block {}, thread {}", "线程块 {} 的线程 {}", report::position_text(chosen_.block),
              report::position_text(chosen_.thread));
  }

  std::string why_not_found() const {
    if (launches_ == 0 && !focus_.kernel.empty()) {
      return tr("--kernel: no kernel named {} was launched", "--kernel：没有启动过名为 {} 的核函数",
                focus_.kernel);
    }
    if (launches_ < focus_.launch) {
      return tr("--launch {}: the launches end at {}", "--launch {}：一共只启动了 {} 次",
                focus_.launch, launches_);
    }
    return tr("--thread: no such launch has {}", "--thread：所选的启动中都没有{}", thread_name());
  }

  Process& process_;
  const report::Focus& focus_ = process_.settings.focus;
  const report::GridThread chosen_ = *focus_.thread;
  HostProcess host_;
  debug::Symbols symbols_{
      [this](const std::string& file) { return process_.platform.host->text_of(file); }};
  check::Allocations allocations_;
  u64 launches_ = 0;
  bool found_ = false;
};

}  // namespace

void attach_focus_tool(Process& process) {
  process.tools.attach(std::make_unique<FocusTool>(process));
}

}  // namespace warplab::runtime
