// Names for the runtime's objects in NVIDIA's profilers; see nvToolsExt.h.
#pragma once

#include "cuda_runtime_api.h"
#include "nvToolsExt.h"

#pragma GCC system_header

static inline void nvtxNameCudaDeviceA(int device, const char* name) {}
static inline void nvtxNameCudaStreamA(cudaStream_t stream, const char* name) {}
static inline void nvtxNameCudaEventA(cudaEvent_t event, const char* name) {}
