# Without src/codegen, kernels are only interpreted.
if(TARGET warplab-codegen)
  warplab_library(jit warplab_exec warplab_storage ${CMAKE_DL_LIBS})
  target_compile_definitions(warplab_jit PUBLIC WARPLAB_JIT)
  # That sanitizer reads a signature in front of every function called, and generated code has none.
  target_compile_options(warplab_jit PRIVATE -fno-sanitize=function)
else()
  add_library(warplab_jit INTERFACE)
endif()
