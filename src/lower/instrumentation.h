#pragma once

namespace warplab::lower {

struct Function;

// What an observer needs. A kernel lowered without it pays nothing for it.
struct Instrumentation {
  bool memory_accesses = false;
  // Loads and stores may be reported after the straight-line code around them has run, still in
  // order. That lets them be compiled, but registers and memory will have changed by then.
  bool late_accesses = false;
  bool basic_blocks = false;
  // Lays shared arrays far apart, so that an overrun never lands in a neighbour.
  bool spread_shared = false;
  // Runs every instruction lane by lane from its plain definition: the oracle for the fast paths.
  bool plain_definitions = false;
  // Adds the observer's own instructions to each function, just before registers get their slots:
  // ordinary ones on shadow registers, and `$probe`, which calls Observer::on_probe.
  void (*rewrite)(Function&) = nullptr;

  bool operator==(const Instrumentation&) const = default;
};

}  // namespace warplab::lower
