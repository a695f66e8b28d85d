#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "teach/confinements.h"

namespace warplab::teach {
namespace {

constexpr u64 kTemporaryBytes = u64{64} << 20;

void show_system(Strings& arguments) {
  append(arguments, {"--ro-bind", "/usr", "/usr"});
  for (const char* path : kSystemPaths) {
    std::error_code not_a_link;
    const Path target = std::filesystem::read_symlink(path, not_a_link);
    append(arguments,
           not_a_link ? Strings{"--ro-bind-try", path, path} : Strings{"--symlink", target, path});
  }
  append(arguments, {"--proc", "/proc", "--dev", "/dev", "--size", std::to_string(kTemporaryBytes),
                     "--tmpfs", "/tmp"});
}

Strings mounts_for(const View& view, const std::vector<Path>& secrets) {
  Strings arguments;
  show_system(arguments);

  struct Mount {
    Path path;
    bool hides;

    bool operator<(const Mount& other) const {
      return std::tie(path, hides) < std::tie(other.path, other.hides);
    }
  };
  std::vector<Path> shown = shown_in(view);
  std::vector<Mount> layers;
  for (const Path& path : shown) layers.push_back({path, false});
  shown.emplace_back("/usr");
  for (const Path& secret : secrets) {
    const auto exposes = [&](const Path& path) { return is_within(secret, path); };
    if (std::ranges::any_of(shown, exposes)) layers.push_back({secret, true});
  }
  // A folder comes before what is in it, so the innermost rule decides.
  std::sort(layers.begin(), layers.end());
  Strings sealed{"/dev", "/"};
  for (const auto& [path, hides] : layers) {
    if (!hides) {
      append(arguments, {"--ro-bind", path, path});
    } else if (is_folder(path)) {
      append(arguments, {"--tmpfs", path});
      sealed.push_back(path);
    } else if (is_file(path)) {
      append(arguments, {"--ro-bind", "/dev/null", path});
    }
  }
  append(arguments, {view.folder_is_writable ? "--bind" : "--ro-bind", view.folder, view.folder});
  for (const std::string& folder : sealed) append(arguments, {"--remount-ro", folder});
  return arguments;
}

class Bubblewrap final : public Confinement {
 public:
  Bubblewrap(Path program, std::vector<Path> secrets)
      : program_(std::move(program)), secrets_(std::move(secrets)) {}

  std::string name() const override { return "bubblewrap"; }

  Result<Ended> run(toolchain::Invocation invocation, const View& view,
                    const Limits& limits) const override {
    Strings arguments{program_,     "--unshare-all", "--die-with-parent",
                      "--as-pid-1", "--new-session", "--cap-drop",
                      "ALL"};
    append(arguments, mounts_for(view, secrets_));
    // Inside the user namespace, the kernel counts this sandbox's processes alone.
    append(arguments, {"--chdir", view.folder, "--", "/usr/bin/prlimit",
                       fmt::format("--nproc={}", u64{limits.processes} * 2), "--"});
    invocation.arguments.insert(invocation.arguments.begin(), arguments.begin(), arguments.end());
    return run_limited(invocation, view.folder, limits);
  }

 private:
  Path program_;
  std::vector<Path> secrets_;
};

}  // namespace

std::shared_ptr<const Confinement> under_bubblewrap(Path program, std::vector<Path> secrets) {
  return std::make_shared<Bubblewrap>(std::move(program), std::move(secrets));
}

}  // namespace warplab::teach
