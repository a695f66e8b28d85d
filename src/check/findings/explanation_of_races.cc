// The explanation of a race, and the advice that mends all of it.
#include "check/findings/explanation.h"
#include "check/findings/names.h"
#include "support/language.h"

namespace warplab::check {
namespace {

std::string advice_for(Hint hint) {
  switch (hint) {
    case Hint::CopyInFlight:
      return tr(
          "a copy is in flight until its thread has waited for it, which __syncthreads() does not "
          "do: commit it, wait with __pipeline_wait_prior, cp.async.wait_group or its barrier, and "
          "then call __syncthreads()",
          "在发起它的线程等待之前，复制一直在进行中，而 __syncthreads() 不会等待它：请先提交，再用 "
          "__pipeline_wait_prior、cp.async.wait_group 或它的屏障等待，然后调用 __syncthreads()");
    case Hint::ProductInFlight:
      return tr(
          "wgmma reads its factors until it has been waited for: call wgmma.commit_group and "
          "wgmma.wait_group, and only then pass the barrier that lets the tile be overwritten",
          "在被等待之前，wgmma 一直在读取它的操作数：请先执行 wgmma.commit_group 和 "
          "wgmma.wait_group，然后再通过允许覆盖该分块的屏障");
    case Hint::ReadOnlyCache:
      return tr(
          "that cache never sees the kernel's own writes, even after a barrier: read such data "
          "without __ldg or a texture, through a pointer that is not __restrict__",
          "即使经过屏障，这个缓存也看不到本核函数的写入：读取这类数据时不要用 "
          "__ldg 或纹理，指针也不要加 __restrict__");
    case Hint::DependentLaunch:
      return tr(
          "a dependent launch may start before the kernel ahead of it ends: call "
          "cudaGridDependencySynchronize() before using that kernel's memory",
          "依赖启动可能在前一个核函数结束之前就开始：请先调用 "
          "cudaGridDependencySynchronize()，再使用那个核函数的内存");
    case Hint::MissingAcquire:
      return tr(
          "the reader needs a fence too, or it may get an old value from its cache: call "
          "__threadfence() after the flag has been seen, or read the flag with "
          "cuda::memory_order_acquire",
          "读取的一方也需要内存栅栏，否则可能从缓存中得到旧值：请在看到标志之后调用 "
          "__threadfence()，或用 cuda::memory_order_acquire 读取标志");
    case Hint::UntestedTicket:
      return tr(
          "blocks finish in any order, and an atomic tells which is last only if you test what it "
          "returns, as in `if (atomicAdd(&count, 1) == gridDim.x - 1)`",
          "线程块完成的顺序不确定，只有检查原子操作的返回值才知道谁是最后一个，如 `if "
          "(atomicAdd(&count, 1) == gridDim.x - 1)`");
    case Hint::AfterArrival:
      return tr(
          "a barrier orders only what a thread does before it arrives with what others do after "
          "they have waited: move the first access before the arrival, and the second after the "
          "wait",
          "屏障只保证线程到达之前的访问先于其他线程等待之后的访问："
          "请把前一次访问移到到达之前，把后一次移到等待之后");
    case Hint::RoundsOfALoop:
      return tr(
          "__syncthreads() holds only one block, so others may be a round ahead: move the loop to "
          "the host, with one launch for each step, or call grid.sync() in a cooperative launch",
          "__syncthreads() 只管一个线程块，其他线程块可能已进入下一轮：请把循环移到主机端，"
          "每一步启动一次，或在协作启动中调用 grid.sync()");
    case Hint::None:
      break;
  }
  return {};
}

std::string advice_for_distance(const Suspect& suspect, bool on_one_line) {
  if (suspect.apart == Apart::Blocks) {
    return tr(
        "blocks run in any order, and __syncthreads() holds only one: write to a second array, "
        "split the kernel in two, or pass an atomic flag with __threadfence() on both sides",
        "线程块的执行顺序不确定，__syncthreads() 只管一个线程块：请写入另一个数组、"
        "把核函数拆成两个，或者用原子标志传递消息，并在两侧都调用 __threadfence()");
  }
  const std::string_view barrier =
      suspect.apart == Apart::Lanes ? "__syncwarp()" : "__syncthreads()";
  const std::string reason =
      suspect.apart == Apart::Lanes
          ? tr("these threads share a warp, whose lanes need not run in step, even around a "
               "shuffle or vote: ",
               "这些线程同属一个线程束，但其中的通道不一定同步执行，shuffle 和投票也不例外：")
          : "";
  if (on_one_line) {
    return reason + tr("put {0} after each round; if threads read elements that others write in "
                       "the same round, read into a variable, call {0} and then write",
                       "请在每一轮之后加上 {0}；如果线程读取的元素在同一轮中被其他线程写入，"
                       "请先读入变量，调用 {0}，再写入",
                       barrier);
  }
  return reason + tr("put {} between the two accesses; in a loop, one is also needed before the "
                     "next round overwrites what this one reads",
                     "请在两次访问之间加上 {}；在循环中，下一轮覆盖数据之前也需要一次", barrier);
}

}  // namespace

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
  if (suspect.hint == Hint::DependentLaunch) them = tr("the kernel before it", "前一个核函数");
  if (!across_streams && sites_[theirs.site].is_asynchronous) {
    them = tr("an asynchronous copy", "一次异步复制");
  }
  if (!across_streams && sites_[theirs.site].is_product) them = tr("a wgmma", "一条 wgmma 指令");
  finding.message =
      suspect.hint == Hint::ReadOnlyCache
          ? tr("this thread reads {} through the read-only cache, but the same kernel writes it",
               "这个线程通过只读缓存读取 {}，但同一个核函数写入了它", place)
          : tr("{} {} {} and {} {} it, in no fixed order", "{}{} {}，{}{}它，两者没有确定的先后",
               us, verb_of(ours), place, them, verb_of(theirs));
  finding.related.push_back(
      {line_of(theirs),
       tr("{} {} it here", "{} 在这里{}它", name_of(theirs, across_streams), verb_of(theirs))});
  finding.advice = race_advice(suspect);
  return with_allocation(array, host_, std::move(finding));
}

