// Barriers and fences. __syncthreads() itself is built into clang.
#pragma once

#include "warplab/qualifiers.h"

WARPLAB_DEVICE int __syncthreads_count(int predicate) { return __nvvm_bar0_popc(predicate); }
WARPLAB_DEVICE int __syncthreads_and(int predicate) { return __nvvm_bar0_and(predicate); }
WARPLAB_DEVICE int __syncthreads_or(int predicate) { return __nvvm_bar0_or(predicate); }
WARPLAB_DEVICE void __barrier_sync(unsigned barrier) { __nvvm_barrier_sync(barrier); }
WARPLAB_DEVICE void __barrier_sync_count(unsigned barrier, unsigned threads) {
  __nvvm_barrier_sync_cnt(barrier, threads);
}
WARPLAB_DEVICE void __syncwarp(unsigned mask = 0xffffffff) { __nvvm_bar_warp_sync(mask); }

WARPLAB_DEVICE void __threadfence_block() { asm volatile("membar.cta;" ::: "memory"); }
WARPLAB_DEVICE void __threadfence() { asm volatile("membar.gl;" ::: "memory"); }
WARPLAB_DEVICE void __threadfence_system() { asm volatile("membar.sys;" ::: "memory"); }

#if WARPLAB_SINCE_SM(90)
// The two ends of a programmatic dependent launch.
WARPLAB_DEVICE void cudaTriggerProgrammaticLaunchCompletion() {
  asm volatile("griddepcontrol.launch_dependents;");
}
WARPLAB_DEVICE void cudaGridDependencySynchronize() {
  asm volatile("griddepcontrol.wait;" ::: "memory");
}
#endif

WARPLAB_DEVICE void __nanosleep(unsigned nanoseconds) {
  asm volatile("nanosleep.u32 %0;" ::"r"(nanoseconds));
}
