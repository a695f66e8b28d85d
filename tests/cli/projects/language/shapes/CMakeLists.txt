add_library(shapes SHARED ramp.cu)
target_compile_definitions(shapes PRIVATE "SLOPE=(1 + 2)")
