set(cache "WARPLAB_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache")

add_test(NAME teach.exercises COMMAND warplab grade --prove)
set_tests_properties(teach.exercises PROPERTIES ENVIRONMENT "${cache}" PROCESSORS 2 TIMEOUT 1800)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
foreach(name IN ITEMS class learn sandbox sets submissions)
  add_test(NAME teach.${name} COMMAND Python3::Interpreter -B -m unittest test_${name}
           WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set_tests_properties(teach.${name} PROPERTIES ENVIRONMENT "${cache}" TIMEOUT 900
                       ENVIRONMENT_MODIFICATION "PATH=path_list_prepend:${PROJECT_BINARY_DIR}/bin")
endforeach()
