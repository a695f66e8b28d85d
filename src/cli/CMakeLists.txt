find_package(CLI11 REQUIRED)
warplab_library(cli warplab_serve warplab_teach warplab_toolchain warplab_report warplab_gpu CLI11::CLI11)
set_source_files_properties(command_line.cc PROPERTIES COMPILE_DEFINITIONS
                            WARPLAB_VERSION="${PROJECT_VERSION}")
# Parsing a command line takes microseconds; optimising the parser takes many seconds.
set_source_files_properties(command_line.cc PROPERTIES COMPILE_OPTIONS -O0)

get_target_property(sources warplab_cli SOURCES)
list(FILTER sources EXCLUDE REGEX "/main\\.cc$")
set_target_properties(warplab_cli PROPERTIES SOURCES "${sources}")

add_executable(warplab main.cc)
target_link_libraries(warplab PRIVATE warplab_cli)
set_target_properties(warplab PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
add_custom_command(TARGET warplab POST_BUILD
  COMMAND "${CMAKE_COMMAND}" -E create_symlink warplab "${PROJECT_BINARY_DIR}/bin/warplab-nvcc")
