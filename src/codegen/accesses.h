#pragma once

#include <set>

#include "codegen/algebra.h"
#include "codegen/transfers.h"

namespace warplab::codegen {

// A load or a store, and what is known of its address.
struct Access {
  Access(const jit::Step& of, const Value& held, Algebra& algebra);

  u32 bytes() const { return step.element_bytes * parts; }
  bool is_store() const { return step.kind == jit::Step::Kind::Store; }
  bool is_local() const { return space == ptx::Space::Local; }
  // Every strip's lanes are laid out alike, so that one check in the prelude serves all.
  bool is_regular() const;

  const jit::Step& step;
  const u32 parts;
  ptx::Space space;
  // Its register, before any displacement.
  const std::pair<llvm::Value*, const Table*> pointer;
  // As the instruction names it, and within `space`.
  Value named;
  Value address;
};

// The loads and stores of one segment. A loop takes them strip by strip, where the interpreter
// takes each for all threads, so they may share it only if none could see another's bytes change.
class Accesses {
 public:
  Accesses(StripLoop& loop, u32 local_top)
      : loop_(loop), unit_(loop.unit), once_(loop.prelude), local_top_(local_top) {}

  bool admit(const Access& access) const;
  std::vector<Value> load(const Access& access);
  void store(const Access& access, llvm::ArrayRef<Value> values);
  // Tells the interpreter and its observer of them. All the prelude's guards must have been tested.
  void announce(u32 segment);

  std::vector<jit::AccessNote> notes;

 private:
  enum class Relation : u8 { Apart, ProbablyApart, Entangled };

  struct Window {
    llvm::Value* address = nullptr;
    llvm::Value* size = nullptr;
    llvm::Value* bytes = nullptr;
  };
  // A regular access in the loop: its first thread's host address, and the bytes that it may touch.
  struct Placed {
    Access access;
    llvm::Value* start = nullptr;
    llvm::Value* lowest = nullptr;
    llvm::Value* end = nullptr;
  };
  // The first irregular access through a register. `distances` are from its first lane.
  struct Located {
    u64 displacement = 0;
    llvm::Value* offsets = nullptr;
    llvm::Value* distances = nullptr;
  };

  static Relation relation(const Access& a, const Access& b);
  Window begin(const Access& access);
  llvm::Value* place(const Access& access);
  std::pair<llvm::Value*, llvm::Value*> extent_of(const Access& access);
  llvm::Value* streams(const Access& access, llvm::Value* start);
  void prefetch(const Access& access, llvm::Value* start, llvm::Value* in_strip,
                llvm::Value* streaming);
  // These store the parts that they are given. Given none, they load them.
  Vectors move(const Access& access, const Vectors& stored);
  Vectors move_irregular(const Access& access, Transfers& transfers, const Vectors& stored);
  Vectors move_local(const Access& access, const Vectors& stored);
  PlacedLanes locate(const Access& access, const Window& window);

  StripLoop& loop_;
  Unit& unit_;
  Builder& once_;
  const u32 local_top_;
  std::vector<Placed> placed_;
  // By register and window.
  std::map<std::pair<decltype(Access::pointer), u32>, Located> located_;
  std::vector<llvm::Value*> observed_;
  std::vector<llvm::Value*> global_stores_;
  std::set<std::pair<u32, const Table*>> prefetched_;
  bool has_irregular_store_ = false;
};

}  // namespace warplab::codegen
