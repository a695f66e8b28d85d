#include "toolchain/process/usage.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <limits>

#include "storage/files.h"
#include "storage/text.h"

namespace warplab::toolchain {
namespace {

std::optional<u64> first_number(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  u64 number = 0;
  const bool parsed = std::from_chars(text.begin(), text.end(), number).ec == std::errc();
  return parsed ? std::optional(number) : std::nullopt;
}

// From a line such as "SwapFree:  2048 kB".
u64 bytes_listed(std::string_view listing, std::string_view name) {
  return first_number(line_after(listing, fmt::format("\n{}:", name))).value_or(0) << 10;
}

// Numbered as in proc(5).
enum StatField : u8 {
  kState = 3,
  kUserTime = 14,
  kChildrenUserTime = 16,
  kChildrenSystemTime = 17
};

void add_time(const Path& process, StatField first, Usage& usage) {
  const std::string stat = read_file(process / "stat").value_or("");
  // The command's name comes first, in parentheses, and may hold anything.
  const Strings fields = split(std::string_view(stat).substr(stat.rfind(')') + 1), " ");
  if (fields.size() <= kChildrenSystemTime - kState) return;
  for (int field = first; field <= kChildrenSystemTime; ++field) {
    usage.cpu_seconds += static_cast<double>(first_number(fields[field - kState]).value_or(0)) /
                         static_cast<double>(sysconf(_SC_CLK_TCK));
  }
}

void add_size(const Path& process, Usage& usage) {
  const std::string status = read_file(process / "status").value_or("");
  usage.threads += first_number(line_after(status, "\nThreads:")).value_or(0);
  // The runtime maps shared pages twice, once for the host and once for kernels.
  usage.memory_bytes += bytes_listed(status, "VmRSS") - bytes_listed(status, "RssFile") -
                        bytes_listed(status, "RssShmem") / 2 + bytes_listed(status, "VmSwap");
}

void add_children(const Path& process, Usage& usage) {
  // A process may end while its folder is being read.
  std::error_code gone;
  for (std::filesystem::directory_iterator thread(process / "task", gone), end;
       !gone && thread != end; thread.increment(gone)) {
    const std::string children = read_file(thread->path() / "children").value_or("");
    for (const std::string& child : split(children, " \n")) {
      usage.processes.push_back(std::stoi(child));
    }
  }
}

Path folder_of_process(pid_t process) { return fmt::format("/proc/{}", process); }

}  // namespace

Usage Usage::below(pid_t root) {
  Usage usage;
  add_time(folder_of_process(root), kChildrenUserTime, usage);
  add_children(folder_of_process(root), usage);
  for (std::size_t index = 0; index < usage.processes.size(); ++index) {
    const Path process = folder_of_process(usage.processes[index]);
    add_time(process, kUserTime, usage);
    add_size(process, usage);
    add_children(process, usage);
  }
  return usage;
}

u64 memory_to_spare() {
  const std::string system = read_file("/proc/meminfo").value_or("");
  u64 bytes = bytes_listed(system, "MemAvailable");
  if (bytes == 0) bytes = std::numeric_limits<u64>::max() / 2;

  const std::string groups = read_file("/proc/self/cgroup").value_or("");
  std::vector<Path> limits{"/sys/fs/cgroup/memory/memory.limit_in_bytes",
                           "/sys/fs/cgroup/memory.max"};
  for (Path group = line_after(groups, "0::/"); !group.empty() && group.is_relative();
       group = group.parent_path()) {
    limits.push_back("/sys/fs/cgroup" / group / "memory.max");
  }
  for (const Path& limit : limits) {
    bytes = std::min(bytes, first_number(read_file(limit).value_or("")).value_or(bytes));
  }
  return bytes + bytes_listed(system, "SwapFree");
}

}  // namespace warplab::toolchain
