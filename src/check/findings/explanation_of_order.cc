// The explanations of barriers, warp masks and hangs.
#include "check/findings/explanation.h"
#include "check/findings/names.h"
#include "support/language.h"

namespace warplab::check {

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
  if (suspect.cause == Cause::BadWidth) {
    finding.message = tr("this shuffle has the width {}, so its result is undefined",
                         "这次 shuffle 的宽度为 {}，结果未定义", suspect.index);
    finding.advice =
        tr("the width must be 1, 2, 4, 8, 16 or 32: round it up, and give the spare "
           "lanes a neutral value",
           "宽度必须是 1、2、4、8、16 或 32：请向上取整，并给多余的通道一个不影响结果的值");
  } else if (suspect.cause == Cause::MasksDiffer) {
    finding.message = tr("the mask {:#010x} names lane {}, which passes another mask",
                         "掩码 {:#010x} 包含通道 {}，而该通道传入的是另一个掩码", suspect.mask,
                         *SetBits(suspect.missing));
    finding.advice = tr("all the lanes that a mask names must pass the same mask",
                        "掩码所包含的所有通道都必须传入同一个掩码");
  } else if (suspect.cause == Cause::NotInMask) {
    finding.message = tr("lane {} calls with the mask {:#010x}, which leaves it out",
                         "通道 {} 调用时传入的掩码 {:#010x} 不包含它自己",
                         suspect.actor.thread % exec::kWarpSize, suspect.mask);
    finding.advice =
        tr("the mask has one bit for each lane that calls: 0xffffffff for a whole warp",
           "掩码中每一位对应一个参与调用的通道：整个线程束是 0xffffffff");
  } else {
    finding.message = tr("the mask {:#010x} names lanes that never make this call, such as lane {}",
                         "掩码 {:#010x} 包含了从未执行这次调用的通道（例如通道 {}）", suspect.mask,
                         *SetBits(suspect.missing));
    finding.advice =
        tr("move the call out of the branch, or take the mask from __ballot_sync before "
           "the branch",
           "请把调用移到分支之外，或在分支之前用 __ballot_sync 求出掩码");
  }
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
  if (suspect.index != 0) {
    finding.message = suspect.index > 0
                          ? tr("the kernel can never finish: this mbarrier expects {} more bytes "
                               "than its copies bring",
                               "核函数永远无法结束：这个 mbarrier 期待的字节数比复制带来的多 {} 个",
                               suspect.index)
                          : tr("the kernel can never finish: copies bring {} more bytes than this "
                               "mbarrier expects",
                               "核函数永远无法结束：复制带来的字节数比这个 mbarrier 期待的多 {} 个",
                               -suspect.index);
    finding.advice =
        tr("in each phase, expect_tx must announce exactly the bytes of the copies: whole boxes, "
           "even where they lie outside the tensor, and what other blocks multicast",
           "每个阶段中，expect_tx "
           "声明的字节数必须恰好等于复制的字节数：按完整的数据块计算（即使超出张量范围），并包括其"
           "他线程块多播来的数据");
    return finding;
  }

  finding.message =
      tr("the kernel can never finish: it waits for {} to change, and no running thread will "
         "change it",
         "核函数永远无法结束：它在等待 {}发生变化，但没有任何正在运行的线程会改变它",
         element_of(*suspect.array, suspect.address, element_bytes(suspect.actor), host_));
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
  return with_allocation(*suspect.array, host_, std::move(finding));
}

}  // namespace warplab::check
