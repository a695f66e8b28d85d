warplab_library(serve warplab_teach)

# Debian builds cpp-httplib as a library; elsewhere it is one header.
find_package(PkgConfig REQUIRED)
pkg_check_modules(httplib IMPORTED_TARGET cpp-httplib)
if(httplib_FOUND)
  target_link_libraries(warplab_serve PRIVATE PkgConfig::httplib)
else()
  find_path(HTTPLIB_INCLUDE_DIR httplib.h REQUIRED)
  target_include_directories(warplab_serve SYSTEM PRIVATE "${HTTPLIB_INCLUDE_DIR}")
endif()

# Like the rest of src/teach, it spends its time waiting for other processes.
target_compile_options(warplab_serve PRIVATE -O0)
warplab_compile_by_folder(warplab_serve)

# The build tree has the shape of an installation. `make site` builds what this link points to.
set(course "${PROJECT_SOURCE_DIR}/site/.vitepress/dist")
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/warplab")
file(CREATE_LINK "${course}" "${PROJECT_BINARY_DIR}/share/warplab/course" SYMBOLIC)
install(DIRECTORY "${course}/" DESTINATION share/warplab/course OPTIONAL)
