#pragma once

#include "toolchain/files.h"

// Writes that a crash, a full disk or a second process cannot leave half done.
namespace warplab::teach {

// Both create the folders above `path` as needed.
Result<> replace_file(const toolchain::Path& path, std::string_view bytes);
// Returns false, and changes nothing, if the name is taken.
Result<bool> create_file(const toolchain::Path& path, std::string_view bytes);

// Under the first free name among STEM.1.EXTENSION, STEM.2.EXTENSION and so on, which it returns.
Result<toolchain::Path> keep_copy(const toolchain::Path& like, std::string_view bytes);

}  // namespace warplab::teach
