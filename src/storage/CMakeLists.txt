find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
warplab_library(storage warplab_support)
target_include_directories(warplab_storage SYSTEM PRIVATE "${XXHASH_INCLUDE_DIR}")
