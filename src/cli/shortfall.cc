#include "cli/shortfall.h"

#include <csignal>
#include <cstring>

#include "cli/command.h"
#include "report/printable.h"
#include "support/language.h"

namespace warplab::cli {
namespace {

using report::Shortfall;
using report::Tally;

Shortfall shortfall_at(const Tally::Entry& entry, std::string reason, std::string text) {
  return {std::move(reason), std::move(text), entry.launch(), entry.kernel()};
}

std::string launch_text(const Tally::Entry& entry) {
  return tr("launch {}, of kernel {}", "第 {} 次启动（核函数 {}）", entry.launch(),
            report::on_one_line(entry.kernel()));
}

const char* short_name_of(int signal) {
#ifdef __GLIBC__
  const char* name = sigabbrev_np(signal);
  return name != nullptr ? name : "RT";
#else
  // All that WebAssembly's host knows.
  return signal == SIGSEGV   ? "SEGV"
         : signal == SIGFPE  ? "FPE"
         : signal == SIGILL  ? "ILL"
         : signal == SIGABRT ? "ABRT"
                             : "TERM";
#endif
}

// `cause` is a clause that says what ended the program.
Shortfall cut_short(std::string reason, const std::string& cause, const Tally& tally) {
  const Tally::Entry& entry = tally.furthest();
  const std::string text =
      entry.launch() == 0     ? tr("{} before any kernel ran", "{}，此时还没有核函数运行过", cause)
      : tally.is_mid_launch() ? tr("{} during {}", "{}，此时正在进行{}", cause, launch_text(entry))
                              : tr("{} after {}", "{}，此前已完成{}", cause, launch_text(entry));
  return shortfall_at(entry, std::move(reason), text);
}

std::optional<Shortfall> shortfall_if_killed(const Ending& ending, const Tally& tally) {
  const toolchain::Exit& exit = ending.exit;
  if (ending.interruption != 0) {
    return cut_short("interrupted", tr("the program was interrupted", "程序被中断"), tally);
  }
  if (exit.cap == toolchain::Cap::Time) {
    return cut_short("timeout",
                     tr("the program was stopped at its --timeout of {:g} s",
                        "程序运行达到 --timeout 设定的 {:g} 秒，已被终止", ending.limits.seconds),
                     tally);
  }
  if (exit.cap == toolchain::Cap::Memory) {
    Shortfall shortfall = cut_short(
        "memory",
        tr("the program was stopped when it had filled over {} MiB of this machine's memory",
           "程序占用的本机内存超过了 {} MiB，已被终止", ending.limits.memory_bytes >> 20),
        tally);
    shortfall.text +=
        tr("; device memory is kept there too, so use smaller sizes, or see --max-memory",
           "；设备内存也存放在其中，请缩小问题规模，或参见 --max-memory");
    return shortfall;
  }
  if (exit.signal == 0) return std::nullopt;
  return cut_short("signal",
                   tr("the program was killed by SIG{} ({})", "程序被信号 SIG{}（{}）终止",
                      short_name_of(exit.signal), strsignal(exit.signal)),
                   tally);
}

}  // namespace

bool Ending::was_killed() const {
  // A reader such as `head` has seen enough, which is no news.
  if (exit.signal == SIGPIPE || interruption == SIGPIPE) return false;
  return interruption != 0 || exit.cap != toolchain::Cap::None || exit.signal != 0;
}

std::optional<Shortfall> shortfall_of(const Ending& ending, const Tally& tally) {
  if (auto shortfall = shortfall_if_killed(ending, tally)) return shortfall;
  if (ending.unsupported) {
    return cut_short(
        "unsupported",
        tr("the program needed something that warplab lacks", "程序用到了 warplab 不支持的功能"),
        tally);
  }
  if (tally.has_lost_findings()) {
    return Shortfall{report::kLostFindings, tr("a finding could not be sent out of the program",
                                               "有检查结果未能从程序中传出")};
  }
  if (tally.is_at_launch_limit()) {
    return cut_short(
        report::kAtLaunchLimit,
        tr("the program was stopped at --max-launches", "程序达到 --max-launches 的上限，已被终止"),
        tally);
  }
  if (const Tally::Entry& lost = tally.lost(); lost.launch() != 0) {
    const bool was_limited = ending.max_instructions != 0 && ending.exit.status == kTimeoutStatus;
    return was_limited
               ? shortfall_at(lost, "instructions",
                              tr("{}, was stopped at --max-instructions",
                                 "{}达到 --max-instructions 的上限，已被终止", launch_text(lost)))
               : shortfall_at(
                     lost, "kernel",
                     tr("{}, did not run to its end", "{}没有运行到结束", launch_text(lost)));
  }
  if (const Tally::Entry& refused = tally.refused(); refused.launch() != 0) {
    return Shortfall{
        "refused",
        tr("a launch of kernel {} was refused, and never ran",
           "核函数 {} 的一次启动被拒绝，从未运行", report::on_one_line(refused.kernel())),
        0, refused.kernel()};
  }
  if (!tally.has_open_processes()) return std::nullopt;
  return cut_short("abrupt",
                   tr("a process that used CUDA crashed, called _exit or was left running",
                      "某个使用 CUDA 的进程崩溃了、调用了 _exit，或者仍在运行"),
                   tally);
}

std::string unwatched_text(const report::Focus& chosen, const Tally& tally) {
  std::string options = chosen.kernel.empty() ? "" : "--kernel " + chosen.kernel;
  if (chosen.launch != 0)
    options += fmt::format("{}--launch {}", options.empty() ? "" : " ", chosen.launch);
  if (tally.unwatched_launches() == tally.launches()) {
    return tr("{} matches no launch, so none of the {} was watched",
              "没有任何一次启动符合 {}，全部 {} 次都未被观察", options, tally.launches());
  }
  return tr("{} left {} of the {} launches unwatched", "由于 {0}，{2} 次启动中有 {1} 次未被观察",
            options, tally.unwatched_launches(), tally.launches());
}

}  // namespace warplab::cli
