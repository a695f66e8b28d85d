#pragma once

#include <set>

#include "check/host.h"

namespace warplab::check {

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
