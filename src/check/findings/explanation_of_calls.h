#pragma once

#include "check/unset/origins.h"
#include "memory/operand.h"

// Puts into words what is wrong with a call of the host's.
namespace warplab::check {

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

// The rest are for one argument of a library call.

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
