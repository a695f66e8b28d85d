add_executable(reversing reversing.cu)
set_target_properties(reversing PROPERTIES CUDA_ARCHITECTURES 80-real)
target_link_libraries(reversing PRIVATE shapes)
add_test(NAME reversing COMMAND reversing)
