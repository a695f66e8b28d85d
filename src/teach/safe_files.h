#pragma once

#include "storage/files.h"

// Writes that a crash, a full disk or a second process cannot leave half done.
namespace warplab::teach {

// Both create the folders above `path` as needed.
Result<> replace_file(const Path& path, std::string_view bytes);
// Returns false, and changes nothing, if the name is taken.
Result<bool> create_file(const Path& path, std::string_view bytes);

// Under the first free name among STEM.1.EXTENSION, STEM.2.EXTENSION and so on, which it returns.
Result<Path> keep_copy(const Path& like, std::string_view bytes);

}  // namespace warplab::teach
