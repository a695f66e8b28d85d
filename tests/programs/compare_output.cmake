# The body of warplab_program_test(); see CMakeLists.txt.
cmake_minimum_required(VERSION 3.25)

file(STRINGS "${SOURCE}" first_line LIMIT_COUNT 1)
if(first_line MATCHES "^// flags:(.*)")
  separate_arguments(flags UNIX_COMMAND "${CMAKE_MATCH_1}")
endif()

cmake_path(GET SOURCE PARENT_PATH folder)
cmake_path(GET SOURCE STEM stem)
if(NOT EXPECTED)
  set(EXPECTED "${folder}/${stem}.out")
  if(NOT EXISTS "${EXPECTED}")
    file(READ "${folder}/${stem}.json" recording)
    string(JSON recorded_output GET "${recording}" stdout)
    set(EXPECTED "${ACTUAL}.expected")
    file(WRITE "${EXPECTED}" "${recorded_output}")
  endif()
endif()

foreach(compiling IN ITEMS off eager)
  set(ENV{WARPLAB_JIT} ${compiling})
  execute_process(COMMAND "${WARPLAB}" run --lang en "${SOURCE}" ${flags} ${OPTIONS}
                  WORKING_DIRECTORY "${folder}" INPUT_FILE /dev/null OUTPUT_FILE "${ACTUAL}"
                  ERROR_VARIABLE errors RESULT_VARIABLE status)
  if(errors MATCHES "nvcc was not found|NVIDIA's library was not found")
    message("skipped for want of nvcc")
    return()
  endif()

  execute_process(COMMAND diff --unified --text "${EXPECTED}" "${ACTUAL}"
                  OUTPUT_VARIABLE difference RESULT_VARIABLE differs)
  if(differs OR NOT status EQUAL 0 OR errors MATCHES "could not be compiled")
    message("${difference}${errors}")
    message(FATAL_ERROR "${stem}, compiling ${compiling}: status ${status}; its output is in ${ACTUAL}")
  endif()
endforeach()
