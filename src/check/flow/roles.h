#pragma once

#include "check/shadow/span.h"
#include "lower/program.h"

namespace warplab::check {

// What a memory instruction is for, as the code around it shows. That holds in any schedule.
struct Role {
  // Of an atomic or volatile read: what it sees may decide what the thread does.
  bool is_heeded = false;
  // The value is not computed with, and may be tested; or a loop waits for it.
  bool is_flag = false;
  bool polls = false;
  bool is_tested_once = false;

  // The read or the write of `x = x + y`.
  bool updates_in_place = false;
  // The first guess of a compare-and-swap loop.
  bool starts_swap = false;
  // Its value goes into a shuffle or vote, so it has been read by then.
  bool feeds_exchange = false;
  // A store of one value, which is no part of copying a structure.
  bool stores_alone = false;
  bool in_loop = false;

  auto operator<=>(const Role&) const = default;
};

// The variable that an address was computed from, where only one is possible.
struct Provenance {
  // Within the function's frame.
  Span local;
  // Of an `extern __shared__` array, if the kernel has several.
  std::string_view dynamic_name;
};

// Each is by instruction.
struct KernelRoles {
  std::vector<Role> roles;
  std::vector<Provenance> provenances;
  bool has_volatile = false;
};

KernelRoles find_roles(const lower::Program& program);

}  // namespace warplab::check
