#pragma once

#include "check/flow/roles.h"
#include "check/order/signals.h"
#include "check/unset/origins.h"
#include "exec/kernel.h"
#include "support/spin_lock.h"

namespace warplab::check {

// What is worked out once for each kernel.
struct KernelNotes {
  struct KnownSite {
    const lower::Location* location = nullptr;
    SiteId id = 0;
    u32 size = 0;
  };

  // By instruction, and then by AccessKind.
  std::vector<std::array<KnownSite, 3>> sites;
  // In order of address; dynamic shared memory is last.
  std::vector<ArrayPtr> shared;
  KernelRoles roles;
  bool has_async_proxy = false;
};

// All that the checker knows of the device. Another operation runs while a kernel waits for it,
// so whoever reads or changes this holds the lock.
struct DeviceState {
  SpinLock lock;
  Sites sites;
  Timeline timeline;
  Signals signals;
  Shapes shapes;
  Allocations allocations;
  Origins origins;
  // The length and name guard against a new kernel at the address of one that was unloaded.
  std::map<std::tuple<const exec::Kernel*, u32, std::string>, KernelNotes> kernels;
  // A library's kernel has stored something that it computed from unset values.
  bool holds_unset_results = false;

  // For the workers of a Rehearsal, which keep what they know of kernels there.
  std::vector<std::unique_ptr<DeviceState>> spare_stages;

  u64 new_serial() { return ++serials_; }

 private:
  u64 serials_ = 0;
};

}  // namespace warplab::check
