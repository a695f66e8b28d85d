#include "teach/sandbox.h"

#include <link.h>
#include <unistd.h>

#include <algorithm>

#include "support/language.h"
#include "teach/confinements.h"
#include "teach/plain_text.h"
#include "toolchain/installation.h"

namespace warplab::teach {
namespace {

std::string first_line_of(const std::string& text) {
  return on_one_line(text.substr(0, text.find('\n')));
}

std::vector<Path> real_paths(std::vector<Path> paths) {
  for (Path& path : paths) path = real_path(path);
  return paths;
}

// Other submissions are at work beside each one.
std::vector<Path> with_scratch_folders(std::vector<Path> secrets) {
  if (const auto scratch = TemporaryFolder::create())
    secrets.push_back(scratch->path().parent_path());
  return real_paths(std::move(secrets));
}

}  // namespace

std::vector<Path> shown_in(const View& view) {
  std::vector<Path> paths{toolchain::own_executable(), toolchain::library_folder(),
                          real_path(toolchain::include_folder())};
  const auto add_folder = [](dl_phdr_info* library, std::size_t /*size*/, void* list) {
    auto& known = *static_cast<std::vector<Path>*>(list);
    const Path folder = Path(library->dlpi_name).parent_path().lexically_normal();
    const bool is_the_systems = folder.native().starts_with("/lib") || is_within(folder, "/usr");
    if (folder.is_absolute() && !is_the_systems && std::ranges::find(known, folder) == known.end())
      known.push_back(folder);
    return 0;
  };
  // Its libraries may lie outside the system's folders, as conda's do.
  dl_iterate_phdr(add_folder, &paths);
  paths.insert(paths.end(), view.readable.begin(), view.readable.end());
  return paths;
}

Result<Sandbox> Sandbox::with_bubblewrap(std::vector<Path> secrets) {
  const std::optional<Path> program = find_program("bwrap");
  if (!program) {
    return failure(tr("it is not installed (`sudo apt install bubblewrap`)",
                      "尚未安装（可用 `sudo apt install bubblewrap` 安装）"));
  }
  Result<Sandbox> sandbox =
      tried(under_bubblewrap(*program, with_scratch_folders(std::move(secrets))));
  if (sandbox || !sandbox.error().message.contains("--size")) return sandbox;
  return failure(tr("version 0.7 or later is needed", "需要 0.7 或更新的版本"));
}

Result<Sandbox> Sandbox::without_namespaces(std::vector<Path> secrets) {
  Result<Sandbox> sandbox = tried(under_landlock(with_scratch_folders(secrets)));
  if (sandbox || geteuid() != 0) return sandbox;
  return tried(as_other_users(real_paths(std::move(secrets))));
}

Result<Sandbox> Sandbox::tried(std::shared_ptr<const Confinement> confinement) {
  const auto scratch = TemporaryFolder::create();
  if (!scratch) return std::unexpected(scratch.error());
  Sandbox sandbox;
  sandbox.confinement_ = std::move(confinement);
  const Result<Ended> trial =
      sandbox.run({.arguments = {toolchain::own_executable(), "--version"}}, {scratch->path()}, {});
  if (!trial) return std::unexpected(trial.error());
  if (trial->status == 0) return sandbox;
  return failure(first_line_of(trial->errors));
}

Result<Ended> Sandbox::run(toolchain::Invocation invocation, const View& view,
                           const Limits& limits) const {
  if (!confinement_) return run_limited(invocation, view.folder, limits, stop_);
  Result<Ended> ended = confinement_->run(std::move(invocation), view, limits);
  if (!ended || ended->status == 0) return ended;
  for (const char* starter : {"bwrap: ", "prlimit: ", "confine: "}) {
    if (ended->errors.starts_with(starter)) return failure(first_line_of(ended->errors));
  }
  return ended;
}

}  // namespace warplab::teach
