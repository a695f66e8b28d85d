#include "report/verdict.h"

#include "report/quantities.h"
#include "support/language.h"

namespace warplab::report {
namespace {

using enum Counter;

std::string memory_evidence(const LaunchProfile& launch, const Counters& line) {
  const Counters& all = launch.counters;
  const double time = launch.estimate.time_ns;
  switch (launch.estimate.cause) {
    case Cause::Streaming:
      return tr("it moves {} at {}", "它搬运 {}，速率 {}", bytes_text(all.dram_bytes()),
                rate_text(all.dram_bytes(), time, "B"));
    case Cause::Rereading:
      return tr("it reads {} from L2, and {} from DRAM", "它从 L2 读取 {}，从显存读取 {}",
                bytes_text(32 * all[L2ReadSectors]), bytes_text(all[DramReadBytes]));
    case Cause::ScatteredLoads:
    case Cause::ScatteredStores:
      return tr("it touches {} times as many sectors as it needs", "访问的扇区数是所需的 {} 倍",
                number_text(line.sector_excess()));
    case Cause::ContendedStores:
      return tr("many warps write the same few addresses, and queue in L2",
                "许多线程束写入同样的几个地址，在 L2 中排队");
    case Cause::RepeatedStores:
      return tr("each round of the loop writes the same addresses in global memory again",
                "循环的每一轮都重新写入全局内存中相同的地址");
    case Cause::CachedLoads:
      return tr("{} requests go through L1, where {} of the sectors hit",
                "{} 次请求经过 L1，扇区命中率 {}", count_text(all.global_requests()),
                percent_text(ratio(all[L1Hits], all[L1Sectors])));
    case Cause::BankConflicts:
      return tr("{} of its {} wavefronts are replays", "{1} 个波前中有 {0} 是冲突造成的重放",
                percent_text(ratio(line.bank_conflicts(), line[SharedWavefronts])),
                count_text(line[SharedWavefronts]));
    case Cause::SharedTraffic:
      return tr("it needs {} wavefronts, with few or no conflicts",
                "需要 {} 个波前，冲突很少或没有", count_text(all[SharedWavefronts]));
    case Cause::LocalMemory:
      return tr("per-thread arrays move {} sectors", "线程私有数组搬运了 {} 个扇区",
                count_text(all.local_sectors()));
    case Cause::ConstantMemory:
      return tr("the lanes of a warp read different addresses, one at a time",
                "同一线程束的各线程读取不同地址，只能逐个进行");
    case Cause::HostMemory:
      return tr("it uses pinned host memory directly", "它直接访问主机的锁页内存");
    case Cause::GlobalAtomics:
      return tr("{} sector updates queue in L2", "{} 次扇区更新在 L2 中排队",
                count_text(all[RedSectors] + all[AtomSectors]));
    default:
      return tr("they take {} wavefronts", "共需 {} 个波前", count_text(all[SharedAtomWavefronts]));
  }
}

std::string evidence(const LaunchProfile& launch) {
  const Counters& all = launch.counters;
  const LineProfile* blamed =
      launch.estimate.where ? launch.line_at(*launch.estimate.where) : nullptr;
  const Counters& line = blamed != nullptr ? blamed->counters : all;
  const auto blocks = static_cast<double>(launch.grid.volume());
  switch (launch.estimate.cause) {
    case Cause::Divergence:
      if (all[DivergentBranches] == 0) {
        return tr(
            "only {} of a warp's 32 lanes work there on average; the rest are switched off without "
            "a branch",
            "线程束的 32 个线程中平均只有 {} 个在此工作，其余的不经分支就被屏蔽了",
            number_text(line.working_lanes()));
      }
      return tr("only {} of a warp's 32 lanes work there on average",
                "线程束的 32 个线程中平均只有 {} 个在此工作", number_text(line.working_lanes()));
    case Cause::IntegerDivision:
      return tr("each / or % by a variable takes about 20 instructions",
                "每次对变量做 / 或 % 约需 20 条指令");
    case Cause::Instructions:
      return tr("its warps issue {} instructions", "各线程束共发射 {} 条指令",
                count_text(all[Instructions]));
    case Cause::Fp32:
    case Cause::Fp64:
    case Cause::Fp16:
    case Cause::TensorCores:
      return tr("it reaches {}", "达到 {}",
                rate_text(all.operations(), launch.estimate.time_ns, "FLOP"));
    case Cause::SpecialFunctions:
      return tr("roots, exponentials, divisions and conversions share a narrow unit",
                "开方、指数、除法和类型转换共用一个吞吐很低的单元");
    case Cause::SmallGrid:
      return tr("its threads, {} in all, fill {} of the card", "总共 {} 个线程，只占整张卡的 {}",
                count_text(blocks * static_cast<double>(launch.block.volume())),
                percent_text(launch.occupancy.waves * launch.occupancy.fraction));
    case Cause::LowOccupancy:
      return tr("only {} warps fit on an SM (limit: {}), too few to hide their waits",
                "每个 SM 只能容纳 {} 个线程束（受限于{}），不足以掩盖等待",
                launch.occupancy.warps_per_sm, describe_limiters(launch.occupancy));
    case Cause::UnevenBlocks:
      return tr("a few blocks run long after the rest have ended",
                "其余线程块早已结束，少数几个仍在运行");
    case Cause::WaitingForBlocks:
      return tr("its {} blocks pass a lock or a flag along, one at a time",
                "{} 个线程块只能逐个传递锁或标志", count_text(blocks));
    case Cause::Barriers:
      return tr("its warps do little between one barrier and the next", "两次屏障之间的工作太少");
    case Cause::WaitingForLoads:
      return tr("each warp has too few loads under way at once", "每个线程束同时在途的加载太少");
    case Cause::DependentInstructions:
      return tr("each instruction waits for the one before", "每条指令都在等待前一条的结果");
    case Cause::TinyKernel:
      return tr("its work is over sooner than a launch", "它的工作比一次启动的开销还短");
    case Cause::TinyBlocks:
      return tr("its {} blocks end faster than the card can hand them out",
                "{} 个线程块结束得比分发还快", count_text(blocks));
    default:
      return memory_evidence(launch, line);
  }
}

struct Wording {
  std::string name;
  std::string advice;
};

Wording wording_of(Cause cause) {
  switch (cause) {
    case Cause::Streaming:
      return {
          tr("memory bandwidth", "显存带宽"),
          tr("Little of that is wasted, so only moving less will help: fuse it with a "
             "neighbouring kernel, or use smaller types.",
             "这些流量几乎没有浪费，只有少搬数据才会更快：与相邻的核函数融合，或改用更小的类型。")};
    case Cause::Rereading:
      return {tr("reading the same data again", "重复读取相同的数据"),
              tr("Load a tile once into shared memory or registers and reuse it, or make the tiles "
                 "larger.",
                 "把一块数据一次读入共享内存或寄存器后反复使用，或加大分块。")};
    case Cause::ScatteredLoads:
      return {
          tr("uncoalesced loads", "未合并的加载"),
          tr("Let neighbouring threads read neighbouring addresses: put threadIdx.x in the last "
             "index, or turn an array of structures into a structure of arrays.",
             "让相邻线程读取相邻地址：把 threadIdx.x "
             "放在最后一维下标，或把结构体数组改为数组结构体。")};
    case Cause::ScatteredStores:
      return {tr("uncoalesced stores", "未合并的存储"),
              tr("Let neighbouring threads write neighbouring addresses; if the data must change "
                 "order, reorder it in a shared-memory tile.",
                 "让相邻线程写入相邻地址；如果数据必须换序，先在共享内存的分块中重排。")};
    case Cause::ContendedStores:
      return {tr("stores to one place", "集中写入同一处"),
              tr("Keep the value in a register and write it once, from one thread of each block.",
                 "把值留在寄存器中，最后由每个线程块的一个线程写入一次。")};
    case Cause::RepeatedStores:
      return {tr("a running result in global memory", "放在全局内存中的中间结果"),
              tr("Keep it in a local variable, and store it once after the loop.",
                 "把它放在局部变量中，循环结束后只写入一次。")};
    case Cause::CachedLoads:
      return {
          tr("the number of global accesses", "全局访存的次数"),
          tr("Use each loaded value more than once: compute several results per thread, tile "
             "through shared memory, or load float4.",
             "让每个读入的值多用几次：每个线程计算多个结果、用共享内存分块，或按 float4 加载。")};
    case Cause::BankConflicts:
      return {
          tr("shared-memory bank conflicts", "共享内存的存储体冲突"),
          tr("Spread a warp's lanes over the 32 banks: pad each row by one element, swizzle the "
             "index, or give neighbouring threads neighbouring words.",
             "让线程束的访问分散到 32 "
             "个存储体：每行填充一个元素、对下标做异或重排，或让相邻线程访问相邻的字。")};
    case Cause::SharedTraffic:
      return {tr("shared-memory bandwidth", "共享内存带宽"),
              tr("Keep values in registers, and compute several results per thread from each one "
                 "that is loaded.",
                 "把数据留在寄存器中，让每个线程用读入的每个值计算多个结果。")};
    case Cause::LocalMemory:
      return {tr("local memory", "局部内存"),
              tr("An array stays in registers only if every index is a constant: unroll its loops, "
                 "shrink it, or move it to shared memory.",
                 "只有下标全是常量时数组才会留在寄存器中：展开循环、缩小数组，或改放共享内存。")};
    case Cause::ConstantMemory:
      return {tr("constant memory", "常量内存"),
              tr("Keep a table that each thread indexes differently in shared or global memory.",
                 "各线程下标不同的查找表应放在共享内存或全局内存中。")};
    case Cause::HostMemory:
      return {tr("the link to the host", "与主机之间的链路"),
              tr("Copy data that is used more than once to device memory first.",
                 "会多次使用的数据应先复制到显存。")};
    case Cause::Divergence:
      return {tr("divergence", "分支发散"),
              tr("Give the lanes of a warp the same path: branch on whole warps, pack the working "
                 "threads together, or group similar work.",
                 "让同一线程束走同一条路径：按整个线程束分支、把工作的线程排在一起，或把相似的任务"
                 "归为一组。")};
    case Cause::IntegerDivision:
      return {tr("integer division", "整数除法"),
              tr("Make the divisor a compile-time constant, use a mask or a shift, or compute the "
                 "index without dividing.",
                 "把除数改成编译期常量、改用掩码或移位，或换一种不用除法的下标算法。")};
    case Cause::Instructions:
      return {tr("the number of instructions", "指令数量"),
              tr("Spend fewer on loops and indices: do more per thread, unroll with compile-time "
                 "sizes, or use wider loads and warp shuffles.",
                 "减少花在循环和下标上的指令：让每个线程多做一些、用编译期常量展开循环，或使用更宽"
                 "的加载和线程束洗牌。")};
    case Cause::Fp32:
      return {tr("FP32 arithmetic", "FP32 运算"),
              tr("That is where a kernel should be. Only fewer operations, or tensor cores, will "
                 "help much.",
                 "这正是理想的状态。只有减少运算量或使用张量核心才会明显更快。")};
    case Cause::Fp64:
      return {
          tr("FP64 arithmetic", "FP64 运算"),
          tr("Use float where it is enough, and look for literals such as 0.5 that lack their f.",
             "精度够用时改用 float，并检查 0.5 这类字面量是否漏写了 f。")};
    case Cause::Fp16:
      return {tr("FP16 arithmetic", "FP16 运算"),
              tr("Work on pairs with half2, or use tensor cores.",
                 "用 half2 成对计算，或使用张量核心。")};
    case Cause::SpecialFunctions:
      return {tr("special functions", "特殊函数"),
              tr("Compute each once and reuse it, move it out of the loop, or multiply by a "
                 "reciprocal.",
                 "算一次后重复使用、移到循环之外，或改为乘以倒数。")};
    case Cause::TensorCores:
      return {
          tr("the tensor cores", "张量核心"),
          tr("That is where a kernel should be. Only fewer operations, or a narrower type, will "
             "help much.",
             "这正是理想的状态。只有减少运算量或使用更窄的类型才会明显更快。")};
    case Cause::GlobalAtomics:
      return {tr("global atomics", "全局内存原子操作"),
              tr("Add up within the warp or in shared memory first, and make one atomic per block.",
                 "先在线程束内或共享内存中汇总，每个线程块只做一次原子操作。")};
    case Cause::SharedAtomics:
      return {
          tr("shared-memory atomics", "共享内存原子操作"),
          tr("Add up in registers or with shuffles first, or keep several copies of the "
             "counters. On floats each one is a retry loop.",
             "先在寄存器中或用洗牌指令汇总，或保留多份计数器。浮点数的这类操作是一个重试循环。")};
    case Cause::SmallGrid:
      return {tr("too small a grid", "网格太小"),
              tr("Split the work over more blocks and threads, several blocks for every SM.",
                 "把工作分给更多的线程块和线程，让每个 SM 都分到几个线程块。")};
    case Cause::LowOccupancy:
      return {tr("low occupancy", "占用率低"),
              tr("Try other block sizes and less of that resource in `warplab occupancy`, or give "
                 "each thread more independent work.",
                 "用 `warplab occupancy` "
                 "试试别的线程块大小并少用该资源，或给每个线程更多互不依赖的工作。")};
    case Cause::UnevenBlocks:
      return {tr("uneven work", "负载不均"),
              tr("Split the long tasks over more threads, or start them first.",
                 "把耗时长的任务分给更多线程，或让它们先开始。")};
    case Cause::WaitingForBlocks:
      return {tr("waiting for other blocks", "等待其他线程块"),
              tr("Use an atomic operation in place of a lock, publish partial results early, or "
                 "finish in a second kernel.",
                 "用原子操作代替锁、尽早发布部分结果，或用第二个核函数收尾。")};
    case Cause::Barriers:
      return {tr("waiting at barriers", "屏障等待"),
              tr("Do more per thread between barriers, and finish within a warp by shuffles.",
                 "让每个线程在屏障之间多做一些，并用洗牌指令完成线程束内的收尾。")};
    case Cause::WaitingForLoads:
      return {tr("memory latency", "访存延迟"),
              tr("Load several elements per thread before using any: unroll, mark pointers "
                 "__restrict__, or load float4.",
                 "让每个线程先发出多次加载再使用结果：展开循环、给指针加 __restrict__，或按 float4 "
                 "加载。")};
    case Cause::DependentInstructions:
      return {tr("instruction latency", "指令延迟"),
              tr("Keep several independent sums per thread, unroll the loop, or run more warps.",
                 "让每个线程维护多个互不依赖的累加值、展开循环，或运行更多线程束。")};
    case Cause::TinyKernel:
      return {
          tr("launch overhead", "启动开销"),
          tr("Profile a larger input to see what else would limit it. If this is the real size, "
             "fuse kernels or use a CUDA graph.",
             "用更大的输入才能看出别的瓶颈。如果实际规模就这么小，可以融合核函数或使用 CUDA 图。")};
    case Cause::TinyBlocks:
      break;
  }
  return {tr("starting blocks", "线程块的启动速度"),
          tr("Use larger blocks, or fewer blocks with a grid-stride loop.",
             "使用更大的线程块，或减少线程块数并改用网格跨步循环。")};
}

}  // namespace

Verdict verdict_on(const LaunchProfile& launch) {
  Wording wording = wording_of(launch.estimate.cause);
  const auto& where = launch.estimate.where;
  const std::string place = where ? tr(" at {}", "（{}）", place_text(*where)) : "";
  return {tr("{} is limited by {}{}: {}.", "{} 受限于{}{}：{}。", launch.kernel, wording.name,
             place, evidence(launch)),
          std::move(wording.advice)};
}

std::string describe(Cause cause) { return wording_of(cause).name; }

std::string describe(Resource resource) {
  return std::array{tr("DRAM", "显存"),
                    std::string("L2"),
                    tr("L1 and shared", "L1 与共享内存"),
                    tr("issue", "指令发射"),
                    tr("arithmetic", "运算"),
                    tr("atomics", "原子操作"),
                    tr("latency", "延迟"),
                    tr("launch", "启动"),
                    tr("host link", "主机链路")}[static_cast<u8>(resource)];
}

std::string describe_limiters(const LaunchOccupancy& occupancy) {
  std::string text;
  for (const std::string& limiter : occupancy.limiters) {
    if (!text.empty()) text += tr(", ", "、");
    text += limiter == "warps"           ? tr("warp slots", "线程束槽位")
            : limiter == "registers"     ? tr("registers", "寄存器")
            : limiter == "shared_memory" ? tr("shared memory", "共享内存")
            : limiter == "blocks"        ? tr("block slots", "线程块槽位")
                                         : tr("barriers", "屏障");
  }
  return text;
}

}  // namespace warplab::report
