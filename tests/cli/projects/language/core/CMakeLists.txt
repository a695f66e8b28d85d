add_library(core STATIC square.cu tally.cu)
target_include_directories(core PUBLIC .)
set_target_properties(core PROPERTIES CUDA_SEPARABLE_COMPILATION ON CUDA_ARCHITECTURES 80-real)
