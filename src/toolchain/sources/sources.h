#pragma once

#include <optional>
#include <vector>

#include "storage/files.h"
#include "support/source_line.h"
#include "toolchain/compilers/flags.h"

namespace warplab::toolchain {

struct SourceFile {
  // As the user, or an #include, spelt it.
  Path path;
  // UTF-8.
  std::string text;
  // `text` without comments and literals.
  std::string code;
  // Whether `text` differs from the bytes on disk.
  bool converted = false;
  // Unset for a header.
  std::optional<SourceKind> kind;
};

// Whether the name ends as a source file's does, in any case.
bool is_source_name(const Path& path);
// Whether it is an object file or a library.
bool is_linker_input_name(const Path& path);

// Whether it holds the CUDA toolkit's headers, which are not the user's own.
bool is_toolkit_folder(const Path& folder);

// The user's own text: the files named on the command line, and the headers that they include from
// their own folders and the -I ones. Headers are found without preprocessing, so there may be more
// here than the compiler reads, and fewer where a macro names one.
class Sources {
 public:
  static Result<Sources> read(const Strings& inputs, const CompilerFlags& flags);

  const std::vector<SourceFile>& files() const { return files_; }
  // The first place where the code has this identifier.
  std::optional<SourceLine> find(std::string_view word) const;

  // See respelt_for_clang().
  void respell_for_clang();

  // Whether some encoding or name would not survive a compiler, so that it needs stage().
  bool need_staging() const;
  // Copies every file, as UTF-8, to its staged_path(), with a #line that keeps its real name.
  Result<> stage(const Path& folder) const;

 private:
  Result<> add(const Path& path, std::optional<SourceKind> kind);
  void add_includes_of(std::size_t file, const Strings& folders);

  std::vector<SourceFile> files_;
};

// The plain path under `folder` that mirrors `path`.
Path staged_path(const Path& folder, const Path& path);

}  // namespace warplab::toolchain
