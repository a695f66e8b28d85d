#include "teach/process_tree.h"

#include <fmt/core.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include "toolchain/files.h"
#include "toolchain/text.h"

namespace warplab::teach {
namespace {

// Numbered as in proc(5).
enum StatField : u8 {
  kState = 3,
  kUserTime = 14,
  kChildrenSystemTime = 17,
  kThreads = 20,
  kResidentPages = 24
};

void add_usage(const toolchain::Path& process, ProcessTree& tree) {
  const std::string stat = toolchain::read_file(process / "stat").value_or("");
  // The command's name comes first, in parentheses, and may hold anything.
  const toolchain::Strings fields =
      toolchain::split(std::string_view(stat).substr(stat.rfind(')') + 1), " ");
  if (fields.size() <= kResidentPages - kState) return;
  const auto number = [&](int field) {
    return std::strtoull(fields[field - kState].c_str(), nullptr, 10);
  };
  for (int field = kUserTime; field <= kChildrenSystemTime; ++field) {
    tree.cpu_seconds +=
        static_cast<double>(number(field)) / static_cast<double>(sysconf(_SC_CLK_TCK));
  }
  tree.threads += number(kThreads);
  tree.resident_bytes += number(kResidentPages) * getpagesize();
}

void add_children(const toolchain::Path& process, ProcessTree& tree) {
  // A process may end while its folder is being read.
  std::error_code gone;
  for (std::filesystem::directory_iterator thread(process / "task", gone), end;
       !gone && thread != end; thread.increment(gone)) {
    const std::string children = toolchain::read_file(thread->path() / "children").value_or("");
    for (const std::string& child : toolchain::split(children, " \n"))
      tree.processes.push_back(std::stoi(child));
  }
}

}  // namespace

ProcessTree ProcessTree::of(pid_t root) {
  ProcessTree tree{.processes = {root}};
  for (std::size_t index = 0; index < tree.processes.size(); ++index) {
    const toolchain::Path process = fmt::format("/proc/{}", tree.processes[index]);
    add_usage(process, tree);
    add_children(process, tree);
  }
  return tree;
}

void ProcessTree::kill_all(pid_t root) {
  // Stopping the group first keeps it from growing, and from losing its orphans, meanwhile.
  kill(-root, SIGSTOP);
  for (const pid_t process : of(root).processes) kill(process, SIGKILL);
  kill(-root, SIGKILL);
}

}  // namespace warplab::teach
