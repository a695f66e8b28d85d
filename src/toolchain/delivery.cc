#include <cstdio>
#include <set>

#include "toolchain/sources/workspace.h"

namespace warplab::toolchain {
namespace {

// Without a place, text goes to standard output.
Result<> put_text(const Result<std::string>& text, const Path& to) {
  if (!text) return std::unexpected(text.error());
  if (!to.empty() && to != "-") return write_file(to, *text);
  std::fwrite(text->data(), 1, text->size(), stdout);
  return {};
}

Result<> put_file(const Path& file, const Path& to) {
  // /dev/stdout is a link that may lead to a plain file, and must not be replaced.
  const bool is_stream = to == "-" || to.parent_path() == "/dev" || to.parent_path() == "/dev/fd";
  if (is_stream) return put_text(read_file(file), to);
  std::error_code error;
  // As linkers do, since the old one may be running.
  if (is_file(to)) std::filesystem::remove(to, error);
  if (std::filesystem::copy_file(file, to, error)) return {};
  return cannot_write(to, error.value());
}

std::string escaped_for_make(const std::string& name) {
  return replace_all(replace_all(replace_all(name, " ", "\\ "), "#", "\\#"), "$", "$$");
}

// Spaced as nvcc's, which CMake's FindCUDA parses.
std::string dependency_rule(const CompilerFlags& flags, const Path& target, const Sources& sources,
                            const Workspace& workspace) {
  std::vector<Path> files = workspace.dependencies();
  for (const SourceFile& file : sources.files()) files.push_back(file.path);
  std::string rule =
      (flags.dependency_target.empty() ? escaped_for_make(target) : flags.dependency_target) + " :";
  std::string phony;
  std::set<Path> listed;
  for (const Path& file : files) {
    if (!listed.insert(absolute_path(file)).second) continue;
    rule += (listed.size() == 1 ? " " : " \\\n    ") + escaped_for_make(file);
    if (flags.phony_dependencies) phony += escaped_for_make(file) + ":\n";
  }
  return rule + '\n' + phony;
}

}  // namespace

Result<Path> deliver(const CompilerFlags& flags, const Sources& sources, const Workspace& workspace,
                     const Path& linked) {
  // Each file that was made, and nvcc's name for it.
  std::vector<std::pair<Path, Path>> files;
  if (flags.links()) {
    files = {{linked, flags.phase == "dlink" ? "a_dlink.o"
                      : flags.phase == "lib" ? "a.a"
                                             : "a.out"}};
  } else {
    const bool is_object = flags.makes_objects() || flags.lists_dependencies_only();
    // The files that are compiled come first among the sources, in the units' order.
    for (const Unit& unit : workspace.units()) {
      Path name = sources.files()[files.size()].path.filename();
      files.emplace_back(unit.object, name.replace_extension(is_object ? "o" : flags.phase));
    }
  }

  Path last;
  for (const auto& [file, usual_name] : files) {
    last = flags.output.empty() ? usual_name : Path(flags.output);
    const auto rule_for = [&](const Path& target) {
      return dependency_rule(flags, target, sources, workspace);
    };
    Result<> done;
    if (flags.lists_dependencies_only()) {
      done = put_text(rule_for(usual_name),
                      flags.dependency_file.empty() ? flags.output : flags.dependency_file);
    } else {
      done = flags.phase == "E" ? put_text(read_file(file), flags.output) : put_file(file, last);
    }
    if (done && flags.write_dependencies) {
      done = put_text(rule_for(last), flags.dependency_file.empty()
                                          ? Path(last).replace_extension(".d")
                                          : Path(flags.dependency_file));
    }
    if (!done) return std::unexpected(done.error());
  }
  return last;
}

}  // namespace warplab::toolchain
