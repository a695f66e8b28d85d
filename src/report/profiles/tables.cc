#include "report/profiles/tables.h"

#include <algorithm>

#include "report/profiles/verdict.h"
#include "report/render/quantities.h"
#include "support/language.h"
#include "support/text.h"

namespace warplab::report {
namespace {

using enum Counter;

std::string against_ideal(double actual, double ideal) {
  if (actual == 0) return "";
  if (actual < 1.005 * ideal || ideal == 0) return count_text(actual);
  return fmt::format("{} ({}×)", count_text(actual), number_text(actual / ideal));
}

class Figures {
 public:
  explicit Figures(const LaunchProfile& launch)
      : launch_(launch), counters_(launch.counters), scaled_(launch.sampled_blocks != 0) {}

  Table table() {
    rows_.push_back({tr("Figure", "指标"), tr("Kind", "类别"), tr("Value", "数值")});
    global_memory();
    shared_memory();
    arithmetic();
    occupancy();
    caches();
    return std::move(rows_);
  }

 private:
  std::string text(Counter counter) const { return count_text(counters_[counter]); }

  void add(std::string name, bool counted, std::string value) {
    const std::string kind = !counted  ? tr("modelled", "建模")
                             : scaled_ ? tr("scaled", "按比例放大")
                                       : tr("counted", "计数");
    rows_.push_back({std::move(name), kind, std::move(value)});
  }

  void add_requests(std::string name, double requests, double sectors) {
    if (requests == 0) return;
    add(std::move(name), true,
        tr("{} requests, {} sectors ({} a request)", "{} 次请求，{} 个扇区（每次 {} 个）",
           count_text(requests), count_text(sectors), number_text(sectors / requests)));
  }

  void global_memory() {
    add_requests(tr("Global loads", "全局加载"), counters_[LoadRequests], counters_[LoadSectors]);
    add_requests(tr("Global stores", "全局存储"), counters_[StoreRequests],
                 counters_[StoreSectors]);
    const double atomic_sectors =
        counters_[GlobalSectors] - counters_[LoadSectors] - counters_[StoreSectors];
    add_requests(tr("Global atomics", "全局原子操作"),
                 counters_[AtomRequests] + counters_[RedRequests], atomic_sectors);
    const double updates = counters_[AtomSectors] + counters_[RedSectors];
    if (updates > 1.001 * atomic_sectors && updates != 0) {
      rows_.back().back() +=
          tr("; {} sector updates, as lanes with one address take turns",
             "；地址相同的线程要排队，因此共 {} 次扇区更新", count_text(updates));
    }
    if (counters_[GlobalSectors] != 0) {
      add(tr("Coalescing", "合并访问"), true,
          tr("{} sectors, ideal {}", "{} 个扇区，理想值 {}", text(GlobalSectors),
             text(IdealGlobalSectors)));
    }
    if (counters_.local_sectors() != 0) {
      add(tr("Local memory", "局部内存"), true,
          tr("{} sectors loaded, {} stored", "加载 {} 个扇区，存储 {} 个",
             count_text(counters_[LocalLoadSectors] - counters_[SpillLoadSectors]),
             count_text(counters_[LocalStoreSectors] - counters_[SpillStoreSectors])));
    }
    if (launch_.occupancy.spilled_bytes != 0) {
      add(tr("Register spills", "寄存器溢出"), false,
          tr("{} a thread; {} sectors loaded, {} stored", "每个线程 {}；加载 {} 个扇区，存储 {} 个",
             bytes_text(launch_.occupancy.spilled_bytes), text(SpillLoadSectors),
             text(SpillStoreSectors)));
    }
  }

  void shared_memory() {
    if (counters_[SharedWavefronts] == 0) return;
    add(tr("Shared memory", "共享内存"), true,
        tr("{} wavefronts, ideal {}; {} bank conflicts", "{} 个波前，理想值 {}；{} 次存储体冲突",
           text(SharedWavefronts), text(IdealSharedWavefronts),
           count_text(counters_.bank_conflicts())));
  }

