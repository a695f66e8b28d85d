#pragma once

namespace llvm {
class Module;
}

namespace warplab::passes {

// LLVM would copy a printf into both arms of an `if` before it, and a warp's lanes would then print
// out of order. Marked as work that the lanes do together, it stays in one place, as with nvcc.
void keep_prints_together(llvm::Module& module);

// clang 19 has no __grid_constant__, and copies a parameter whose address is taken to local memory,
// where the copy engine cannot read a tensor map. The first turns warplab's annotation into an
// attribute, and the second, after optimising, takes the address with inline PTX.
void mark_grid_constants(llvm::Module& module);
void keep_grid_constants_in_place(llvm::Module& module);

// LLVM would copy or clear an aligned float4 eight bytes at a time, where nvcc uses one access of
// sixteen, and the profiler counts accesses. Such a memcpy or memset becomes a vector's.
void widen_copies(llvm::Module& module);

// Loads a float4 or the like through a pointer in one piece. Its four members would be merged with
// the narrow loads of another branch.
void keep_vector_loads_whole(llvm::Module& module);

// A load that LLVM moves out of a loop loses its source line, and reports would blame the line
// before it. It gets that of the first instruction that uses its value.
void restore_lines_of_loads(llvm::Module& module);

// clang 19 has no __cluster_dims__, so warplab's headers make it an annotation, which the back end
// drops. Each becomes a comment in the PTX: "// warplab_cluster_dims KERNEL 2 1 1".
void note_cluster_dims(llvm::Module& module);

}  // namespace warplab::passes
