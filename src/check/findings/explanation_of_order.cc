// The explanations of races, barriers, warp masks and hangs.
#include "check/findings/explanation.h"
#include "check/findings/names.h"
#include "support/language.h"

namespace warplab::check {

using exec::kWarpSize;
using report::Finding;
using report::FindingKind;

Finding Explainer::race(const Suspect& suspect) const {
  const Actor& ours = suspect.actor;
  const Actor& theirs = *suspect.other;
  const Array& array = *suspect.array;
  const bool across_streams = ours.operation != theirs.operation;
  const u32 bytes = element_bytes(ours.operation->is_kernel ? ours : theirs);
  const std::string place =
      bytes != 0 ? element_of(array, suspect.address, bytes, host_) : check::name_of(array, host_);
  Finding finding = start(suspect, FindingKind::Race);
  const std::string us = ours.operation->is_kernel ? tr("this thread", "这个线程")
                                                   : ours.operation->name + tr("", " ");
  std::string them = tr("another block", "另一个线程块");
  if (theirs.block == ours.block) them = tr("another thread", "另一个线程");
  if (across_streams) them = tr("work in another stream", "另一个流中的操作");
  finding.message =
      tr("{} {} {} and {} {} it, in no fixed order", "{}{} {}，{}{}它，两者没有确定的先后", us,
         verb_of(ours), place, them, verb_of(theirs));
  finding.related.push_back(
      {line_of(theirs),
       tr("{} {} it here", "{} 在这里{}它", name_of(theirs, across_streams), verb_of(theirs))});
  relate_allocation(finding, array, host_);
  finding.advice = race_advice(suspect);
  return finding;
}

std::string Explainer::race_advice(const Suspect& suspect) const {
  const Actor& ours = suspect.actor;
  const Actor& theirs = *suspect.other;
  if (ours.operation != theirs.operation) {
    return tr(
        "streams run side by side: put both in one stream, or record an event after the first "
        "and make the second wait for it with cudaStreamWaitEvent",
        "不同的流会同时运行：请把两者放进同一个流，或在前者之后记录事件，再用 "
        "cudaStreamWaitEvent 让后者等待它");
  }
  const Site& our_site = sites_[ours.site];
  const Site& their_site = sites_[theirs.site];
  const bool same_block = ours.block == theirs.block;
  if (our_site.is_strong() && their_site.is_strong()) {
    return same_block
               ? tr("since Volta the lanes of a warp need not run in step, and volatile does not "
                    "make them: put __syncwarp() between the read and the write, or use shuffles",
                    "从 Volta 起，线程束中的通道不一定同步执行，volatile 也不能保证："
                    "请在读和写之间加上 __syncwarp()，或改用 shuffle")
               : tr("an atomic of block scope is atomic only within its block: use device scope",
                    "线程块作用域的原子操作只在本线程块内是原子的：请改用设备作用域");
  }
  if (our_site.where == their_site.where && our_site.writes() && their_site.writes()) {
    return tr(
        "several threads store different values to one place: give each its own element, or "
        "combine the values with an atomic such as atomicAdd",
        "多个线程向同一位置写入不同的值：请让每个线程使用自己的元素，或用 atomicAdd "
        "等原子操作合并");
  }
  if (our_site.where == their_site.where) {
    return tr(
        "if threads add into one place, use an atomic such as atomicAdd; if they read their "
        "neighbours, write to a second array, or read, __syncthreads() and then write",
        "如果多个线程累加到同一位置，请用 atomicAdd 等原子操作；如果是读取相邻元素，"
        "请写入另一个数组，或者先读、再 __syncthreads()、最后写");
  }
  // The first pair found is usually within a block, but a barrier would mend only that pair.
  if (same_block && suspect.array->storage == Storage::Global &&
      ours.operation->grid.volume() > 1) {
    return tr(
        "if threads read their neighbours' elements, write to a second array: __syncthreads() "
        "between the two accesses is enough only if no other block uses them",
        "如果线程要读取相邻线程的元素，请写入另一个数组："
        "只有在其他线程块不使用这些元素时，在两次访问之间加 __syncthreads() 才足够");
  }
  if (same_block && ours.thread / kWarpSize == theirs.thread / kWarpSize) {
    return tr(
        "these two threads share a warp, whose lanes need not run in step: put __syncwarp() "
        "between the two accesses, or __syncthreads() if other warps take part too",
        "这两个线程同属一个线程束，但其中的通道不一定同步执行：请在两次访问之间加上 "
        "__syncwarp()；如果其他线程束也参与，则用 __syncthreads()");
  }
  if (same_block) {
    return tr(
        "put __syncthreads() between the two accesses; in a loop, one is also needed before "
        "the next round overwrites what this one reads",
        "请在两次访问之间加上 __syncthreads()；在循环中，下一轮覆盖数据之前也需要一次");
  }
  return tr(
      "blocks run in any order, and __syncthreads() holds only one: write to a second array, "
      "split the kernel in two, or call __threadfence() before setting an atomic flag",
      "线程块的执行顺序不确定，__syncthreads() 只管一个线程块：请写入另一个数组、"
      "把核函数拆成两个，或在设置原子标志之前调用 __threadfence()");
}

Finding Explainer::absent_lane(const Suspect& suspect) const {
  Finding finding = start(suspect, FindingKind::WarpMask);
  const SourceLine effect = finding.where;
  const Site& shuffle = sites_[suspect.origin.read_at];
  if (shuffle.in_user_code) finding.where = shuffle.where;
  finding.message =
      tr("this shuffle reads a lane that takes no part in it, such as lane {}, and the undefined "
         "value is used",
         "这次 shuffle 读取了没有参与的通道（例如通道 {}），得到的未定义值随后被使用",
         suspect.origin.offset);
  finding.related.push_back(
      {effect, tr("here the value {}", "这个值在这里{}", effect_of(suspect.purpose))});
  finding.advice =
      tr("keep all 32 lanes running and give the spare ones a neutral value, or ignore what comes "
         "from lanes that have returned or are not in the mask",
         "请让 32 个通道都继续运行，并给多余的通道一个不影响结果的值；"
         "或者忽略来自已返回或不在掩码中的通道的值");
  return finding;
}

Finding Explainer::wrong_mask(const Suspect& suspect) const {
  Finding finding = start(suspect, FindingKind::WarpMask);
  if (suspect.cause == Cause::NotInMask) {
    finding.message = tr("lane {} calls with the mask {:#010x}, which leaves it out",
                         "通道 {} 调用时传入的掩码 {:#010x} 不包含它自己",
                         suspect.actor.thread % kWarpSize, suspect.mask);
    finding.advice =
        tr("the mask has one bit for each lane that calls: 0xffffffff for a whole warp",
           "掩码中每一位对应一个参与调用的通道：整个线程束是 0xffffffff");
    return finding;
  }
  finding.message = tr("the mask {:#010x} names lanes that never make this call, such as lane {}",
                       "掩码 {:#010x} 包含了从未执行这次调用的通道（例如通道 {}）", suspect.mask,
                       *SetBits(suspect.missing));
  finding.advice =
      tr("move the call out of the branch, or take the mask from __ballot_sync before "
         "the branch",
         "请把调用移到分支之外，或在分支之前用 __ballot_sync 求出掩码");
  return finding;
}

Finding Explainer::different_barriers(const Suspect& suspect) const {
  Finding finding = start(suspect, FindingKind::BarrierDivergence);
  finding.message = tr("threads of one block wait at different __syncthreads() calls",
                       "同一线程块的线程在不同的 __syncthreads() 处等待");
  const SourceLine other = line_of(*suspect.other);
  const std::string thread = name_of(*suspect.other, false);
  finding.related.push_back({other, other == finding.where
                                        ? tr("{} waits here too, but came by another call",
                                             "{} 也在这里等待，但来自另一次调用", thread)
                                        : tr("{} waits here instead", "{} 却在这里等待", thread)});
  finding.advice = tr(
      "all threads must reach the same call: move it out of the branch, and give a "
      "loop that holds it the same number of rounds in every thread",
      "所有线程必须到达同一个调用：请把它移到分支之外；如果它在循环中，每个线程的循环次数必须相同");
  return finding;
}

Finding Explainer::hang(const Suspect& suspect, const std::string& stuck, u64 started) const {
  const u64 blocks = suspect.actor.operation->grid.volume();
  Finding finding = start(suspect, FindingKind::Hang);
  finding.message = tr("the kernel can never finish: {}", "核函数永远无法结束：{}", stuck);
  finding.advice =
      tr("check that every thread reaches the loop's end condition or the barrier; a flag that "
         "another thread sets must be read as volatile or atomic",
         "请确认每个线程都能满足循环的结束条件或到达屏障；由其他线程设置的标志必须以 volatile "
         "或原子方式读取");
  if (!suspect.array) return finding;

  finding.message =
      tr("the kernel can never finish: it waits for {} to change, and no running thread will "
         "change it",
         "核函数永远无法结束：它在等待 {}发生变化，但没有任何正在运行的线程会改变它",
         element_of(*suspect.array, suspect.address, element_bytes(suspect.actor), host_));
  relate_allocation(finding, *suspect.array, host_);
  finding.advice =
      started < blocks
          ? tr("only {} of the {} blocks have started, as the GPU is full: if these wait for the "
               "rest, launch fewer with cudaLaunchCooperativeKernel, or split the kernel in two",
               "GPU 已满，只启动了 {} 个线程块（共 {} "
               "个）：如果它们在等其余的线程块，请减少线程块并用 "
               "cudaLaunchCooperativeKernel 启动，或把核函数拆成两个",
               started, blocks)
          : tr("check that every path releases the lock or sets the flag, early returns too",
               "请确认每条路径（包括提前返回）都会释放锁或设置标志");
  return finding;
}

}  // namespace warplab::check