  void arithmetic() {
    std::string value;
    for (const auto& [name, count] : {std::pair{"FP32", counters_.float_operations()},
                                      {"FP64", counters_.double_operations()},
                                      {"FP16", counters_[HalfOperations]},
                                      {"tensor", counters_[TensorOperations]}}) {
      if (count != 0)
        value += fmt::format("{}{} {}", value.empty() ? "" : ", ", count_text(count), name);
    }
    if (!value.empty()) add(tr("Floating point", "浮点运算"), true, value);
    add(tr("Instructions", "指令"), false,
        tr("{}, with {} of 32 lanes working; {} divergent branches",
           "{} 条，32 个线程中平均 {} 个在工作；{} 次分支发散", text(Instructions),
           number_text(counters_.working_lanes()), text(DivergentBranches)));
  }

  void occupancy() {
    const LaunchOccupancy& held = launch_.occupancy;
    scaled_ = false;
    add(tr("Occupancy", "占用率"), held.registers_counted,
        tr("{} at most (limit: {}); {} registers, {} shared; {} waves",
           "最高 {}（受限于{}）；{} 个寄存器，共享内存 {}；{} 轮", percent_text(held.fraction),
           describe_limiters(held), held.registers,
           bytes_text(held.static_shared_bytes + held.dynamic_shared_bytes),
           number_text(held.waves)));
  }

  void caches() {
    if (counters_[L1Sectors] == 0) return;
    add(tr("Caches", "缓存"), false,
        tr("{} hits in L1; L2 reads {}, writes {}", "L1 命中率 {}；L2 读 {}，写 {}",
           percent_text(ratio(counters_[L1Hits], counters_[L1Sectors])),
           bytes_text(32 * counters_[L2ReadSectors]), bytes_text(32 * counters_[L2WriteSectors])));
    add(tr("DRAM", "显存"), false,
        tr("reads {}, writes {}; {}", "读 {}，写 {}；{}", bytes_text(counters_[DramReadBytes]),
           bytes_text(counters_[DramWriteBytes]),
           rate_text(counters_.dram_bytes(), launch_.estimate.time_ns, "B")));
  }

