# The program that compiles hot kernels, and the bitcode of the lane functions that it inlines.
# They are found by their mangled names, so one compiler must build both the engine and the bitcode.
find_program(LLVM_LINK NAMES llvm-link-19 llvm-link)
find_program(LLVM_EXTRACT NAMES llvm-extract-19 llvm-extract)
find_path(LLVM_19_HEADERS llvm/IR/IRBuilder.h HINTS "${CMAKE_SYSROOT}/usr/lib/llvm-19/include")
find_library(LLVM_19_LIBRARY LLVM-19 HINTS "${CMAKE_SYSROOT}/usr/lib/llvm-19/lib")
if(NOT (CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND CMAKE_CXX_COMPILER_VERSION MATCHES "^19\\."
        AND LLVM_LINK AND LLVM_EXTRACT AND LLVM_19_HEADERS AND LLVM_19_LIBRARY))
  message(STATUS "Not built by clang 19 beside its LLVM: kernels will be interpreted")
  return()
endif()

set(families address_queries approximate bit_manipulation comparisons conversions extended_integer
             float_selection floating half_precision integer logic moves packing predicates)
list(TRANSFORM families REPLACE ".+" "../exec/instructions/\\0.cc")
add_library(lane_functions OBJECT EXCLUDE_FROM_ALL ${families})
target_include_directories(lane_functions PRIVATE "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(lane_functions PRIVATE fmt::fmt)
target_compile_definitions(lane_functions PRIVATE WARPLAB_BITCODE)
target_compile_options(lane_functions PRIVATE -emit-llvm -O2 -g0 -fno-vectorize -fno-slp-vectorize
                                              -fno-sanitize=all -w)
set_target_properties(lane_functions PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

set(folder "${PROJECT_BINARY_DIR}/lib/warplab")
add_custom_command(OUTPUT "${folder}/lanes.bc"
  COMMAND "${LLVM_LINK}" $<TARGET_OBJECTS:lane_functions> -o all.bc
  COMMAND "${LLVM_EXTRACT}" "--rfunc=10in_bitcodeE" all.bc -o "${folder}/lanes.bc"
  DEPENDS lane_functions $<TARGET_OBJECTS:lane_functions> COMMAND_EXPAND_LISTS VERBATIM)

file(GLOB sources CONFIGURE_DEPENDS "*.cc")
add_executable(warplab-codegen ${sources} "${folder}/lanes.bc")
target_include_directories(warplab-codegen PRIVATE "${PROJECT_SOURCE_DIR}/src")
target_include_directories(warplab-codegen SYSTEM PRIVATE "${LLVM_19_HEADERS}")
# Nearly all of its time is spent inside LLVM.
target_compile_options(warplab-codegen PRIVATE -O1 -fno-sanitize=all)
target_link_options(warplab-codegen PRIVATE -fno-sanitize=all)
target_link_libraries(warplab-codegen PRIVATE "${LLVM_19_LIBRARY}" fmt::fmt)
# Cached code is valid while the program is unchanged, so it changes with the bitcode.
set_target_properties(warplab-codegen PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${folder}"
                      INSTALL_RPATH_USE_LINK_PATH ON LINK_DEPENDS "${folder}/lanes.bc")
install(TARGETS warplab-codegen RUNTIME DESTINATION lib/warplab)
install(FILES "${folder}/lanes.bc" DESTINATION lib/warplab)
