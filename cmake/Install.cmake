# `cmake --install`. The command finds lib/warplab from its own place, so any prefix works and the
# result can be moved.
install(TARGETS warplab RUNTIME DESTINATION bin)
install(FILES "${PROJECT_BINARY_DIR}/bin/warplab-nvcc" DESTINATION bin)
install(TARGETS cudart12 cudart13 LIBRARY DESTINATION lib/warplab)
install(FILES "${PROJECT_BINARY_DIR}/lib/warplab/libcudart.so" DESTINATION lib/warplab)
install(DIRECTORY include DESTINATION lib/warplab)
install(DIRECTORY docs examples DESTINATION share/doc/warplab)
install(FILES README.md LICENSE DESTINATION share/doc/warplab)
install(FILES cmake/warplab.cmake DESTINATION share/warplab)
