# A project from before CMake knew CUDA as a language. It must never learn of warplab.
cmake_minimum_required(VERSION 3.5)
project(find_cuda)

find_package(CUDA REQUIRED)
list(APPEND CUDA_NVCC_FLAGS -O2 -gencode arch=compute_30,code=sm_30 -gencode arch=compute_52,code=sm_52)
set(CUDA_SEPARABLE_COMPILATION ON)
include_directories(${CUDA_INCLUDE_DIRS})

enable_testing()
add_subdirectory(src)
