// Books include the driver API's header out of habit. warplab has no driver API, so only its
// version is here, and its names for what the runtime has too.
#pragma once

#define CUDA_VERSION 13000

typedef unsigned long long CUdeviceptr;
typedef struct CUstream_st* CUstream;
typedef struct CUevent_st* CUevent;