Finding Explainer::missing_step(const Suspect& suspect) const {
  Finding finding = start(suspect, FindingKind::Race);
  if (suspect.cause == Cause::EarlySums) {
    finding.message = tr("this thread uses the sums of a wgmma that may still be running",
                         "这个线程使用了 wgmma 的累加结果，而该指令可能仍在运行");
    finding.advice = tr(
        "first call wgmma.commit_group, and then wgmma.wait_group N, which waits for all groups "
        "but the newest N",
        "请先执行 wgmma.commit_group，再执行 wgmma.wait_group N，它会等待除最新 N 组以外的所有组");
  } else if (suspect.cause == Cause::UnfencedProduct) {
    finding.message = tr("no wgmma.fence has ordered this wgmma after the writes to its registers",
                         "没有 wgmma.fence 保证这条 wgmma 发生在对其寄存器的写入之后");
    finding.advice =
        tr("call wgmma.fence before the first wgmma, and whenever other code has changed the sums",
           "请在第一条 wgmma 之前，以及每次其他代码修改累加器之后，执行 wgmma.fence");
  } else {
    finding.message =
        tr("{} reads {} with no proxy fence since it was written, and may get old data",
           "{}读取 {}，但写入之后没有代理栅栏，可能读到旧数据",
           sites_[suspect.actor.site].is_product ? tr("this wgmma", "这条 wgmma 指令")
                                                 : tr("this bulk copy", "这次批量复制"),
           element_of(*suspect.array, suspect.address, element_bytes(*suspect.other), host_));
    finding.related.push_back(
        {line_of(*suspect.other), tr("it was written here", "它在这里被写入")});
    finding.advice =
        tr("call fence.proxy.async in each writing thread, after its stores and before the barrier",
           "请让每个写入的线程在写入之后、屏障之前执行 fence.proxy.async");
  }
  return finding;
}

std::string Explainer::race_advice(const Suspect& suspect) const {
  if (suspect.hint == Hint::CopyInFlight && sites_[suspect.other->site].uses_async_proxy) {
    return tr(
        "a bulk copy is in flight until it has been waited for: a load at its mbarrier, whose "
        "expect_tx must count all the bytes of that phase, and a store with "
        "cp.async.bulk.commit_group and wait_group",
        "批量复制在被等待之前一直在进行中：加载要在它的 mbarrier 上等待，且 expect_tx "
        "必须计入该阶段的全部字节；存储要用 cp.async.bulk.commit_group 和 wait_group 等待");
  }
  if (suspect.hint != Hint::None) return advice_for(suspect.hint);
  if (suspect.actor.operation != suspect.other->operation) {
    return tr(
        "streams run side by side: put both in one stream, or record an event after the first "
        "and make the second wait for it with cudaStreamWaitEvent",
        "不同的流会同时运行：请把两者放进同一个流，或在前者之后记录事件，再用 "
        "cudaStreamWaitEvent 让后者等待它");
  }
  const Site& ours = sites_[suspect.actor.site];
  const Site& theirs = sites_[suspect.other->site];
  if (ours.is_strong() && theirs.is_strong() && (ours.block_scope || theirs.block_scope)) {
    return tr("an atomic of block scope is atomic only within its block: use device scope",
              "线程块作用域的原子操作只在本线程块内是原子的：请改用设备作用域");
  }
  const std::string preface =
      ours.strength == Strength::Volatile || theirs.strength == Strength::Volatile
          ? tr("volatile is neither atomic nor a barrier; ",
               "volatile 既不是原子操作，也不是屏障；")
          : "";
  if (ours.role.updates_in_place && theirs.role.updates_in_place && ours.in_user_code) {
    return preface + tr("several threads read one place and write it back, so updates are lost: "
                        "use an atomic such as atomicAdd",
                        "多个线程读取同一位置再写回，有些更新会丢失：请使用 atomicAdd 等原子操作");
  }
  const bool on_one_line = ours.where == theirs.where && ours.callers == theirs.callers;
  if (on_one_line && ours.writes() && theirs.writes()) {
    return preface +
           tr("several threads store different values to one place: give each its own element, or "
              "combine the values with an atomic such as atomicAdd",
              "多个线程向同一位置写入不同的值：请让每个线程使用自己的元素，或用 atomicAdd "
              "等原子操作合并");
  }
  return preface + advice_for_distance(suspect, on_one_line);
}

}  // namespace warplab::check
