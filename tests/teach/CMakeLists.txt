set(cache "WARPLAB_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache")

add_test(NAME teach.exercises COMMAND warplab grade --prove)
set_tests_properties(teach.exercises PROPERTIES ENVIRONMENT "${cache}" PROCESSORS 2 TIMEOUT 1800)
