#pragma once

#include <map>

#include "toolchain/compilers/compiler.h"
#include "toolchain/sources/sources.h"

namespace warplab::toolchain {

// The temporary folder of one compilation. Compilers see only plain paths and UTF-8: anything else
// reaches them as a copy or a link in here.
class Workspace {
 public:
  static Result<Workspace> create(const Sources& sources);
  // In a folder that stays, for CUDA sources and objects that already lie in it.
  Workspace(Path folder, const Strings& inputs);

  const Path& folder() const { return folder_; }
  const std::vector<Unit>& units() const { return units_; }

  // What the flags ask for: the linker's output, or else the first unit's.
  Path product(const CompilerFlags& flags) const;

  // `path` itself, or a link to it.
  Path plain(const Path& path);
  // The reverse. Empty for a file that was made in here.
  Path outside(const Path& path) const;
  // The same recipe in terms of such paths.
  Recipe localise(Recipe recipe);

  // Every file outside this folder that compiling the units read.
  std::vector<Path> dependencies() const;
  // A compiler's output with the user's own paths in place of this folder's.
  std::string with_real_paths(std::string diagnostics) const;

 private:
  Workspace(TemporaryFolder folder, const Sources& sources);
  Path mirror() const { return folder() / "sources"; }
  void add_unit(Path source, SourceKind kind);

  std::optional<TemporaryFolder> temporary_;
  Path folder_;
  std::span<const SourceFile> sources_;
  bool staged_ = false;
  std::vector<Unit> units_;
  // From each real path to its link.
  std::map<Path, Path> links_;
};

// The prerequisites in a Makefile rule, as compilers write one.
Strings parse_dependencies(std::string_view rule);
// What the compiler says that it read for this unit.
std::vector<Path> included_files(const Unit& unit);

// Copies what was made out of the workspace to where nvcc would write it, with the dependency rules
// that the flags ask for. `linked` is the linker's output, if it ran. Returns the last file's
// place.
Result<Path> deliver(const CompilerFlags& flags, const Sources& sources, const Workspace& workspace,
                     const Path& linked);

}  // namespace warplab::toolchain
