#pragma once

#include "check/findings/suspect.h"
#include "exec/fault.h"

namespace warplab::check {

// Puts suspects into words.
class Explainer {
 public:
  Explainer(const Sites& sites, Host& host) : sites_(sites), host_(host) {}

  Finding explain(const Suspect& suspect) const;
  // `stuck` is what the executor says; `started` counts the blocks that got to run.
  Finding hang(const Suspect& suspect, const std::string& stuck, u64 started) const;
  // A bad address that no suspect stands for, such as that of a string given to printf.
  static Finding unwatched_access(const exec::Fault& fault, const Operation& launch);
  // Any other fault of the program's own making.
  Finding kernel_abort(const exec::Fault& fault, const Operation& launch) const;
  // What else the same bug would have in common with it; see FindingLog::add.
  std::vector<std::string> topics_of(const Suspect& suspect) const;
  // The calls that led to the finding's line.
  std::span<const SourceLine> callers_of(const Suspect& suspect, const Finding& finding) const;

  Finding freed_while_in_use(const Array& array, const Actor& user, const Operation& release) const;
  Finding used_before_available(const Array& array, const Actor& user) const;
  Finding missing_sync(const Array& array, const Actor& other, HostSite site) const;
  Finding wrong_device(const exec::Fault& fault, const Operation& launch, const Array& array) const;
  // `array` is the nearest to the address.
  Finding host_fault(const Array& array, u64 address, HostSite site) const;
  // They were allocated by one line, and are of one kind.
  Finding leak(std::span<const ArrayPtr> arrays) const;

 private:
  Finding explain_cause(const Suspect& suspect) const;
  // Null unless it is in a kernel, and in the user's code.
  const Site* site_of(const Actor& actor) const;
  // The user's own line, which for a library's kernel is the host line that launched it.
  SourceLine line_of(const Actor& actor) const;
  // "thread (1, 0, 0) of block (0, 0, 0) of kernel scan", or "cudaMemcpyAsync".
  std::string name_of(const Actor& actor, bool with_kernel) const;
  std::string verb_of(const Actor& actor) const;

  Finding start(const Suspect& suspect, FindingKind kind) const;
  std::string access_of(const Actor& actor) const;
  u32 element_bytes(const Actor& actor) const;

  Finding stray_access(const Suspect& suspect) const;
  Finding wild_access(const Suspect& suspect) const;
  std::string overrun_advice(const Suspect& suspect) const;
  Finding misaligned(const Suspect& suspect) const;
  Finding invalid_free(const Suspect& suspect) const;
  Finding unset_use(const Suspect& suspect) const;
  Finding bad_index(const Suspect& suspect) const;
  Finding exited_block(const Suspect& suspect) const;
  Finding shared_alias(const Suspect& suspect) const;
  Finding not_a_number(const Suspect& suspect) const;
  Finding zero_divisor(const Suspect& suspect) const;

  Finding race(const Suspect& suspect) const;
  std::string race_advice(const Suspect& suspect) const;
  // A wait or a fence that wgmma or a bulk copy needs.
  Finding missing_step(const Suspect& suspect) const;
  Finding absent_lane(const Suspect& suspect) const;
  Finding wrong_mask(const Suspect& suspect) const;
  Finding different_barriers(const Suspect& suspect) const;

  const Sites& sites_;
  Host& host_;
};

// "decides a branch", to follow "the value".
std::string effect_of(Purpose purpose);

}  // namespace warplab::check
