# The whole of warplab as WebAssembly: `cmake --preset engine`. browser/ packs it and runs it.

include(cmake/WebAssembly.cmake)
use_headers_of(boost CLI dwarf.h toml++ xxhash.h)
include_directories(SYSTEM include)
add_compile_definitions(NDEBUG _GNU_SOURCE WARPLAB_VERSION="${PROJECT_VERSION}")
# Safari knows only the older form of exceptions. Kernels may run while a program's statics go.
set(exceptions -fwasm-exceptions "SHELL:-mllvm -wasm-use-legacy-eh")
add_compile_options(-fno-c++-static-destructors "-DTEMP_FAILURE_RETRY(call)=(call)")
set(CMAKE_CXX_LINK_EXECUTABLE "${emscripten}/bin/wasm-ld <LINK_FLAGS> <OBJECTS> <LINK_LIBRARIES> -o <TARGET>")
# src/wasm/system comes first, and replaces some of emscripten's functions.
add_link_options(--import-undefined --allow-multiple-definition --strip-all --stack-first
                 -z stack-size=8388608 --max-memory=4294901760)

# system_libraries(VARIABLE BITS names...)
function(system_libraries variable bits)
  list(TRANSFORM ARGN PREPEND "${CMAKE_SYSROOT_COMPILE}/lib/wasm${bits}-emscripten/")
  set(${variable} ${ARGN} PARENT_SCOPE)
endfunction()
system_libraries(libraries 64 libstandalonewasm-memgrow.a libstubs.a libc.a libdlmalloc.a
  libcompiler_rt-legacysjlj.a libc++-legacyexcept.a libc++abi-legacyexcept.a libunwind-legacyexcept.a)
system_libraries(start 64 crt1.o)

# part(NAME OPTIMISATION patterns...)
function(part name optimisation)
  wasm_objects(${name} ${ARGN})
  target_compile_options(${name} PRIVATE ${optimisation} -msimd128 ${exceptions})
endfunction()

part(system -Os wasm/system/*.cc)
part(common -Os support/*.cc wasm/libraries/fmt.cc gpu/*.cc ptx/*.cc lower/*.cc source/*.cc
     report/*.cc report/*/*.cc)

# runtime.wasm: CUDA's libraries and those of C and C++, for a program that is loaded beside it.
wasm_objects(executor exec/*.cc exec/*/*.cc memory/*.cc)
# Only exec/numeric/fused_guess.h uses relaxed instructions, and lowering removes them.
target_compile_options(executor PRIVATE -O2 -mrelaxed-simd -fno-exceptions)
target_precompile_headers(executor PRIVATE src/exec/binding/lanewise.h <cmath> <functional>)
part(tools -O2 check/*.cc check/*/*.cc profile/*.cc profile/*/*.cc)
part(debugging -Os debug/*/*.cc wasm/debug/*.cc BUT debug/symbols/libdw)
part(cudart -Os runtime/*.cc runtime/*/*.cc runtime/platform/wasm/*.cc BUT "runtime/abi/(cuda12|driver(_symbols)?\\.|run_time_compiler)")
part(cuda_driver -Os runtime/abi/driver.cc)
wasm_objects(cuda_libraries libraries/*.cc libraries/*/*.cc BUT libraries/product/openblas)
target_compile_options(cuda_libraries PRIVATE -Os -msimd128 -fno-exceptions -fvisibility=default -DEIGEN_MPL2_ONLY)
target_include_directories(cuda_libraries SYSTEM PRIVATE /usr/include/eigen3)

set(exports "${PROJECT_BINARY_DIR}/exports.txt")
execute_process(COMMAND "${CMAKE_NM}" --defined-only --extern-only --format=just-symbols ${libraries}
                OUTPUT_VARIABLE symbols ERROR_QUIET COMMAND_ERROR_IS_FATAL ANY)
string(REPLACE "\n" ";" symbols "${symbols}")
list(FILTER symbols EXCLUDE REGEX "^$|:|emscripten|wasmfs|^__syscall|^__wasi|^__main|^__original_main")
list(TRANSFORM symbols PREPEND --export=)
list(JOIN symbols "\n" symbols)
file(CONFIGURE OUTPUT "${exports}" CONTENT "${symbols}" @ONLY)

