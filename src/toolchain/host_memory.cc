#include "toolchain/host_memory.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <limits>

#include "toolchain/files.h"
#include "toolchain/text.h"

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

}  // namespace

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

u64 memory_held_by(pid_t process) {
  const Path folder = fmt::format("/proc/{}", process);
  const std::string status = read_file(folder / "status").value_or("");
  // The runtime maps shared pages twice, once for the host and once for kernels.
  u64 bytes = bytes_listed(status, "VmRSS") - bytes_listed(status, "RssFile") -
              bytes_listed(status, "RssShmem") / 2 + bytes_listed(status, "VmSwap");
  const Path children = folder / fmt::format("task/{}/children", process);
  for (const std::string& child : split(read_file(children).value_or(""), " \n")) {
    if (const std::optional<unsigned> number = leading_number(child)) {
      bytes += memory_held_by(static_cast<pid_t>(*number));
    }
  }
  return bytes;
}

}  // namespace warplab::toolchain
