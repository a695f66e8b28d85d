#include "runtime/check/host_process.h"

#include "report/source_file.h"
#include "runtime/context.h"
#include "runtime/status.h"

namespace warplab::runtime {

check::HostSite HostProcess::site_of(const HostStack& stack) {
  const auto [entry, is_new] =
      sites_.emplace(stack.frames, static_cast<check::HostSite>(stacks_.size()));
  if (is_new) stacks_.push_back(stack);
  return entry->second;
}

std::vector<SourceLine> HostProcess::lines_of(check::HostSite site) {
  return user_lines(stacks_[site]);
}

std::string HostProcess::text_of(const SourceLine& line) {
  const auto [entry, is_new] = sources_.try_emplace(line.file);
  std::vector<std::string>& lines = entry->second;
  if (is_new) lines = report::source_lines(line.file);
  return line.line != 0 && line.line <= lines.size() ? lines[line.line - 1] : "";
}

bool HostProcess::owns(u64 address) {
  return !context().memory.is_reserved(address) && is_host_mapped(pointer_to(address), 1);
}

void HostProcess::report(const report::Finding& finding) { channel_.send(finding); }

}  // namespace warplab::runtime
