find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(RUNTIME_LIBRARIES REQUIRED IMPORTED_TARGET GLOBAL libzstd liblz4 libdw libelf)

# Both versions of the library share all but one file. Objects, not an archive, since nothing
# inside refers to the exports.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS "*.cc")
list(FILTER sources EXCLUDE REGEX "/abi/cuda1[23]\\.cc$")
add_library(warplab_runtime OBJECT ${sources})
target_include_directories(warplab_runtime SYSTEM PUBLIC "${PROJECT_SOURCE_DIR}/include")
target_link_libraries(warplab_runtime PUBLIC warplab_check warplab_exec warplab_gpu warplab_memory
                                             warplab_jit warplab_profile warplab_report
                                             PkgConfig::RUNTIME_LIBRARIES Threads::Threads)

set(folder "${PROJECT_BINARY_DIR}/lib/warplab")
foreach(major 12 13)
  configure_file(abi/libcudart.map.in libcudart${major}.map @ONLY)
  add_library(cudart${major} SHARED abi/cuda${major}.cc)
  target_link_libraries(cudart${major} PRIVATE warplab_runtime)
  set_target_properties(cudart${major} PROPERTIES OUTPUT_NAME cudart SUFFIX ".so.${major}"
                                                  LIBRARY_OUTPUT_DIRECTORY "${folder}")
  # Its threads outlive a dlclose; context.cc explains the wrapping.
  target_link_options(cudart${major} PRIVATE
    "LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/libcudart${major}.map"
    "LINKER:--no-undefined,-z,nodelete,--wrap=__cxa_atexit")
endforeach()
add_custom_command(TARGET cudart13 POST_BUILD
  COMMAND "${CMAKE_COMMAND}" -E create_symlink libcudart.so.13 "${folder}/libcudart.so")
