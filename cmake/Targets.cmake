# How a folder of src/ becomes a library and a folder of tests/ a test program.

# The host compiler must not fuse a multiply and an add: PTX says where that happens.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -ffp-contract=off
                    -fno-math-errno)

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # So that another checkout, such as CI's, finds the same entries.
  set(CMAKE_CXX_COMPILER_LAUNCHER env "CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}" "${CCACHE}")
endif()

# Everything that users run, without the tests.
add_custom_target(product)

# Most of a file's compile time, and nearly all of clang-tidy's, goes on the standard headers. So the
# files of one folder are compiled as one, and their file-local names must differ.
option(WARPLAB_UNITY "Compile each folder as one file; turn it off for quick edits" ON)

function(warplab_compile_by_folder target)
  get_target_property(sources ${target} SOURCES)
  get_target_property(base ${target} SOURCE_DIR)
  # For a small library whose subfolders would each cost more than their code.
  get_target_property(one_unit ${target} WARPLAB_ONE_UNIT)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY "${base}")
    cmake_path(GET source PARENT_PATH folder)
    if(one_unit)
      set(folder "${base}")
    endif()
    cmake_path(GET folder FILENAME group)
    # Each family of instructions takes long to optimise, and has its own `add`.
    if(NOT group STREQUAL "instructions")
      set_source_files_properties("${source}" TARGET_DIRECTORY ${target}
                                  PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
  list(LENGTH sources count)
  if(WARPLAB_UNITY AND count GREATER 1)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  endif()
endfunction()

# Without unity builds, the libraries share one precompiled copy of those headers.
function(warplab_share_headers target)
  get_target_property(type ${target} TYPE)
  if(WARPLAB_UNITY OR NOT type MATCHES "STATIC|OBJECT" OR target MATCHES "passes")
    return()
  endif()
  if(NOT TARGET warplab_headers)
    file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/headers.cc" CONTENT "")
    add_library(warplab_headers OBJECT "${PROJECT_BINARY_DIR}/headers.cc")
    target_link_libraries(warplab_headers PRIVATE fmt::fmt)
    target_precompile_headers(warplab_headers PRIVATE <algorithm> <chrono> <cmath> <deque> <expected>
                              <filesystem> <fmt/format.h> <functional> <map> <memory> <mutex>
                              <nlohmann/json.hpp> <set> <span> <unordered_map> <variant>)
  endif()
  target_precompile_headers(${target} REUSE_FROM warplab_headers)
endfunction()

function(warplab_add_parts folder)
  file(GLOB parts CONFIGURE_DEPENDS "${folder}/*/CMakeLists.txt")
  foreach(part IN LISTS parts)
    cmake_path(GET part PARENT_PATH directory)
    add_subdirectory("${directory}")
    get_directory_property(targets DIRECTORY "${directory}" BUILDSYSTEM_TARGETS)
    foreach(target IN LISTS targets)
      warplab_compile_by_folder(${target})
      get_target_property(optional ${target} EXCLUDE_FROM_ALL)
      if(folder STREQUAL "src" AND NOT optional)
        warplab_share_headers(${target})
        add_dependencies(product ${target})
      endif()
    endforeach()
  endforeach()
endfunction()

# warplab_library(NAME dependencies...) builds this folder's sources as warplab_NAME.
function(warplab_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "*.cc")
  add_library(warplab_${name} STATIC ${sources})
  target_include_directories(warplab_${name} PUBLIC "${PROJECT_SOURCE_DIR}/src")
  target_link_libraries(warplab_${name} PUBLIC ${ARGN})
endfunction()

# warplab_test(NAME dependencies...) builds this folder's GoogleTest sources as NAME_tests.
function(warplab_test name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "*.cc")
  add_executable(${name}_tests ${sources})
  target_include_directories(${name}_tests PRIVATE "${PROJECT_SOURCE_DIR}/tests")
  target_compile_definitions(${name}_tests PRIVATE WARPLAB_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  # Test bodies take longer to optimise than to run.
  target_compile_options(${name}_tests PRIVATE -O0)
  target_link_libraries(${name}_tests PRIVATE GTest::gtest_main GTest::gmock ${ARGN})
  gtest_discover_tests(${name}_tests TEST_PREFIX "${name}." DISCOVERY_MODE PRE_TEST
                       DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)
endfunction()
