#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "storage/text.h"

// NVIDIA's closed libraries talk to a GPU's driver and not to the runtime, so none can run here.
// warplab has its own for some.
namespace warplab::toolchain {

struct OwnLibrary {
  // As -l names it.
  std::string name;
  // In library_folder(), under NVIDIA's soname.
  std::string file;
};

// Those that go with this major version of CUDA, besides the runtime.
std::vector<OwnLibrary> own_libraries(unsigned runtime_version);
// Whether a program that needs this shared object can have warplab's.
bool is_own_library_file(std::string_view file);

// Whether -lNAME means one of those, or the runtime that warplab replaces.
bool is_toolkit_library(std::string_view name);

// The libraries that build systems expect in every toolkit, besides the runtime, as -l names them.
Strings libraries_of_toolkit();

// Why a program cannot run, if this names such a library: as a function, "cublasSgemm"; as a shared
// object, "libcublas.so.13"; or as a header, "cublas_v2.h".
std::optional<std::string> refusal_for(std::string_view name);

}  // namespace warplab::toolchain
