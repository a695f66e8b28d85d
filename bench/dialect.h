// Lets one kernel be both CUDA and OpenCL C.
#ifdef __OPENCL_VERSION__
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define KERNEL kernel void
#define GLOBAL global
#define SHARED local
#define BARRIER() barrier(CLK_LOCAL_MEM_FENCE)
#define THREAD_X ((int)get_local_id(0))
#define THREAD_Y ((int)get_local_id(1))
#define BLOCK_X ((int)get_group_id(0))
#define BLOCK_Y ((int)get_group_id(1))
#define INDEX_X ((int)get_global_id(0))
#define INDEX_Y ((int)get_global_id(1))
#define ALL_THREADS ((int)get_global_size(0))
#define atomicAdd atomic_add
#define atomicMax atomic_max
#define __popc popcount
#define expf exp
#define logf log
#define sqrtf sqrt
#define rsqrtf rsqrt
#define tanhf tanh
#define cosf cos
#define sinf sin
#define fabsf fabs
#define fmaxf fmax
#define fminf fmin
#define floorf floor
#else
#define KERNEL __global__ void
#define GLOBAL
#define SHARED __shared__
#define BARRIER() __syncthreads()
#define THREAD_X ((int)threadIdx.x)
#define THREAD_Y ((int)threadIdx.y)
#define BLOCK_X ((int)blockIdx.x)
#define BLOCK_Y ((int)blockIdx.y)
#define INDEX_X ((int)(blockIdx.x * blockDim.x + threadIdx.x))
#define INDEX_Y ((int)(blockIdx.y * blockDim.y + threadIdx.y))
#define ALL_THREADS ((int)(gridDim.x * blockDim.x))
#endif
