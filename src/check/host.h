#pragma once

#include <optional>
#include <string>
#include <vector>

#include "check/shadow/span.h"
#include "report/finding.h"
#include "source/lexer.h"

namespace warplab::check {

using report::Finding;
using report::FindingKind;

// Stands for a call stack of the host program. Naming its lines is slow, so that is put off.
// Sites are numbered in the order in which they first run.
using HostSite = u32;

// What the checker takes from the process that it runs in. It calls these only while it handles a
// call from that process, never from a running kernel.
class Host {
 public:
  virtual ~Host() = default;

  // The user's own lines on the stack, innermost first.
  virtual std::vector<SourceLine> lines_of(HostSite site) = 0;
  // Empty if the file cannot be read or has no such line.
  virtual std::string text_of(const SourceLine& line) = 0;
  // The same without comments and the insides of literals.
  virtual std::string code_of(const SourceLine& line) { return source::code_only(text_of(line)); }
  // Whether the host program itself has memory there.
  virtual bool owns(u64 address) = 0;
  // What the program's variable at that address holds, read as a pointer.
  virtual std::optional<u64> pointer_at(u64 /*address*/) { return std::nullopt; }
  // The parts of managed memory that the host may have written. A running kernel may ask this.
  virtual std::vector<Span> touched(Span addresses) { return {addresses}; }
  virtual void report(const Finding& finding) = 0;

  SourceLine line_of(HostSite site) {
    std::vector<SourceLine> lines = lines_of(site);
    return lines.empty() ? SourceLine{} : std::move(lines.front());
  }
};

}  // namespace warplab::check
