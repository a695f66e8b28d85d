#pragma once

#include "check/unset/origins.h"
#include "exec/fault.h"
#include "memory/operand.h"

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

// The rest put into words what is wrong with a call of the host's.

// One end of a copy in pageable memory, which does not fit there or is gone.
struct BadHostBuffer {
  std::string call;
  // That of the copy, and of the graph's launch if it is in one.
  HostSite site = 0;
  std::optional<HostSite> replayed_at;
  // Empty for a block of the heap.
  std::string variable;
  u64 address = 0;
  u64 room = 0;
  u64 wanted = 0;
  bool written = false;
  bool gone = false;
};

// `pointee` is the allocation that the buffer's first bytes point to, if any.
Finding explain_host_buffer(const BadHostBuffer& buffer, const ArrayPtr& pointee, Host& host);
// For a call that was given the address of a pointer to `array`.
std::string advice_to_drop_ampersand(const Array& array, Host& host);
std::string advice_for_staged_copy();

Finding explain_freed_operand(const Operation& transfer, const Array& array, Host& host);
Finding explain_overlap(const Operation& copy, u64 distance, u64 bytes, Host& host);
Finding explain_unwritten(const Operation& copy, const Region& from, u64 copied_bytes,
                          const Unwritten& unwritten, Host& host);
Finding explain_escape(const Operation& operation, Host& host);
Finding explain_lost_output(const Operation& launch, Host& host);
Finding explain_early_timing(HostSite site, Host& host);

// These are for one argument of a library call.

// It starts in no live allocation. `nearest` may be null.
Finding explain_wild_operand(const Operation& call, const memory::Operand& operand,
                             const ArrayPtr& nearest, Host& host);
// It is misaligned in `array`, or reaches outside it.
Finding explain_stray_operand(const Operation& call, const memory::Operand& operand,
                              const Array& array, Host& host);
// An output that the same call also uses otherwise, at `offset`.
Finding explain_shared_operand(const Operation& call, const memory::Operand& operand,
                               const Array& array, u64 offset, Host& host);
Finding explain_unset_operand(const Operation& call, const memory::Operand& operand,
                              const Array& array, u64 offset, Host& host);

}  // namespace warplab::check
