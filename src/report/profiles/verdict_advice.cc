// What each cause is called, and what to try against it.
#include <algorithm>

#include "report/profiles/verdict.h"
#include "support/language.h"
#include "support/text.h"

namespace warplab::report {
namespace {

struct CauseFacts {
  std::string_view name;
  std::string_view english;
  std::string_view chinese;
  std::string_view english_advice;
  std::string_view chinese_advice;
};

// In the order of Cause.
constexpr auto kCauseFacts = std::to_array<CauseFacts>({
    {"streaming", "memory bandwidth", "显存带宽",
     "Little of that is wasted, so only moving less will help: fuse it with a neighbouring kernel, "
     "or use smaller types.",
     "这些流量几乎没有浪费，只有少搬数据才会更快：与相邻的核函数融合，或改用更小的类型。"},
    {"rereading", "reading the same data again", "重复读取相同的数据",
     "Load a tile once into shared memory or registers and reuse it, or make the tiles larger.",
     "把一块数据一次读入共享内存或寄存器后反复使用，或加大分块。"},
    {"uncoalesced_loads", "uncoalesced loads", "未合并的加载",
     "Let neighbouring threads read neighbouring addresses: put threadIdx.x in the last index, or "
     "turn an array of structures into a structure of arrays.",
     "让相邻线程读取相邻地址：把 threadIdx.x 放在最后一维下标，或把结构体数组改为数组结构体。"},
    {"uncoalesced_stores", "uncoalesced stores", "未合并的存储",
     "Let neighbouring threads write neighbouring addresses; if the data must change order, "
     "reorder it in a shared-memory tile.",
     "让相邻线程写入相邻地址；如果数据必须换序，先在共享内存的分块中重排。"},
    {"contended_stores", "stores to one place", "集中写入同一处",
     "Keep the value in a register and write it once, from one thread of each block.",
     "把值留在寄存器中，最后由每个线程块的一个线程写入一次。"},
    {"repeated_stores", "a running result in global memory", "放在全局内存中的中间结果",
     "Keep it in a local variable, and store it once after the loop.",
     "把它放在局部变量中，循环结束后只写入一次。"},
    {"cached_loads", "the number of global accesses", "全局访存的次数",
     "Use each loaded value more than once: compute several results per thread, tile through "
     "shared memory, or load float4.",
     "让每个读入的值多用几次：每个线程计算多个结果、用共享内存分块，或按 float4 加载。"},
    {"bank_conflicts", "shared-memory bank conflicts", "共享内存的存储体冲突",
     "Spread a warp's lanes over the 32 banks: pad each row by one element, swizzle the index, or "
     "give neighbouring threads neighbouring words.",
     "让线程束的访问分散到 32 "
     "个存储体：每行填充一个元素、对下标做异或重排，或让相邻线程访问相邻的字。"},
    {"shared_traffic", "shared-memory bandwidth", "共享内存带宽",
     "Keep values in registers, and compute several results per thread from each one that is "
     "loaded.",
     "把数据留在寄存器中，让每个线程用读入的每个值计算多个结果。"},
    {"local_memory", "local memory", "局部内存",
     "An array stays in registers only if every index is a constant: unroll its loops, shrink it, "
     "or move it to shared memory.",
     "只有下标全是常量时数组才会留在寄存器中：展开循环、缩小数组，或改放共享内存。"},
    {"spills", "register spills", "寄存器溢出",
     "Ask for fewer blocks in __launch_bounds__, or drop -maxrregcount: a spill costs more than "
     "the occupancy that it buys.",
     "减少 __launch_bounds__ 要求的线程块数，或去掉 "
     "-maxrregcount：溢出的代价比它换来的占用率更大。"},
    {"constant_memory", "constant memory", "常量内存",
     "Keep a table that each thread indexes differently in shared or global memory.",
     "各线程下标不同的查找表应放在共享内存或全局内存中。"},
    {"host_memory", "the link to the host", "与主机之间的链路",
     "Copy data that is used more than once to device memory first.",
     "会多次使用的数据应先复制到显存。"},
    {"divergence", "divergence", "分支发散",
     "Give the lanes of a warp the same path: branch on whole warps, pack the working threads "
     "together, or group similar work.",
     "让同一线程束走同一条路径：按整个线程束分支、把工作的线程排在一起，或把相似的任务归为一组。"},
    {"idle_warps", "idle threads", "空闲的线程",
     "Let each thread do more before the threads thin out, and finish within one warp by shuffles.",
     "在工作线程变少之前让每个线程多做一些，并用洗牌指令在一个线程束内收尾。"},
    {"integer_division", "integer division", "整数除法",
     "Make the divisor a compile-time constant, use a mask or a shift, or compute the index "
     "without dividing.",
     "把除数改成编译期常量、改用掩码或移位，或换一种不用除法的下标算法。"},
    {"float_division", "divisions and square roots", "除法和开方",
     "Multiply by a reciprocal that is computed once, or use rsqrtf and __fdividef where the last "
     "bits do not matter.",
     "改为乘以只算一次的倒数；不在意最后几位时，可以用 rsqrtf 和 __fdividef。"},
    {"zero_operands", "zeros in divisions and roots", "除法和开方中的零",
     "If the zeros are only test data, profile with real data. Otherwise skip those cases, or use "
     "rsqrtf and __fdividef.",
     "如果这些零只是测试数据，请换用真实数据再分析；否则跳过这些情况，或改用 rsqrtf 和 "
     "__fdividef。"},
    {"calls", "function calls", "函数调用",
     "Let small functions be inlined: drop __noinline__, pointers to functions and recursion from "
     "the inner loop.",
     "让小函数能被内联：去掉内层循环中的 __noinline__、函数指针和递归。"},
    {"instructions", "the number of instructions", "指令数量",
     "Spend fewer on loops and indices: do more per thread, unroll with compile-time sizes, or use "
     "wider loads and warp shuffles.",
     "减少花在循环和下标上的指令：让每个线程多做一些、用编译期常量展开循环，或使用更宽的加载和线程"
     "束洗牌。"},
    {"fp32", "FP32 arithmetic", "FP32 运算",
     "That is where a kernel should be. Only fewer operations, or tensor cores, will help much.",
     "这正是理想的状态。只有减少运算量或使用张量核心才会明显更快。"},
    {"fp64", "FP64 arithmetic", "FP64 运算",
     "Use float where it is enough, and look for literals such as 0.5 that lack their f.",
     "精度够用时改用 float，并检查 0.5 这类字面量是否漏写了 f。"},
    {"fp16", "FP16 arithmetic", "FP16 运算", "Work on pairs with half2, or use tensor cores.",
     "用 half2 成对计算，或使用张量核心。"},
    {"special_functions", "special functions", "特殊函数",
     "Compute each once and reuse it, move it out of the loop, or multiply by a reciprocal.",
     "算一次后重复使用、移到循环之外，或改为乘以倒数。"},
    {"tensor_cores", "the tensor cores", "张量核心",
     "That is where a kernel should be. Only fewer operations, or a narrower type, will help much.",
     "这正是理想的状态。只有减少运算量或使用更窄的类型才会明显更快。"},
    {"global_atomics", "global atomics", "全局内存原子操作",
     "Add up within the warp or in shared memory first, and make one atomic per block.",
     "先在线程束内或共享内存中汇总，每个线程块只做一次原子操作。"},
    {"shared_atomics", "shared-memory atomics", "共享内存原子操作",
     "Add up in registers or with shuffles first, or keep several copies of the counters. On "
     "floats each one is a retry loop.",
     "先在寄存器中或用洗牌指令汇总，或保留多份计数器。浮点数的这类操作是一个重试循环。"},
    {"swap_loop", "a compare-and-swap loop", "“比较并交换”循环",
     "Use atomicAdd, atomicMax or the like, or combine the values of each block first.",
     "改用 atomicAdd、atomicMax 之类的操作，或先在每个线程块内汇总。"},
    {"small_grid", "too small a grid", "网格太小",
     "Split the work over more blocks and threads, several blocks for every SM.",
     "把工作分给更多的线程块和线程，让每个 SM 都分到几个线程块。"},
    {"low_occupancy", "low occupancy", "占用率低",
     "Try other block sizes and less of that resource in `warplab occupancy`, or give each thread "
     "more independent work.",
     "用 `warplab occupancy` 试试别的线程块大小并少用该资源，或给每个线程更多互不依赖的工作。"},
    {"uneven_blocks", "uneven work", "负载不均",
     "Split the long tasks over more threads, or start them first.",
     "把耗时长的任务分给更多线程，或让它们先开始。"},
    {"waiting_for_blocks", "waiting for other blocks", "等待其他线程块",
     "Use an atomic operation in place of a lock, publish partial results early, or finish in a "
     "second kernel.",
     "用原子操作代替锁、尽早发布部分结果，或用第二个核函数收尾。"},
    {"barriers", "waiting at barriers", "屏障等待",
     "Do more per thread between barriers, and finish within a warp by shuffles.",
     "让每个线程在屏障之间多做一些，并用洗牌指令完成线程束内的收尾。"},
    {"waiting_for_loads", "memory latency", "访存延迟",
     "Load several elements per thread before using any: unroll, mark pointers __restrict__, or "
     "load float4.",
     "让每个线程先发出多次加载再使用结果：展开循环、给指针加 __restrict__，或按 float4 加载。"},
    {"dependent_instructions", "instruction latency", "指令延迟",
     "Keep several independent sums per thread, unroll the loop, or run more warps.",
     "让每个线程维护多个互不依赖的累加值、展开循环，或运行更多线程束。"},
    {"tiny_kernel", "launch overhead", "启动开销",
     "Profile a larger input to see what else would limit it. If this is the real size, fuse "
     "kernels or use a CUDA graph.",
     "用更大的输入才能看出别的瓶颈。如果实际规模就这么小，可以融合核函数或使用 CUDA 图。"},
    {"tiny_blocks", "starting blocks", "线程块的启动速度",
     "Use larger blocks, or fewer blocks with a grid-stride loop.",
     "使用更大的线程块，或减少线程块数并改用网格跨步循环。"},
});
static_assert(kCauseFacts.size() == kCauses);

const CauseFacts& facts_of(Cause cause) { return kCauseFacts[static_cast<u8>(cause)]; }

// The library's costly functions by their names in double precision, the costliest first.
constexpr auto kCostlyFunctions = std::to_array<std::string_view>(
    {"pow",   "tgamma", "lgamma", "erfc", "erf",   "fmod",  "atan2", "tan",  "sincos",
     "sin",   "cos",    "asin",   "acos", "atan",  "sinh",  "cosh",  "tanh", "cbrt",
     "log1p", "log10",  "log2",   "log",  "expm1", "exp10", "exp",   "hypot"});

bool calls_function(std::string_view code, std::string_view name) {
  for (auto at = code.find(name); at != code.npos; at = code.find(name, at + 1)) {
    const auto after = code.find_first_not_of(' ', at + name.size());
    const bool starts = at == 0 || !is_identifier_character(code[at - 1]);
    if (starts && after != code.npos && code[after] == '(') return true;
  }
  return false;
}

std::string culprit_advice(const std::string& name, bool in_double) {
  if (name.starts_with("pow")) {
    return in_double
               ? tr("A double {} takes over a hundred instructions, even for a square. Write x * x "
                    "for a small whole power, and otherwise use powf where float is enough.",
                    "双精度的 {} 即使只算平方也要一百多条指令。较小的整数次幂请写成 x * "
                    "x；其他情况下，精度够用就改用 powf。",
                    name)
               : tr("{} takes dozens of instructions, even for a square. Write x * x for a small "
                    "whole power, or use __powf where the last bits do not matter.",
                    "{} 即使只算平方也要几十条指令。较小的整数次幂请写成 x * "
                    "x；不在意最后几位时可以用 __powf。",
                    name);
  }
  if (in_double) {
    return tr(
        "{0} works in double precision here. Where float is enough, call {0}f, and look for "
        "literals such as 0.5 that lack their f.",
        "这里的 {0} 按双精度计算。精度够用时请改用 {0}f，并检查 0.5 这类字面量是否漏写了 f。",
        name);
  }
  return tr(
      "{} takes many instructions. Compute it once and reuse it, or try --use_fast_math "
      "where the last bits do not matter.",
      "{} 需要很多条指令。算一次后重复使用；不在意最后几位时可以试试 --use_fast_math。", name);
}

// For a kernel that already does what the usual advice says. Empty for any other.
std::string further_advice(const LaunchProfile& launch) {
  using enum Counter;
  const Counters& all = launch.counters;
  const bool uses_shared = all[SharedWavefronts] > 0;
  switch (launch.estimate.cause) {
    case Cause::GlobalAtomics:
      if (all[SharedAtoms] == 0 && all[BarrierArrivals] == 0) return "";
      return tr(
          "Make fewer of them: launch fewer blocks, each adding up more in a grid-stride loop.",
          "减少它们的次数：少启动一些线程块，让每个线程块用网格跨步循环汇总更多数据。");
    case Cause::CachedLoads:
    case Cause::Rereading:
      if (!uses_shared) return "";
      return tr(
          "Make the tiles larger and their rows longer, or compute several results per thread.",
          "加大分块并加长每一行，或让每个线程计算多个结果。");
    case Cause::TinyBlocks:
      if (launch.block.volume() < 256) return "";
      return tr("Let each thread take several elements: load float4, or use a grid-stride loop.",
                "让每个线程处理多个元素：按 float4 加载，或使用网格跨步循环。");
    case Cause::Spills:
      if (launch.occupancy.registers < 255) return "";
      return tr(
          "No thread can have more registers. Keep fewer values at once: shrink the "
          "per-thread arrays, or unroll less.",
          "线程的寄存器已到上限。请减少同时保留的值：缩小线程私有数组，或少展开一些。");
    default:
      return "";
  }
}

}  // namespace

std::string_view name_of(Cause cause) { return facts_of(cause).name; }

std::string describe(Cause cause) {
  const CauseFacts& facts = facts_of(cause);
  return std::string(language() == Language::Chinese ? facts.chinese : facts.english);
}

std::string advice_on(const LaunchProfile& launch) {
  const Estimate& estimate = launch.estimate;
  if (!estimate.culprit.empty() && estimate.where) {
    const LineProfile* line = launch.line_at(*estimate.where);
    const bool in_double = line != nullptr && !estimate.culprit.ends_with('f') &&
                           (estimate.cause == Cause::Fp64 ||
                            line->counters.double_operations() > line->counters.float_operations());
    return culprit_advice(estimate.culprit, in_double);
  }
  if (std::string further = further_advice(launch); !further.empty()) return further;
  const CauseFacts& facts = facts_of(estimate.cause);
  return std::string(language() == Language::Chinese ? facts.chinese_advice : facts.english_advice);
}

std::string culprit_in(std::string_view code, Cause cause) {
  constexpr std::array kOfArithmetic{
      Cause::Instructions,         Cause::Fp32,          Cause::Fp64,
      Cause::SpecialFunctions,     Cause::FloatDivision, Cause::Calls,
      Cause::DependentInstructions};
  if (std::ranges::find(kOfArithmetic, cause) == kOfArithmetic.end()) return "";
  for (const std::string_view function : kCostlyFunctions) {
    for (const std::string& name : {std::string(function), std::string(function) + 'f'}) {
      if (calls_function(code, name)) return name;
    }
  }
  return "";
}

}  // namespace warplab::report
