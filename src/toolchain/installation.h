#pragma once

#include "storage/files.h"

// Where warplab's own files are. All follow from the place of the running command, so an
// installation can be moved.
namespace warplab::toolchain {

// The executable that is running: bin/warplab or full_command().
Path own_executable();
// The folder above bin/.
Path installation_prefix();
// Holds libcudart.so.13 and libcudart.so.12.
Path library_folder();
// The executable with every command, to which bin/warplab hands those that it lacks.
Path full_command();
// The CUDA headers for clang.
Path include_folder();
// What goes with warplab and is no program: the CMake toolchain file, the course, the exercises.
Path data_folder();
// What warplab keeps for the user.
Path user_data_folder();
// The user's own CUDA toolkit, if `warplab doctor --install-toolkit` has put one there.
Path toolkit_folder();

}  // namespace warplab::toolchain
