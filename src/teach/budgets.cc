#include "teach/budgets.h"

#include <algorithm>
#include <cmath>

#include "support/language.h"
#include "teach/budget_advice.h"
#include "teach/plain_text.h"
#include "teach/reasons.h"

namespace warplab::teach {
namespace {

using report::Counters;
using report::LaunchOccupancy;

enum class Basis : u8 { Counted, Modelled, CountedWithNvcc };

// A name that starts with "min_" sets a floor.
struct BudgetKind {
  std::string_view name;
  Text label;
  Basis basis;
  gauges::Gauge gauge;
  advice::Advice advice;
};

// A call such as pow(x, 2) counts as one instruction: it is dear, but repeats no work.
double work_in(const Counters& counters) {
  return counters[report::Counter::Instructions] - counters[report::Counter::LibraryInstructions];
}

const std::vector<BudgetKind>& budget_kinds() {
  using namespace advice;
  using namespace gauges;
  using enum report::Counter;
  using enum Basis;
  static const std::vector<BudgetKind> kKinds{
      {"sectors_per_request",
       {"sectors per request on the worst line", "最差一行每次请求的扇区数"},
       Counted,
       sectors_per_request,
       kCoalesce},
      {"min_efficiency",
       {"share of the moved bytes that threads use", "搬运的字节中被线程用到的比例"},
       Counted,
       efficiency,
       kCoalesce},
      {"load_requests",
       {"global load requests", "全局内存读取请求数"},
       Counted,
       total({LoadRequests}),
       kFewerRequests},
      {"store_requests",
       {"global store requests", "全局内存写入请求数"},
       Counted,
       total({StoreRequests}),
       kFewerRequests},
      {"load_sectors",
       {"sectors loaded", "读取的扇区数"},
       Counted,
       total({LoadSectors}),
       kFewerSectors},
      {"store_sectors",
       {"sectors stored", "写入的扇区数"},
       Counted,
       total({StoreSectors}),
       kFewerSectors},
      {"atomic_requests",
       {"global atomic requests", "全局内存原子操作请求数"},
       Counted,
       total({AtomRequests, RedRequests}),
       kFewerAtomics},
      {"atomic_sectors",
       {"sectors of global atomics", "全局内存原子操作的扇区数"},
       Counted,
       total({AtomSectors, RedSectors}),
       kFewerAtomics},
      {"local_sectors",
       {"sectors of local memory", "局部内存的扇区数"},
       Counted,
       total(&Counters::local_sectors),
       kStayInRegisters},
      {"bank_conflicts",
       {"bank conflicts", "存储体冲突次数"},
       Counted,
       total(&Counters::bank_conflicts),
       kSpreadBanks},
      {"shared_wavefronts",
       {"shared-memory wavefronts", "共享内存波前数"},
       Counted,
       total({SharedWavefronts}),
       kLessShared},
      {"barriers",
       {"arrivals of a warp at a barrier", "线程束到达屏障的次数"},
       Counted,
       total({BarrierArrivals}),
       kFewerBarriers},
      {"float_operations",
       {"single-precision operations", "单精度运算次数"},
       Counted,
       total(&Counters::float_operations),
       kLessArithmetic},
      {"double_operations",
       {"double-precision operations", "双精度运算次数"},
       Counted,
       total(&Counters::double_operations),
       kStayInFloat},
      {"min_tensor_operations",
       {"Tensor Core operations", "Tensor Core 运算次数"},
       Counted,
       tensor_operations,
       kUseTensorCores},
      {"shared_bytes",
       {"bytes of shared memory in a block", "每个线程块的共享内存字节数"},
       Counted,
       shared_bytes,
       kSmallerBlocks},
      {"launches", {"kernel launches", "核函数启动次数"}, Counted, launch_count, kFewerLaunches},
      {"registers",
       {"registers per thread", "每个线程的寄存器数"},
       CountedWithNvcc,
       largest(&LaunchOccupancy::registers),
       kSmallerBlocks},
      {"min_occupancy", {"occupancy", "占用率"}, CountedWithNvcc, least_occupancy, kSmallerBlocks},
      {"instructions",
       {"warp instructions", "线程束指令数"},
       Modelled,
       total({Instructions}),
       kFewerInstructions},
      {"work", {"warp instructions in all", "线程束指令总数"}, Modelled, total(work_in), kLessWork},
      {"min_parallelism",
       {"threads at work at a time", "同时工作的线程数"},
       Modelled,
       parallelism,
       kShareWork},
      {"divergent_branches",
       {"divergent branches", "发散的分支数"},
       Modelled,
       total({DivergentBranches}),
       kBusyLanes},
      {"min_working_lanes",
       {"working lanes per instruction", "每条指令的有效通道数"},
       Modelled,
       working_lanes,
       kBusyLanes},
      {"transfers",
       {"transfers between host and device", "主机与设备之间的传输次数"},
       Modelled,
       of_transfers(&report::ActivityTotal::count),
       kStayOnDevice},
      {"transfer_bytes",
       {"bytes between host and device", "主机与设备之间传输的字节数"},
       Modelled,
       of_transfers(&report::ActivityTotal::bytes),
       kStayOnDevice},
      {"slow_transfer_bytes",
       {"bytes moved from pageable memory or by page faults", "经可分页内存或缺页传输的字节数"},
       Modelled,
       slow_path_bytes,
       kPinMemory},
      {"kernel_time_us",
       {"microseconds in kernels", "核函数耗时（微秒）"},
       Modelled,
       kernel_microseconds,
       kFillCard},
      {"time_us",
       {"microseconds on the card", "显卡上的耗时（微秒）"},
       Modelled,
       card_microseconds,
       kFillCard},
      {"min_overlap",
       {"share of the device's work that overlaps", "设备工作中相互重叠的比例"},
       Modelled,
       overlap,
       kOverlap},
  };
  return kKinds;
}

const BudgetKind* budget_kind(std::string_view name) {
  const auto found = std::ranges::find(budget_kinds(), name, &BudgetKind::name);
  return found == budget_kinds().end() ? nullptr : &*found;
}

}  // namespace

Strings budget_names() {
  Strings names;
  for (const BudgetKind& kind : budget_kinds()) names.emplace_back(kind.name);
  return names;
}

Effort effort_of(const gauges::Usage& usage) {
  return {work_in(usage.total), gauges::parallelism(usage).value};
}

void add_budgets_near(const Effort& solution, const Leeway& leeway, std::vector<Budget>& budgets) {
  if (leeway.parallelism != 0)
    budgets.push_back({"min_parallelism", std::floor(solution.parallelism / leeway.parallelism)});
  if (leeway.work != 0) budgets.push_back({"work", std::ceil(solution.work * leeway.work)});
}

std::vector<Measurement> measure(const std::vector<Budget>& budgets, const gauges::Usage& usage) {
  const bool registers_counted =
      std::ranges::all_of(usage.launches, &LaunchOccupancy::registers_counted);
  std::vector<Measurement> measurements;
  for (const Budget& budget : budgets) {
    const BudgetKind& kind = *budget_kind(budget.name);
    const gauges::Reading reading = kind.gauge(usage);
    measurements.push_back({.budget = budget.name,
                            // The figure that is shown is the one that is judged.
                            .value = std::round(reading.value * 100) / 100,
                            .limit = budget.limit,
                            .at_least = budget.name.starts_with("min_"),
                            .counted = kind.basis == Basis::Counted ||
                                       (kind.basis == Basis::CountedWithNvcc && registers_counted),
                            .line = reading.line});
  }
  return measurements;
}

std::string describe(const Measurement& measurement) {
  const BudgetKind* kind = budget_kind(measurement.budget);
  return tr("{}: {} ({} {}; {})", "{}：{}（{} {}；{}）",
            kind != nullptr ? kind->label.localised() : measurement.budget,
            amount_text(measurement.value),
            measurement.at_least ? tr("at least", "至少") : tr("at most", "至多"),
            amount_text(measurement.limit),
            measurement.counted ? tr("counted", "计数") : tr("modelled", "建模"));
}

Problem overrun(const Measurement& measurement) {
  const auto [english, chinese] = budget_kind(measurement.budget)->advice;
  return {.reason = reason::kOverBudget + measurement.budget,
          .message = describe(measurement),
          .line = measurement.line,
          .advice = Text{english, chinese}.localised()};
}

}  // namespace warplab::teach
