#pragma once

#include <llvm/IR/Constants.h>
#include <llvm/Support/KnownBits.h>

#include <map>
#include <optional>
#include <vector>

#include "support/bits.h"

namespace warplab::codegen {

// How an integer differs from thread to thread: the interpreter's Pattern, known while compiling.
// A strip is as many neighbouring threads as one vector has lanes.
struct Table {
  // By thread, from the first one's value.
  std::vector<i64> offsets;
  i64 lowest = 0;
  i64 highest = 0;
  // The union of the offsets' bits, and the least distance between two.
  u64 used_bits = 0;
  u64 spacing = 0;
  bool ascends = false;
  // Sums with it stay far from overflowing an i64, and one of 32 bits wraps at most once.
  bool is_small = false;

  // Each strip's first offset.
  std::vector<i64> starts;
  std::optional<i64> step;
  // The offsets within a strip, if they are the same in all.
  std::vector<i64> lanes;

  u64 range() const { return static_cast<u64>(highest) - static_cast<u64>(lowest); }
};

// Equal tables are one object.
class Tables {
 public:
  explicit Tables(unsigned strip_lanes) : strip_lanes_(strip_lanes) {}

  // Null if all are 0.
  const Table* intern(std::vector<i64> offsets);

 private:
  unsigned strip_lanes_;
  std::map<std::vector<i64>, Table> tables_;
};

// A guess at what an address was made from. It only chooses between right ways to compile it.
using Origin = i32;
inline constexpr Origin kNoOrigin = 0;
inline constexpr Origin kSharedOrigin = -1;
inline constexpr Origin kLocalOrigin = -2;
inline Origin origin_of_parameter(u64 offset) { return static_cast<Origin>(offset + 1); }

// A value in all the running threads of a block.
struct Value {
  enum class Kind : u8 {
    // Computed once, before the loop over strips. With a table it is affine, and this is its base.
    Scalar,
    // A truth for each thread, all computed before that loop.
    Mask,
    // A vector, computed for each strip.
    Lanes,
  };

  Kind kind = Kind::Scalar;
  llvm::Value* ir = nullptr;
  const Table* table = nullptr;
  // Of a scalar integer.
  llvm::KnownBits known{};
  Origin origin = kNoOrigin;

  bool is_scalar() const { return kind == Kind::Scalar; }
  bool is_lanes() const { return kind == Kind::Lanes; }
  bool is_uniform() const { return is_scalar() && table == nullptr; }
  // Every thread's integer is known while compiling.
  bool is_fixed() const { return is_scalar() && llvm::isa<llvm::ConstantInt>(ir); }
  bool is_constant() const { return is_fixed() && table == nullptr; }
  const llvm::APInt& base() const { return llvm::cast<llvm::ConstantInt>(ir)->getValue(); }
  llvm::APInt in_thread(unsigned thread) const {
    return table == nullptr ? base() : base() + static_cast<u64>(table->offsets[thread]);
  }

  // Of one thread's value.
  llvm::Type* type() const {
    return kind == Kind::Mask ? llvm::Type::getInt1Ty(ir->getContext())
                              : ir->getType()->getScalarType();
  }
  unsigned bits() const { return type()->getScalarSizeInBits(); }
};

}  // namespace warplab::codegen
