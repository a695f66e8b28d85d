# The code that reads untrusted bytes, under AddressSanitizer and UndefinedBehaviorSanitizer: its
# unit tests, and a short run of each fuzzer from a fixed seed. `make fuzz` runs them for longer.
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang" OR CMAKE_CROSSCOMPILING)
  return()
endif()

set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
set(patterns support/*.cc ptx/*.cc lower/*.cc memory/*.cc gpu/expression.cc
             runtime/program/fat_binary.cc runtime/program/cubin.cc)
list(TRANSFORM patterns PREPEND "${PROJECT_SOURCE_DIR}/src/")
file(GLOB sources CONFIGURE_DEPENDS ${patterns})
add_library(sanitized_readers STATIC ${sources})
target_include_directories(sanitized_readers PUBLIC "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(sanitized_readers PUBLIC fmt::fmt PkgConfig::RUNTIME_LIBRARIES)
# Optimising would take longer than these short runs do; `make fuzz` has its own build.
target_compile_options(sanitized_readers PUBLIC ${sanitizers} -fsanitize=fuzzer-no-link -UNDEBUG
                       -D_GLIBCXX_ASSERTIONS -gline-tables-only $<IF:$<CONFIG:Sanitize>,-O1,-O0>)
target_link_options(sanitized_readers PUBLIC ${sanitizers})

file(GLOB unit_tests CONFIGURE_DEPENDS ../ptx/*.cc ../lower/*.cc ../memory/*.cc)
add_executable(sanitized_tests ${unit_tests})
target_link_libraries(sanitized_tests PRIVATE sanitized_readers GTest::gtest_main GTest::gmock)
add_test(NAME fuzz.sanitized_unit_tests COMMAND sanitized_tests --gtest_brief)
# The linter reads these files through their own targets.
set_target_properties(sanitized_readers sanitized_tests PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

function(warplab_fuzzer name runs)
  add_executable(${name}_fuzzer ${name}_fuzzer.cc)
  target_link_libraries(${name}_fuzzer PRIVATE sanitized_readers)
  target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
  # Named as single files, the seeds are never added to. Comparisons would bring in addresses, which
  # differ from run to run.
  file(GLOB seeds CONFIGURE_DEPENDS "corpus/${name}/*")
  list(JOIN seeds "," seeds)
  add_test(NAME fuzz.${name} COMMAND ${name}_fuzzer -seed=1 -runs=${runs} -use_cmp=0 -verbosity=0
                                     "-seed_inputs=${seeds}")
endfunction()

warplab_fuzzer(ptx 2000)
warplab_fuzzer(fat_binary 20000)
warplab_fuzzer(expression 20000)