  const LaunchProfile& launch_;
  const Counters& counters_;
  bool scaled_;
  Table rows_;
};

}  // namespace

std::string launch_caption(const KernelSummary& kernel) {
  const LaunchProfile& launch = kernel.longest;
  std::string text =
      tr("grid {}, block {}: {} (modelled)", "网格 {}，线程块 {}：{}（建模）",
         extent_text(launch.grid), extent_text(launch.block), time_text(launch.estimate.time_ns));
  if (kernel.launches > 1) {
    text += tr("; the longest of {} launches, {} in all", "；{} 次启动中最长的一次，合计 {}",
               count_text(static_cast<double>(kernel.launches)), time_text(kernel.time_ns));
  }
  if (launch.sampled_blocks != 0) {
    text += tr("; scaled from {} of {} blocks", "；由 {1} 个线程块中的 {0} 个按比例放大",
               launch.sampled_blocks, launch.grid.volume());
  }
  if (launch.faulted) text += tr("; cut short by a fault", "；因出错而提前结束");
  return text;
}

Table figures_table(const LaunchProfile& launch) { return Figures(launch).table(); }

std::vector<Resource> ranked_resources(const Estimate& estimate) {
  std::vector<Resource> ranked;
  for (u8 index = 0; index < kResources; ++index) {
    if (estimate.bounds_ns[index] >= 0.01 * estimate.time_ns) ranked.push_back(Resource{index});
  }
  std::ranges::sort(ranked, [&](Resource a, Resource b) {
    return std::pair(estimate.bound_ns(a), b) > std::pair(estimate.bound_ns(b), a);
  });
  return ranked;
}

std::string sectors_cell(const Counters& counters) {
  return against_ideal(counters[GlobalSectors], counters[IdealGlobalSectors]);
}

std::string wavefronts_cell(const Counters& counters) {
  return against_ideal(counters[SharedWavefronts], counters[IdealSharedWavefronts]);
}

std::string limit_cell(const LaunchProfile& launch) {
  return launch.faulted ? tr("(ended by a fault)", "（因出错而终止）")
                        : describe(launch.estimate.cause);
}

std::vector<std::string> launch_remarks(const LaunchProfile& launch) {
  std::vector<std::string> remarks;
  if (launch.faulted) return remarks;
  const LaunchOccupancy& held = launch.occupancy;
  if (const auto& next = held.next_block) {
    remarks.push_back(
        tr("With {} registers, {} fewer, an SM would hold {} blocks instead of {}. Under "
           "__launch_bounds__({}, {}), expect {} if nothing spills and {} if the difference does.",
           "如果只用 {} 个寄存器（少 {} 个），每个 SM 能容纳 {} 个线程块，而不是 {} 个。加上 "
           "__launch_bounds__({}, {}) 之后，不溢出则预计耗时 {}，差额全部溢出则为 {}。",
           next->registers, held.registers - next->registers, next->blocks_per_sm,
           held.blocks_per_sm, launch.block.volume(), next->blocks_per_sm, time_text(next->time_ns),
           time_text(next->spilling_time_ns)));
  }
  for (const Doubt doubt : launch.estimate.doubts) remarks.push_back(describe(doubt));
  return remarks;
}

Row line_heading() {
  return {tr("Share", "占比"), tr("Sectors", "扇区"), tr("Wavefronts", "波前"),
          tr("Instructions", "指令"), tr("Lanes", "工作线程")};
}

Row line_cells(const LineProfile& line) {
  const Counters& counters = line.counters;
  return {line.share == 0 ? "" : percent_text(line.share), sectors_cell(counters),
          wavefronts_cell(counters), count_text(counters[Instructions]),
          number_text(counters.working_lanes())};
}

Table kernels_table(const ProfileSummary& summary) {
  Table rows{{tr("Kernel", "核函数"), tr("Block", "线程块"), tr("Launches", "启动次数"),
              tr("Time each", "单次耗时"), tr("Speed vs first", "相对首行的速度"),
              tr("Sectors", "扇区"), tr("Wavefronts", "波前"), tr("Lanes", "工作线程"),
              tr("Limited by", "瓶颈")}};
  for (const KernelSummary& kernel : summary.kernels()) {
    const KernelSummary& first = summary.kernels().front();
    const bool comparable = !first.longest.faulted && !kernel.longest.faulted;
    rows.push_back(
        {kernel.longest.kernel, extent_text(kernel.longest.block),
         count_text(static_cast<double>(kernel.launches)), time_text(kernel.mean_time_ns()),
         comparable ? number_text(ratio(first.mean_time_ns(), kernel.mean_time_ns())) + "×" : "",
         sectors_cell(kernel.counters), wavefronts_cell(kernel.counters),
         number_text(kernel.counters.working_lanes()), limit_cell(kernel.longest)});
  }
  return rows;
}

std::string describe(ActivityKind kind) {
  return std::array{tr("kernels", "核函数"),
                    tr("copies to the GPU", "复制到 GPU"),
                    tr("copies to the host", "复制到主机"),
                    tr("copies on the GPU", "GPU 内复制"),
                    tr("fills", "填充"),
                    tr("managed-memory migration", "托管内存迁移"),
                    tr("library calls", "库调用")}[static_cast<u8>(kind)];
}

Table activities_table(const ProfileSummary& summary) {
  Table rows{{tr("Activity", "活动"), tr("Count", "次数"), tr("Bytes", "字节"), tr("Time", "耗时"),
              tr("Share", "占比")}};
  const double all = summary.times().summed_ns;
  for (u8 index = 0; index < kActivityKinds; ++index) {
    const ActivityTotal& total = summary.total(ActivityKind{index});
    if (total.count == 0) continue;
    rows.push_back({describe(ActivityKind{index}), count_text(static_cast<double>(total.count)),
                    total.bytes == 0 ? "" : bytes_text(total.bytes), time_text(total.time_ns),
                    percent_text(ratio(total.time_ns, all))});
  }
  return rows;
}

Table library_table(const ProfileSummary& summary) {
  constexpr std::size_t kMostCalls = 12;
  Table rows{{tr("Call", "调用"), tr("Count", "次数"), tr("Each", "每次"), tr("Arithmetic", "算力"),
              tr("Memory", "访存")}};
  std::vector<std::pair<std::string, ActivityTotal>> calls(summary.library_calls().begin(),
                                                           summary.library_calls().end());
  std::ranges::sort(calls, std::greater{}, [](auto& call) { return call.second.time_ns; });
  calls.resize(std::min(calls.size(), kMostCalls));
  for (const auto& [name, total] : calls) {
    const auto count = static_cast<double>(total.count);
    rows.push_back({name, count_text(count), time_text(total.time_ns / count),
                    total.operations == 0 ? "" : rate_text(total.operations, total.time_ns, "FLOP"),
                    rate_text(total.bytes, total.time_ns, "B")});
  }
  return rows;
}

std::string ProfileView::code_at(const SourceLine& where) const {
  constexpr std::size_t kLongestSource = 64;
  const auto lines = source(where.file);
  if (where.line == 0 || where.line > lines.size()) return "";
  return shortened(std::string(without_leading(lines[where.line - 1], " \t")), kLongestSource);
}

Table python_table(const ProfileView& view) {
  constexpr std::size_t kMostLines = 20;
  std::vector<std::pair<SourceLine, ActivityTotal>> lines(view.summary.python_lines().begin(),
                                                          view.summary.python_lines().end());
  std::ranges::sort(lines, std::greater{}, [](auto& line) { return line.second.time_ns; });
  lines.resize(std::min(lines.size(), kMostLines));
  std::ranges::sort(lines, {}, [](auto& line) { return line.first; });
  Table rows{{tr("Line", "行"), tr("Launches", "启动次数"), tr("Time", "耗时"),
              tr("Moved", "搬运量"), ""}};
  for (const auto& [where, total] : lines) {
    rows.push_back({place_text(where), count_text(static_cast<double>(total.count)),
                    time_text(total.time_ns), bytes_text(total.bytes), view.code_at(where)});
  }
  return rows;
}

std::string shortened(std::string text, std::size_t bytes) {
  if (text.size() <= bytes) return text;
  while (bytes > 0 && (text[bytes] & 0xc0) == 0x80) --bytes;
  return text.substr(0, bytes) + "…";
}

std::vector<std::string> profile_notes(const ProfileView& view) {
  const ProfileSummary& summary = view.summary;
  std::vector<std::string> notes{
      tr("Counted figures follow the hardware's own rules. All times are modelled for the {}, with "
         "cold caches and no time for the host's own work. Each bar is the least time that one "
         "resource allows. (N×) is actual over ideal.",
         "“计数”的数值遵循硬件自身的规则。所有时间都是按 {} "
         "建模的，假定缓存为空，且不计主机自身的工作。"
         "每根条形是某一种资源所允许的最短时间。(N×) 是实际值与理想值之比。",
         summary.gpu()),
      tr("CUDA events and clock64() read the modelled clock; host timers still measure the "
         "simulator.",
         "CUDA 事件和 clock64() 读到的是建模时钟；主机计时器测到的仍是模拟器。")};
  if (summary.has_samples()) {
    notes.push_back(
        tr("With --sample only some blocks ran: figures are scaled to the whole grid, "
           "and the program's output is incomplete.",
           "使用 --sample 时只运行了部分线程块：数值已按比例放大到整个网格，程序的输出不完整。"));
  }
  if (!view.kernel_filter.empty()) {
    notes.push_back(tr("Kernels without '{}' in their name ran unobserved, and take no time here.",
                       "名字不含“{}”的核函数照常运行，但未被分析，在这里不占时间。",
                       view.kernel_filter));
  }
  const auto any_launch = [&](auto predicate) {
    return std::ranges::any_of(summary.kernels(), predicate, &KernelSummary::longest);
  };
  if (any_launch([](const LaunchProfile& launch) { return !launch.occupancy.registers_counted; })) {
    notes.push_back(
        tr("Register counts are estimates: the real ones need nvcc, compiling for this "
           "card.",
           "寄存器数是估计值：真实值需要用 nvcc 针对这张卡编译。"));
  }
  if (any_launch([](const LaunchProfile& launch) {
        return !launch.lines.empty() && launch.lines.back().where.line == 0;
      })) {
    notes.push_back(tr("To see source lines, build the program with -lineinfo.",
                       "要看到源代码行，请用 -lineinfo 编译程序。"));
  }
  if (summary.kernels().size() > 1 || !view.baselines.empty()) {
    notes.push_back(tr("The model cannot rank times that lie within 15% of each other.",
                       "相差不到 15% 的耗时，模型分不出先后。"));
  }
  for (const Baseline& baseline : view.baselines) {
    if (baseline.summary.gpu() == summary.gpu()) continue;
    notes.push_back(tr("The earlier report {} is for the {}.", "较早的报告 {} 针对的是 {}。",
                       baseline.file, baseline.summary.gpu()));
  }
  return notes;
}

}  // namespace warplab::report
