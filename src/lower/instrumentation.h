#pragma once

#include <memory>
#include <vector>

namespace warplab::lower {

struct Function;

// Adds an observer's own instructions to a function, just before registers get their slots:
// ordinary ones on shadow registers, and `$probe`, which calls Observer::on_probe.
using Rewrite = void (*)(Function&);

// The same, for a lone observer whose instructions depend on its settings.
class Edit {
 public:
  virtual ~Edit() = default;
  virtual void apply(Function& function) const = 0;
};

// What an observer needs. A kernel lowered without it pays nothing for it.
struct Instrumentation {
  bool memory_accesses = false;
  // The observer needs no `on_exit`, and reads no register but a probe's sources.
  bool allows_compiling = false;
  // It reads what a store writes, and may refuse a compiled load.
  bool follows_values = false;
  bool basic_blocks = false;
  // Lays shared arrays far apart, so that an overrun never lands in a neighbour.
  bool spread_shared = false;
  // Runs every instruction lane by lane from its plain definition: the oracle for the fast paths.
  bool plain_definitions = false;
  // They run in this order.
  std::vector<Rewrite> rewrites;
  // It comes after them, and is not merged.
  std::shared_ptr<const Edit> edit;

  // Makes it serve the other's observer too.
  void merge(const Instrumentation& other) {
    // One observer would hear twice of a load that the other has refused.
    const bool clashes =
        memory_accesses && other.memory_accesses && (follows_values || other.follows_values);
    allows_compiling = (allows_compiling || other.allows_compiling) && may_be_compiled() &&
                       other.may_be_compiled() && !clashes;
    follows_values |= other.follows_values;
    memory_accesses |= other.memory_accesses;
    basic_blocks |= other.basic_blocks;
    spread_shared |= other.spread_shared;
    plain_definitions |= other.plain_definitions;
    rewrites.insert(rewrites.end(), other.rewrites.begin(), other.rewrites.end());
  }
  bool may_be_compiled() const {
    return !plain_definitions && (allows_compiling || (!memory_accesses && rewrites.empty()));
  }
  bool operator==(const Instrumentation&) const = default;
};

}  // namespace warplab::lower
