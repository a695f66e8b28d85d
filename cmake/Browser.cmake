# The engine as WebAssembly modules for the course's labs: `cmake --preset wasm`.

# These libraries serve as headers alone. Each is linked into a folder of its own, since the host's
# include folder also holds the host's C library.
set(browser_include "${PROJECT_BINARY_DIR}/include")
file(MAKE_DIRECTORY "${browser_include}")
foreach(library IN ITEMS fmt nlohmann)
  find_file(${library}_folder ${library} PATHS /usr/local/include /usr/include REQUIRED)
  file(CREATE_LINK "${${library}_folder}" "${browser_include}/${library}" SYMBOLIC)
endforeach()
include_directories(src)
include_directories(SYSTEM "${browser_include}")
add_compile_definitions(FMT_HEADER_ONLY FMT_STATIC_THOUSANDS_SEPARATOR=',' JSON_NO_IO)
set(CMAKE_POSITION_INDEPENDENT_CODE OFF)

# browser_module(NAME patterns...) builds NAME.wasm from the files of src/ that match.
function(browser_module name)
  list(TRANSFORM ARGN PREPEND "${PROJECT_SOURCE_DIR}/src/")
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  add_executable(${name} ${sources})
  set_target_properties(${name} PROPERTIES SUFFIX .wasm)
  target_link_libraries(${name} PRIVATE browser_common)
  target_link_options(${name} PRIVATE -mexec-model=reactor
                      "LINKER:--strip-all,--stack-first,-z,stack-size=1048576")
endfunction()

file(GLOB common_sources CONFIGURE_DEPENDS src/support/*.cc src/gpu/*.cc src/wasm/*.cc)
add_library(browser_common OBJECT ${common_sources})

# The five labs that are pure arithmetic get a small module of their own.
browser_module(model wasm/model/*.cc)
set_target_properties(model browser_common PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

# The stepper's kernels need few instruction families; the rest would multiply its size.
set(families barriers control integer loads logic moves predicates
             special_registers stores warp)
list(TRANSFORM families REPLACE ".+" "exec/instructions/\\0.cc")
browser_module(stepper wasm/stepper/*.cc ptx/*.cc lower/*.cc exec/*.cc memory/address_space.cc
               ${families})
target_compile_options(stepper PRIVATE -Wno-pass-failed)
warplab_compile_by_folder(stepper)
target_precompile_headers(stepper PRIVATE src/exec/instructions/table.h)
