# Whole programs, run by the built command. Their recorded output comes from a real GPU.

# warplab_program_test(NAME SOURCE [NEEDS_NVCC] [COMPILER clang] [EXPECTED FILE] [OPTIONS ...])
#
# Runs SOURCE under `warplab run`, with the flags of a first line "// flags: ...", and requires
# status 0 and the recorded standard output: EXPECTED, or the .out file beside SOURCE, or "stdout"
# in the .json file beside it. It does so interpreted, and with every kernel compiled. Where there is
# no nvcc, a NEEDS_NVCC test is reported as skipped.
function(warplab_program_test name source)
  cmake_parse_arguments(PARSE_ARGV 2 test "NEEDS_NVCC" "COMPILER;EXPECTED" "OPTIONS")
  cmake_path(ABSOLUTE_PATH source NORMALIZE)
  if(test_NEEDS_NVCC)
    set(test_COMPILER nvcc)
  endif()
  if(test_COMPILER)
    list(APPEND test_OPTIONS --compiler ${test_COMPILER})
  endif()
  add_test(NAME "programs.${name}"
           COMMAND "${CMAKE_COMMAND}" "-DWARPLAB=$<TARGET_FILE:warplab>" "-DSOURCE=${source}"
                   "-DEXPECTED=${test_EXPECTED}" "-DOPTIONS=${test_OPTIONS}"
                   "-DACTUAL=${CMAKE_CURRENT_BINARY_DIR}/${name}.actual"
                   -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/compare_output.cmake")
  set_tests_properties("programs.${name}" PROPERTIES TIMEOUT 600
                       SKIP_REGULAR_EXPRESSION "skipped for want of nvcc"
                       ENVIRONMENT "WARPLAB_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache")
endfunction()

set(hardware "${PROJECT_SOURCE_DIR}/tests/hardware")
set(as_recorded -O3 -std=c++17 -arch=sm_90)

foreach(padding IN ITEMS a ab abc abcd)
  warplab_program_test(ptx_length_${padding} ptx_length.cu COMPILER clang
                       OPTIONS -DPADDING=${padding})
endforeach()

warplab_program_test(printf_reconverge printf_reconverge.cu NEEDS_NVCC)
warplab_program_test(clang.printf_reconverge printf_reconverge.cu COMPILER clang)

file(GLOB instruction_programs CONFIGURE_DEPENDS "${hardware}/isa/*.cu" "instructions/*.cu")
foreach(program IN LISTS instruction_programs)
  cmake_path(GET program STEM name)
  warplab_program_test(isa_${name} "${program}" NEEDS_NVCC OPTIONS ${as_recorded})
  # That one needs the toolkit's <cuda/barrier> and <cuda/pipeline>.
  if(NOT name STREQUAL "async_copy")
    warplab_program_test(clang.isa_${name} "${program}" COMPILER clang OPTIONS ${as_recorded})
  endif()
endforeach()

file(GLOB counters CONFIGURE_DEPENDS "${hardware}/counters/*.cu")
foreach(source IN LISTS counters)
  cmake_path(GET source STEM name)
  warplab_program_test(counters.${name} "${source}" NEEDS_NVCC OPTIONS ${as_recorded})
  warplab_program_test(clang.counters.${name} "${source}" COMPILER clang OPTIONS ${as_recorded})
endforeach()

# warplab's own headers.
warplab_program_test(clang.math headers/math.cu COMPILER clang)
warplab_program_test(clang.fp8 headers/fp8.cu COMPILER clang)
warplab_program_test(clang.groups headers/groups.cu COMPILER clang)

foreach(name IN ITEMS cublas cublas_modes cublas_tensor cufft curand curand_device cusparse)
  set(source "${hardware}/libraries/${name}.cu")
  warplab_program_test(libraries.${name} "${source}" NEEDS_NVCC)
  warplab_program_test(clang.libraries.${name} "${source}" COMPILER clang)
endforeach()
