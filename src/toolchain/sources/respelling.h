#pragma once

#include <map>
#include <string>
#include <string_view>

namespace warplab::toolchain {

// CUDA source with what only nvcc accepts spelt as clang wants it, on the same lines:
//
//   k << <1, 2 >> > ()                     as Visual Studio formats a launch
//   k<<<{2, 2}, {16, 16}>>>()              braces for a dim3
//   asm("mov.u32 %0, %laneid;" : ...)      a register's name with a single %
//   __shared__ Vector tile[32];            a constructor, which nvcc does not run
//   #pragma unroll                         where no loop follows
//
// `other_code` is that of the program's other files, which may define its classes.
std::string respelt_for_clang(std::string_view text, std::string_view other_code = {});

// What takes the place of the character at each position.
using Edits = std::map<std::size_t, std::string>;

void leave_shared_unconstructed(std::string_view code, std::string_view other_code, Edits& edits);

}  // namespace warplab::toolchain
