# Builds an unedited CUDA project for warplab:
#
#   cmake -B build --toolchain PREFIX/share/warplab/warplab.cmake
#
# It serves CMake's CUDA language, FindCUDAToolkit and the old FindCUDA alike, by pointing them all
# at a folder that stands in for the toolkit. -DWARPLAB_COMPILER=nvcc|clang|PATH chooses the compiler.

set(WARPLAB_COMPILER "$ENV{WARPLAB_COMPILER}" CACHE STRING
    "The compiler behind warplab-nvcc: nvcc, clang or a path. Empty prefers nvcc.")

# This file is read again for each of CMake's trial projects, which share the main one's folder.
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES WARPLAB_CUDA_HOME)
if(NOT WARPLAB_CUDA_HOME)
  execute_process(
    COMMAND "${CMAKE_COMMAND}" -E env "WARPLAB_COMPILER=${WARPLAB_COMPILER}"
            "${CMAKE_CURRENT_LIST_DIR}/../../bin/warplab" cuda-home "${CMAKE_BINARY_DIR}/warplab-cuda"
    OUTPUT_VARIABLE WARPLAB_CUDA_HOME OUTPUT_STRIP_TRAILING_WHITESPACE
    ERROR_VARIABLE warplab_error RESULT_VARIABLE warplab_status)
  if(NOT warplab_status EQUAL 0)
    message(FATAL_ERROR "warplab cannot stand in for CUDA (${warplab_status}):\n${warplab_error}")
  endif()
endif()

set(CMAKE_CUDA_COMPILER "${WARPLAB_CUDA_HOME}/bin/nvcc" CACHE FILEPATH "CUDA compiler")
set(CUDAToolkit_ROOT "${WARPLAB_CUDA_HOME}" CACHE PATH "Toolkit for FindCUDAToolkit")
set(CUDA_TOOLKIT_ROOT_DIR "${WARPLAB_CUDA_HOME}" CACHE PATH "Toolkit for FindCUDA")
# For find_package(Thrust), and for projects that look for nvcc or libcudart themselves.
list(APPEND CMAKE_PREFIX_PATH "${WARPLAB_CUDA_HOME}")

# Reports name the host's lines too, such as the one that allocated a buffer.
set(CMAKE_C_FLAGS_INIT "-g -fno-optimize-sibling-calls")
set(CMAKE_CXX_FLAGS_INIT "${CMAKE_C_FLAGS_INIT}")
