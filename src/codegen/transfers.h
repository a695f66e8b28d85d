#pragma once

#include "codegen/strip_loop.h"

namespace warplab::codegen {

using Vectors = std::vector<llvm::Value*>;

inline constexpr i64 kLineBytes = 64;

inline std::vector<i64> strided(unsigned lanes, i64 stride) {
  std::vector<i64> offsets;
  for (unsigned lane = 0; lane < lanes; ++lane) offsets.push_back(lane * stride);
  return offsets;
}

// Moves one strip's elements between vectors and host memory that is known to be there. Each lane
// has `parts` elements side by side, and there is one vector for each part. Offsets are in bytes.
class Transfers {
 public:
  // Memory that `is_private` belongs to this worker, so a store may write old values back.
  Transfers(StripLoop& loop, unsigned element_bytes, unsigned parts, bool is_private);

  // Stores the values, or loads them if there are none. Every lane's elements must be there,
  // running or not. If `streams` is given and holds, the strip is whole lines, which a store sends
  // past the CPU's caches.
  Vectors move(llvm::Value* start, llvm::ArrayRef<i64> offsets, const Vectors& values,
               llvm::Value* streams = nullptr);
  // The same for offsets of 32 bits, of which only the running lanes' are valid.
  Vectors move_each(llvm::Value* start, llvm::Value* offsets, const Vectors& values);

 private:
  Vectors load(llvm::Value* start, llvm::ArrayRef<i64> offsets);
  void store(llvm::Value* start, llvm::ArrayRef<i64> offsets, const Vectors& values,
             llvm::Value* streams);
  Vectors gather(llvm::Value* start, llvm::Value* offsets);
  // Loads `length` elements at each place, and picks each lane's from among them all.
  Vectors load_and_pick(llvm::ArrayRef<llvm::Value*> places, unsigned length,
                        llvm::function_ref<int(unsigned lane, unsigned part)> position);
  void store_each(llvm::Value* start, llvm::Value* offsets, const Vectors& values,
                  llvm::Value* lanes);

  StripLoop& loop_;
  Unit& unit_;
  Builder& at_;
  const unsigned element_bytes_;
  const unsigned parts_;
  const bool is_private_;
  llvm::Type* const element_;
};

struct PlacedLanes {
  // From the window's start, in 32 bits.
  llvm::Value* offsets = nullptr;
  // The lanes whose access is aligned and inside the window.
  llvm::Value* is_valid = nullptr;
};

// Finds a strip's addresses in a window, which is aligned and no larger than jit::kLargestWindow.
PlacedLanes place_lanes(StripLoop& loop, llvm::Value* addresses, llvm::Value* window_address,
                        llvm::Value* window_size, u32 bytes);

}  // namespace warplab::codegen
