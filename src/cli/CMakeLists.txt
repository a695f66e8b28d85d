find_package(CLI11 REQUIRED)

# This folder is bin/warplab, and with full/ it is lib/warplab/warplab; main.cc says why.
file(GLOB sources CONFIGURE_DEPENDS "*.cc")
file(GLOB debug_sources CONFIGURE_DEPENDS "debug/*.cc")
file(GLOB full_sources CONFIGURE_DEPENDS "full/*.cc")
list(FILTER sources EXCLUDE REGEX "/main\\.cc$")
list(FILTER full_sources EXCLUDE REGEX "/main\\.cc$")

add_library(warplab_cli STATIC ${sources})
target_link_libraries(warplab_cli PUBLIC warplab_toolchain warplab_report warplab_gpu CLI11::CLI11)
# Unoptimised, the parser would take a tenth of a short program's whole run.
set_source_files_properties(command_line.cc PROPERTIES COMPILE_OPTIONS -Os SKIP_PRECOMPILE_HEADERS ON
                            COMPILE_DEFINITIONS WARPLAB_VERSION="${PROJECT_VERSION}")

add_library(warplab_cli_debug STATIC ${debug_sources})
target_link_libraries(warplab_cli_debug PUBLIC warplab_cli)
target_compile_options(warplab_cli_debug PRIVATE -O0)

add_library(warplab_cli_full STATIC ${full_sources})
target_link_libraries(warplab_cli_full PUBLIC warplab_cli_debug warplab_serve warplab_teach)
# Like src/teach, it spends its time waiting for other processes.
target_compile_options(warplab_cli_full PRIVATE -O0)

add_executable(warplab_full full/main.cc)
target_link_libraries(warplab_full PRIVATE warplab_cli_full)
set_target_properties(warplab_full PROPERTIES OUTPUT_NAME warplab
                      RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/warplab")
add_dependencies(warplab_full passes)

add_executable(warplab main.cc)
target_link_libraries(warplab PRIVATE warplab_cli_debug)
add_dependencies(warplab warplab_full)
set_target_properties(warplab PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
add_custom_command(TARGET warplab POST_BUILD
  COMMAND "${CMAKE_COMMAND}" -E create_symlink warplab "${PROJECT_BINARY_DIR}/bin/warplab-nvcc")
