// The explanations of bad indices, misused shared memory, NaNs and kernels that abort.
#include "check/findings/explanation.h"
#include "check/findings/names.h"
#include "support/language.h"
#include "support/symbols.h"

namespace warplab::check {

Finding Explainer::bad_index(const Suspect& suspect) const {
  Finding finding = start(suspect, FindingKind::OutOfBounds);
  if (suspect.array && suspect.array->storage == Storage::Local) {
    finding.message =
        tr("index {} into a local array, or a row of one, which has {} elements",
           "用下标 {} 访问局部数组或其中的一行，而它只有 {} 个元素", suspect.index, suspect.length);
    finding.advice =
        tr("indices run from 0 to the length minus 1: check the bounds of the loop, and that the "
           "array has room for all that goes into it",
           "下标的范围是 0 到长度减 1：请检查循环边界，以及数组是否容得下要存入的全部内容");
    return finding;
  }
  const std::string name =
      suspect.array ? check::name_of(*suspect.array, host_) : tr("an array", "一个数组");
  finding.message = tr("index {} into a row or member of {}, which has {} elements",
                       "用下标 {} 访问 {} 的一行或一个成员，而它只有 {} 个元素", suspect.index,
                       name, suspect.length);
  finding.advice =
      tr("each index must stay below its own length, or it lands in the next row: check the order "
         "of the indices, and that a row has room for every thread and any halo",
         "每个下标都必须小于自己那一维的长度，否则会落到下一行：请检查下标的顺序，"
         "以及一行是否容得下所有线程和边缘元素");
  return finding;
}

Finding Explainer::exited_block(const Suspect& suspect) const {
  Finding finding = start(suspect, FindingKind::UseAfterFree);
  finding.message =
      tr("{} {} in another block, which may have exited by then",
         "{}另一个线程块中的 {}，而那时该线程块可能已经退出", access_of(suspect.actor),
         element_of(*suspect.array, suspect.address, element_bytes(suspect.actor), host_));
  finding.advice =
      tr("a block's shared memory ends with it: call cluster.sync() in every block before it exits",
         "共享内存随线程块一起结束：请让每个线程块在退出之前调用 cluster.sync()");
  return finding;
}

Finding Explainer::shared_alias(const Suspect& suspect) const {
  const Site& theirs = sites_[suspect.other->site];
  const std::string first = readable_name(theirs.dynamic_name);
  const std::string second = readable_name(sites_[suspect.actor.site].dynamic_name);
  Finding finding = start(suspect, FindingKind::SharedAlias);
  finding.message = tr("this write to {} overwrites {}: both start at the same address",
                       "对 {} 的这次写入覆盖了 {}：两者的起始地址相同", second, first);
  finding.related.push_back({line_of(*suspect.other), tr("the same bytes were written here, as {}",
                                                         "同一位置在这里以 {} 的名义写入", first)});
  finding.advice = tr(
      "a kernel has one block of dynamic shared memory: declare one array, make the others "
      "pointers into it, such as `{} + count`, and launch with the sum of their sizes",
      "一个核函数只有一块动态共享内存：请只声明一个数组，让其他名字成为指向其内部的指针，如 `{} + "
      "count`，并在启动时给出它们的总大小",
      first);
  return finding;
}

Finding Explainer::not_a_number(const Suspect& suspect) const {
  Finding finding = start(suspect, FindingKind::NotANumber);
  finding.message = tr("{} gives NaN", "{} 得到 NaN", suspect.expression);
  finding.related.push_back(
      {line_of(*suspect.other),
       tr("here a NaN is written to {}", "NaN 在这里被写入 {}",
          element_of(*suspect.target, suspect.address, element_bytes(*suspect.other), host_))});
  finding.advice =
      suspect.expression.contains("inf")
          ? tr("test for the infinity before this operation, or keep it from arising: subtract "
               "the maximum before an exponential, and treat a row that is all -inf apart",
               "请在这次运算之前检查无穷大，或避免产生它：求指数之前先减去最大值，"
               "并单独处理全为 -inf 的行")
          : tr("test the operand first, or keep it in range: add a small epsilon to a divisor, and "
               "clamp what goes into a root or a logarithm",
               "请先检查操作数，或把它限制在定义域内：给除数加上一个很小的数，"
               "开方或求对数之前先截断");
  return finding;
}

Finding Explainer::zero_divisor(const Suspect& suspect) const {
  Finding finding = start(suspect, FindingKind::NotANumber);
  finding.message = tr("an integer is divided by zero, and a GPU goes on with a meaningless result",
                       "整数被 0 除，而 GPU 会带着毫无意义的结果继续运行");
  finding.advice =
      tr("test the divisor of `/` or `%` first: look for an empty group or a size of 0",
         "请先检查 `/` 或 `%` 的除数：看看是否有空的分组，或者为 0 的大小");
  return finding;
}

Finding Explainer::wrong_device(const exec::Fault& fault, const Operation& launch,
                                const Array& array) const {
  Finding finding{
      .kind = FindingKind::WrongDevice,
      .where = fault.where.line != 0 ? fault.where : host_.line_of(launch.site),
      .message = tr("a kernel on device {} uses {}, which is on device {}",
                    "设备 {} 上的核函数使用了 {}，而它位于设备 {}", launch.device,
                    check::name_of(array, host_), array.device),
      .culprit = report::Culprit{launch.name, fault.block, fault.thread},
      .advice =
          tr("call cudaSetDevice({0}) before the launch, copy the data with cudaMemcpyPeer, or let "
             "device {1} reach it with cudaDeviceEnablePeerAccess({0}, 0); a pool needs "
             "cudaMemPoolSetAccess",
             "请在启动之前调用 cudaSetDevice({0})，或用 cudaMemcpyPeer 复制数据，或在设备 {1} "
             "上调用 cudaDeviceEnablePeerAccess({0}, 0)；内存池则需要 cudaMemPoolSetAccess",
             array.device, launch.device)};
  return with_allocation(array, host_, std::move(finding));
}

Finding Explainer::unwatched_access(const exec::Fault& fault, const Operation& launch) {
  const bool misaligned = fault.kind == exec::FaultKind::MisalignedAddress;
  return {.kind = misaligned ? FindingKind::Misaligned : FindingKind::OutOfBounds,
          .where = fault.where,
          .message = fault.what,
          .culprit = report::Culprit{launch.name, fault.block, fault.thread},
          .advice = tr("check the pointer and the index on this line", "请检查这一行的指针和下标")};
}

Finding Explainer::kernel_abort(const exec::Fault& fault, const Operation& launch) const {
  Finding finding{.kind = FindingKind::KernelAbort,
                  .where = fault.where,
                  .message = tr("the kernel aborts: {}", "核函数中止：{}", fault.what),
                  .culprit = report::Culprit{launch.name, fault.block, fault.thread}};
  const SourceLine launched = host_.line_of(launch.site);
  if (finding.where.line == 0) {
    finding.where = launched;
  } else if (launched.line != 0) {
    finding.related.push_back({launched, tr("the kernel was launched here", "核函数在这里启动")});
  }
  switch (fault.kind) {
    case exec::FaultKind::Assert:
      finding.advice = tr(
          "follow the values that it tests back to their source; `--thread BLOCK:THREAD "
          "--trace` prints this thread's loads",
          "请追查它所检查的值来自何处；`--thread BLOCK:THREAD --trace` 会打印这个线程的每次读取");
      break;
    case exec::FaultKind::StackOverflow:
      finding.advice =
          tr("make sure that the recursion ends; if it does, raise a thread's 1024 bytes of stack "
             "with cudaDeviceSetLimit(cudaLimitStackSize, bytes), or use a loop",
             "请确认递归能够结束；如果能，请用 cudaDeviceSetLimit(cudaLimitStackSize, bytes) "
             "加大每个线程 1024 字节的栈，或改用循环");
      break;
    case exec::FaultKind::Trap:
      finding.advice =
          tr("check the condition that leads here; libraries trap on bad arguments, and compilers "
             "at the end of a function that lacks its return",
             "请检查通向这里的条件；库在参数有误时会执行 trap，缺少 return 的函数末尾也是如此");
      break;
    default:
      finding.advice = tr("check the operands on this line", "请检查这一行的操作数");
  }
  return finding;
}

}  // namespace warplab::check
