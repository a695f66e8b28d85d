# A project as its author would write it for a GPU. It must never learn of warplab.
cmake_minimum_required(VERSION 3.24)
set(CMAKE_CUDA_ARCHITECTURES native CACHE STRING "")
project(language LANGUAGES CXX CUDA)

option(WITH_THRUST "Build the part that needs Thrust" ON)
set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
find_package(CUDAToolkit REQUIRED)

enable_testing()
add_subdirectory(core)
add_subdirectory(shapes)
if(WITH_THRUST)
  add_subdirectory(reversing)
endif()
add_subdirectory(tests)
