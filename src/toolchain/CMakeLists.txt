find_library(ELF_LIBRARY elf REQUIRED)
find_package(Threads REQUIRED)
warplab_library(toolchain warplab_gpu warplab_lower warplab_report warplab_storage ${ELF_LIBRARY} Threads::Threads)
set_target_properties(warplab_toolchain PROPERTIES WARPLAB_ONE_UNIT ON)

# The build tree has the shape of an installation, where the headers lie beside the library.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/lib/warplab")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/include" "${PROJECT_BINARY_DIR}/lib/warplab/include" SYMBOLIC)
