#pragma once

#include <optional>

#include "storage/files.h"
#include "storage/text.h"

namespace warplab::toolchain {

// What warplab needs to know about a program or an object file.
struct ElfFile {
  Strings sections;
  Strings needed_libraries;
  Strings undefined_symbols;
  // Those that other files can call.
  Strings defined_functions;
  // The device code of an object that was compiled with -rdc=true.
  std::string relocatable_code;
  // DT_RPATH, which the loader searches even before LD_LIBRARY_PATH.
  bool has_rpath = false;
};

// Nothing for a script, or any other file that is not ELF.
std::optional<ElfFile> read_elf(const Path& path);
// An archive's members, or the file itself if it is ELF.
std::vector<ElfFile> read_objects(const Path& path);

}  // namespace warplab::toolchain
