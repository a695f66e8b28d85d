# The instruction tests on the engine as it is built for the browser, under node.
if(CMAKE_CROSSCOMPILING)
  return()
endif()

set(modules "${PROJECT_SOURCE_DIR}/build/wasm/tests")
set(runner "${CMAKE_CURRENT_SOURCE_DIR}/run_wasi.mjs")

add_test(NAME wasm.build WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
         COMMAND "${CMAKE_COMMAND}" --workflow --preset wasm-tests)
set_tests_properties(wasm.build PROPERTIES FIXTURES_SETUP wasm_modules)

add_test(NAME wasm.exec COMMAND node --no-warnings "${runner}" "${modules}/exec_tests.wasm")
set_tests_properties(wasm.exec PROPERTIES FIXTURES_REQUIRED wasm_modules TIMEOUT 600)

# A recorded program's host code runs natively and its kernels in device.wasm.
add_library(forwarding_runtime MODULE forwarding_runtime.cc
                                      "${PROJECT_SOURCE_DIR}/src/runtime/program/fat_binary.cc")
target_include_directories(forwarding_runtime PRIVATE "${PROJECT_SOURCE_DIR}/tests")
target_include_directories(forwarding_runtime SYSTEM PRIVATE "${PROJECT_SOURCE_DIR}/include")
target_compile_definitions(forwarding_runtime PRIVATE WARPLAB_WASI_RUNNER="${runner}")
target_compile_options(forwarding_runtime PRIVATE -O0)
target_link_libraries(forwarding_runtime PRIVATE warplab_lower PkgConfig::RUNTIME_LIBRARIES)

# Only so that editors and clang-tidy can compile it.
add_library(wasm_device OBJECT EXCLUDE_FROM_ALL modules/device.cc)
target_include_directories(wasm_device PRIVATE "${PROJECT_SOURCE_DIR}/tests")
target_link_libraries(wasm_device PRIVATE warplab_exec)

# forwarded_test(NAME SOURCE DEVICE arguments...) passes the arguments on to warplab_program_test.
function(forwarded_test name source device)
  warplab_program_test(wasm.${name} "${source}" ${ARGN} OPTIONS -O3 -std=c++17 -arch=sm_90)
  # The native test goes first, and leaves the program in the cache.
  set_tests_properties(programs.wasm.${name} PROPERTIES FIXTURES_REQUIRED wasm_modules
                                                        DEPENDS programs.${name})
  # LD_PRELOAD cannot hold a path with a space.
  set_property(TEST programs.wasm.${name} APPEND PROPERTY ENVIRONMENT "WASM_DEVICE=${device}"
               "LD_LIBRARY_PATH=$<TARGET_FILE_DIR:forwarding_runtime>"
               "LD_PRELOAD=$<TARGET_FILE_NAME:forwarding_runtime>")
endfunction()

file(GLOB programs CONFIGURE_DEPENDS ../hardware/isa/*.cu ../programs/instructions/*.cu)
foreach(program IN LISTS programs)
  cmake_path(GET program STEM name)
  forwarded_test(isa_${name} "${program}" "${modules}/device.wasm" NEEDS_NVCC)
  # That one needs the toolkit's <cuda/barrier> and <cuda/pipeline>.
  if(NOT name STREQUAL "async_copy")
    forwarded_test(clang.isa_${name} "${program}" "${modules}/device.wasm" COMPILER clang)
  endif()
endforeach()

# Were the preloading to fail, all of those would pass on the native engine.
forwarded_test(needs_its_device ../hardware/isa/warp.cu /dev/null COMPILER clang)
set_tests_properties(programs.wasm.needs_its_device PROPERTIES DEPENDS programs.clang.isa_warp
                     PASS_REGULAR_EXPRESSION "the WebAssembly device has gone")
