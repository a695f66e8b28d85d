# Without AsmJit, or on another CPU, kernels are only interpreted.
include(CheckCXXSourceCompiles)
find_library(ASMJIT_LIBRARY asmjit)
if(ASMJIT_LIBRARY AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  # Releases from late 2025 on have renamed their functions.
  check_cxx_source_compiles("#include <asmjit/x86.h>
    using Works = decltype(static_cast<asmjit::x86::Compiler*>(nullptr)->newYmm());
    int main() {}" WARPLAB_HAS_ASMJIT)
endif()

if(WARPLAB_HAS_ASMJIT)
  warplab_library(jit warplab_exec ${ASMJIT_LIBRARY})
  target_compile_definitions(warplab_jit PUBLIC WARPLAB_JIT PRIVATE ASMJIT_STATIC)
  # That sanitizer reads a signature in front of every function called, and generated code has none.
  target_compile_options(warplab_jit PRIVATE $<$<CXX_COMPILER_ID:Clang>:-fno-sanitize=function>)
else()
  message(STATUS "No usable AsmJit: kernels will be interpreted")
  add_library(warplab_jit INTERFACE)
endif()
