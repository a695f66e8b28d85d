add_executable(squares squares.cu)
set_target_properties(squares PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
target_link_libraries(squares PRIVATE core)
add_test(NAME squares COMMAND squares)

add_executable(ramp ramp.cpp)
target_link_libraries(ramp PRIVATE shapes CUDA::cudart_static)
add_test(NAME ramp COMMAND ramp 8)
# These pass, as they would on a GPU, although the kernel writes past the end.
add_test(NAME overrun COMMAND ramp 9)
add_test(NAME longer_overrun COMMAND ramp 10)