add_executable(runtime)
target_link_libraries(runtime PRIVATE system cuda_libraries cuda_driver cudart debugging tools executor common ${libraries})
target_link_options(runtime PRIVATE -mwasm64 --no-entry --export-dynamic --export-table --growable-table
                    --export=__stack_pointer --export-if-defined=__cpp_exception "@${exports}")

# warplab.wasm: the command. src/wasm/command stands for what is left out.
part(command -Os wasm/command/*.cc cli/*.cc cli/full/*.cc teach/*.cc teach/learn/*.cc teach/serve/*.cc
     storage/*.cc toolchain/*.cc toolchain/*/*.cc
     BUT "cli/(main|doctor|cuda_home|full/(commands|grade|main|manual|serve))\\.cc"
         "teach/(bubblewrap|without_namespaces|serve/(guard|server|storage))\\.cc"
         "toolchain/(elf_file|program|compilers/(clang|device_link|discovery|nvcc))\\.cc"
         "toolchain/process/(capture|interruption|keeper|process|usage)\\.cc")
add_executable(warplab)
target_link_libraries(warplab PRIVATE system command common ${start} ${libraries})
target_link_options(warplab PRIVATE -mwasm64)

# It is linked into each exercise's program. Its copies go through memcpy, where `check` sees them.
part(harness_objects -Os teach/harness/*.cc support/*.cc wasm/libraries/fmt.cc)
target_compile_options(harness_objects PRIVATE -fPIC -mno-bulk-memory -mno-bulk-memory-opt)
add_library(warplab_harness STATIC $<TARGET_OBJECTS:harness_objects>)

# The executor's own tests, on the very objects that are shipped.
file(GLOB tests CONFIGURE_DEPENDS tests/exec/*.cc)
list(FILTER tests EXCLUDE REGEX "/manual_test\\.cc$")
set(googletest /usr/src/googletest)
add_executable(exec_tests EXCLUDE_FROM_ALL ${tests} ${googletest}/googletest/src/gtest-all.cc
               ${googletest}/googlemock/src/gmock-all.cc ${googletest}/googlemock/src/gmock_main.cc)
set_target_properties(exec_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(exec_tests PRIVATE tests)
target_include_directories(exec_tests SYSTEM PRIVATE ${googletest}/googletest ${googletest}/googletest/include
                           ${googletest}/googlemock ${googletest}/googlemock/include)
target_compile_definitions(exec_tests PRIVATE GTEST_HAS_STREAM_REDIRECTION=0)
target_compile_options(exec_tests PRIVATE -O0 -mrelaxed-simd -fno-exceptions)
target_link_libraries(exec_tests PRIVATE system executor common ${start} ${libraries})
target_link_options(exec_tests PRIVATE -mwasm64)

# ptxgen.wasm is 32-bit, as clang is.
set(llvm "${browser_tools}/llvm")
file(GLOB llvm_libraries "${llvm}/lib/libLLVM*.a")
system_libraries(narrow_libraries 32 crt1.o libstandalonewasm-nocatch-memgrow.a libstubs.a libc.a
  libdlmalloc.a libcompiler_rt.a libc++-noexcept.a libc++abi-noexcept.a)
wasm_objects(ptxgen_objects wasm/system/*.cc passes/*.cc passes/ptxgen/*.cc support/library_headers.cc
             BUT passes/plugin)
target_include_directories(ptxgen_objects SYSTEM PRIVATE "${llvm}/include" "${llvm}-source/llvm/include")
target_compile_options(ptxgen_objects PRIVATE --target=wasm32-unknown-emscripten -Os -fno-rtti -fno-exceptions)
add_executable(ptxgen)
target_link_libraries(ptxgen PRIVATE ptxgen_objects ${narrow_libraries} ${llvm_libraries})

file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/places.json" CONTENT
     "{\"version\": \"${PROJECT_VERSION}\", \"tools\": \"${browser_tools}\", \"system\": \"${CMAKE_SYSROOT_COMPILE}\"}")
