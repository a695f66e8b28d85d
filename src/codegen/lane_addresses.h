#pragma once

#include "codegen/strip_loop.h"

namespace warplab::codegen {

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
