cuda_add_library(kernels kernel.cu twice.cu)
add_executable(doubling main.c)
target_link_libraries(doubling kernels ${CUDA_LIBRARIES} ${CUDA_CUBLAS_LIBRARIES})
add_test(NAME doubling COMMAND doubling)
