#pragma once

#include "check/host.h"
#include "check/shadow/region.h"

namespace warplab::check {

// "d_out", or failing that something like "the allocation of line 12".
std::string name_of(const Array& array, Host& host);

// A copy that knows whether this line takes a member of it and, for dynamic shared memory, through
// which pointers.
ArrayPtr as_reached_at(const ArrayPtr& array, const SourceLine& where, bool writes, Host& host);

// "element 1000 of d_out"; in bytes if that is no whole element, or its size is 0.
std::string element_of(const Array& array, u64 address, u32 element_bytes, Host& host);
// The same with the array's length: "element 1000 of d_out, which has 1000".
std::string element_and_length(const Array& array, u64 address, u32 element_bytes, Host& host);

// "kernel scan", or "cudaMemcpyAsync".
std::string name_of(const Operation& operation);

// Adds a line that bears on the finding, unless it is unknown.
void relate(Finding& finding, const SourceLine& where, std::string message);
// Adds the lines that allocated and freed the array, where they are known.
[[nodiscard]] Finding with_allocation(const Array& array, Host& host, Finding finding);

// What the program calls an allocation, and the line that says so.
struct AllocationName {
  // Empty if the source gives none.
  std::string variable;
  SourceLine where;
};

// Starts at the allocating call, and follows the pointer out through helpers and constructors.
// `all_sites` are those of all allocations: their order tells apart several on one line.
AllocationName name_allocation(HostSite site, const std::set<HostSite>& all_sites, Host& host);

}  // namespace warplab::check
