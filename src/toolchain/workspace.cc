#include "toolchain/workspace.h"

#include <fmt/core.h>

#include <set>

namespace warplab::toolchain {

Result<Workspace> Workspace::create(const Sources& sources) {
  Result<TemporaryFolder> folder = TemporaryFolder::create();
  if (!folder) return std::unexpected(folder.error());
  Workspace workspace(std::move(*folder), sources);
  if (workspace.staged_) {
    if (const Result<> staged = sources.stage(workspace.mirror()); !staged) {
      return std::unexpected(staged.error());
    }
  }
  return workspace;
}

Workspace::Workspace(TemporaryFolder folder, const Sources& sources)
    : folder_(std::move(folder)), sources_(sources), staged_(sources.need_staging()) {
  for (const SourceFile& file : sources.files()) {
    if (!file.kind) continue;
    units_.push_back({.source = staged_ ? staged_path(mirror(), file.path) : file.path,
                      .kind = *file.kind,
                      .object = folder_.path() / fmt::format("{}.o", units_.size())});
  }
}

Path Workspace::plain(const Path& path) {
  if (is_plain_path(path) && is_plain_path(absolute_path(path))) return path;
  // nvcc tells what a file is by its extension.
  const Path name = fmt::format("link{}{}", links_.size(), made_plain(path.extension()).native());
  const auto [entry, is_new] = links_.emplace(path, folder() / name);
  std::error_code reported_by_compiler;
  if (is_new) {
    std::filesystem::create_symlink(absolute_path(path), entry->second, reported_by_compiler);
  }
  return entry->second;
}

Recipe Workspace::localise(Recipe recipe) {
  CompilerFlags& flags = recipe.flags;
  Strings includes;
  for (const std::string& include : flags.include_folders) {
    if (staged_) includes.push_back(staged_path(mirror(), include));
    includes.push_back(plain(include));
  }
  // For headers that a macro names, which have no copy.
  for (const SourceFile& file : sources_.files()) {
    if (staged_ && file.kind) includes.push_back(plain(absolute_path(file.path).parent_path()));
  }
  flags.include_folders = includes;

  for (std::string& header : flags.pre_includes) {
    if (staged_ && is_file(staged_path(mirror(), header))) {
      header = staged_path(mirror(), header);
    } else if (is_file(header)) {
      header = plain(header);
    }
  }
  for (std::string& path : flags.system_include_folders) path = plain(path);
  for (std::string& path : flags.library_folders) path = plain(path);
  recipe.libraries = plain(recipe.libraries);
  recipe.scratch = folder();
  return recipe;
}

std::vector<Path> Workspace::dependencies() const {
  const auto is_inside = [](const Path& path, const Path& place) {
    return path.native().starts_with(place.native() + '/');
  };
  std::set<Path> files;
  for (const Unit& unit : units_) {
    for (Path file : included_files(unit)) {
      if (is_inside(file, folder())) file = real_path(file);
      // nvcc also lists whatever a #line names, file or not.
      if (is_file(file) && !is_inside(file, real_path(folder()))) files.insert(file);
    }
  }
  return {files.begin(), files.end()};
}

std::string Workspace::with_real_paths(std::string diagnostics) const {
  for (const SourceFile& file : sources_.files()) {
    diagnostics =
        replace_all(diagnostics, staged_path(mirror(), file.path).native(), file.path.native());
  }
  for (const auto& [path, link] : links_) {
    diagnostics = replace_all(diagnostics, link.native() + '/', path.native() + '/');
  }
  diagnostics = replace_all(diagnostics, folder().native() + '/', "");
  return replace_all(diagnostics, kQuoteStandIn, "\"");
}

std::vector<Path> included_files(const Unit& unit) {
  std::vector<Path> files;
  for (const Path& listing : unit.dependency_files()) {
    const Strings listed = parse_dependencies(read_file(listing).value_or(""));
    files.insert(files.end(), listed.begin(), listed.end());
  }
  return files;
}

Strings parse_dependencies(std::string_view rule) {
  const std::size_t colon = rule.find(':');
  if (colon == std::string_view::npos) return {};
  using namespace std::string_view_literals;
  // A NUL holds the place of each escaped space while the list is split.
  const std::string list =
      replace_all(replace_all(std::string(rule.substr(colon + 1)), "\\\n", " "), "\\ ", "\0"sv);
  Strings files = split(list, " \t\n");
  for (std::string& file : files) {
    file = replace_all(replace_all(replace_all(file, "\0"sv, " "), "\\#", "#"), "$$", "$");
  }
  return files;
}

}  // namespace warplab::toolchain
