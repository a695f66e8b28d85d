#pragma once

#include "debug/history/runs.h"

namespace warplab::debug {

// One instruction's accesses to one state space, or those of a copy or a library's call.
struct Store {
  Space space = Space::Global;
  // Bytes for each thread.
  u64 size = 0;
  // Without a pattern.
  exec::Addresses addresses;
  // It wrote nothing outside these.
  u64 begin = 0;
  u64 end = 0;
  // `other` has all the bytes between those, rather than each thread's.
  bool is_dense = false;
  // What the memory held before; while it is undone, what it held after. Null if none was kept.
  std::byte* other = nullptr;
  // For a store that no thread made.
  const memory::AddressSpace* memory = nullptr;
  bool is_atomic = false;
};

// Something wrong, which is worth stopping at.
struct Alarm {
  enum class Kind : u8 { Finding, Fault, Nan };

  Kind kind = Kind::Fault;
  // Such as `race`.
  std::string name;
  std::string text;
  // With a finding's other places and its advice.
  std::string details;
  SourceLine where;
  unsigned thread = 0;
};

struct Event {
  enum class Kind : u8 { Place, Store, Load, Exit, Alarm };

  Kind kind = Kind::Place;
  // Both are null for what the host did. Then a store has an `alarm` too, which says who made it.
  BlockRun* block = nullptr;
  const ThreadSet* threads = nullptr;
  Stack stack;
  const Store* store = nullptr;
  const Alarm* alarm = nullptr;

  bool involves(const BlockRun* of, unsigned thread) const {
    return block == of && block != nullptr && has_thread(*threads, thread);
  }
};

// Some bytes that a variable or an element occupies.
struct Cell {
  Space space = Space::Global;
  u64 address = 0;
  u64 size = 0;
  // Shared and local memory have an owner.
  std::shared_ptr<const BlockRun> block;
  unsigned thread = 0;
  // It follows a variable from register to register, so not every store to it is an assignment.
  bool is_copy = false;
};

// The threads with which the event wrote to the cell, in their order; 0 for the host.
ThreadSet writers_of(const Event& event, const Cell& cell);
// A remark if there are several, since the history cannot tell what each did.
std::string among(const ThreadSet& writers);

}  // namespace warplab::debug
