#include "teach/limits.h"

#include "support/language.h"
#include "teach/reasons.h"

namespace warplab::teach {

Problem stopped_at(Cap cap, const Limits& limits, const std::string& activity) {
  const auto stopped = [&](const char* why, const std::string& limit) {
    return Problem{
        why, tr("{} was stopped at its limit of {}", "{}被终止：已达到{}的上限", activity, limit)};
  };
  if (cap == Cap::Memory)
    return stopped(reason::kMemoryLimit, tr("{} MiB of memory", " {} MiB 内存", limits.memory_mib));
  if (cap == Cap::Output)
    return stopped(reason::kOutputLimit, tr("{} KiB of output", " {} KiB 输出", limits.output_kib));
  if (cap == Cap::Processes) {
    return stopped(reason::kProcessLimit,
                   tr("{} processes and threads", " {} 个进程和线程", limits.processes));
  }
  return stopped(reason::kTimeLimit,
                 tr("time ({} s of CPU)", "运行时间（{} 秒 CPU 时间）", limits.cpu_seconds));
}

}  // namespace warplab::teach
