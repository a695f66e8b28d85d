#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <map>
#include <mutex>

#include "teach/confinements.h"
#include "toolchain/installation.h"

namespace warplab::teach {
namespace {

namespace fs = std::filesystem;

Result<Ended> run_confined(Strings options, toolchain::Invocation invocation, const View& view,
                           const Path& temporary, const Limits& limits) {
  options.insert(options.begin(), toolchain::library_folder() / "confine");
  // A linker sets the mode of what it writes.
  if (!view.folder_is_writable) options.emplace_back("--keep-modes");
  options.emplace_back("--");
  invocation.arguments.insert(invocation.arguments.begin(), options.begin(), options.end());
  invocation.environment.try_emplace("TMPDIR", temporary);
  return run_limited(invocation, view.folder, limits);
}

class UnderLandlock final : public Confinement {
 public:
  explicit UnderLandlock(std::vector<Path> secrets) : secrets_(std::move(secrets)) {
    for (const char* path : {"/usr", "/proc", "/dev/zero", "/dev/urandom"}) show(path, system_);
    for (const char* path : kSystemPaths) show(path, system_);
  }

  std::string name() const override { return "landlock"; }

  Result<Ended> run(toolchain::Invocation invocation, const View& view,
                    const Limits& limits) const override {
    const auto temporary = TemporaryFolder::create();
    if (!temporary) return std::unexpected(temporary.error());
    Strings options = system_;
    for (const Path& path : shown_in(view)) show(path, options);
    append(options, {"--write", "/dev/null", "--write", temporary->path(),
                     view.folder_is_writable ? "--write" : "--read", view.folder});
    return run_confined(options, std::move(invocation), view, temporary->path(), limits);
  }

 private:
  // Landlock only ever allows, so a folder with a secret in it is shown piece by piece.
  void show(const Path& path, Strings& options) const {
    const Path real = real_path(path);
    const auto is_inside = [&](const Path& secret) { return is_within(secret, real); };
    if (std::ranges::none_of(secrets_, is_inside)) return append(options, {"--read", real});
    if (std::ranges::find(secrets_, real) != secrets_.end()) return;
    std::error_code unreadable;
    for (const fs::directory_entry& entry : fs::directory_iterator(real, unreadable)) {
      if (!entry.is_symlink(unreadable)) show(entry, options);
    }
  }

  std::vector<Path> secrets_;
  Strings system_;
};

// The folder stays root's, and is opened to the one group.
void lend_folder(const Path& folder, gid_t group, bool writable) {
  const auto lend = [&](const Path& path) {
    struct stat facts{};
    if (lstat(path.c_str(), &facts) != 0 || S_ISLNK(facts.st_mode)) return;
    const mode_t own = facts.st_mode & S_IRWXU;
    if (chown(path.c_str(), 0, group) == 0)
      chmod(path.c_str(), own | (writable ? own : own & ~S_IWUSR) >> 3);
  };
  lend(folder);
  std::error_code unreadable;
  for (const Path& path : fs::recursive_directory_iterator(folder, unreadable)) lend(path);
}

class AsOtherUsers final : public Confinement {
 public:
  explicit AsOtherUsers(std::vector<Path> secrets) : secrets_(std::move(secrets)) {
    std::error_code absent;
    for (const Path& secret : secrets_) {
      modes_.try_emplace(secret, fs::status(secret, absent).permissions());
      fs::permissions(secret, fs::perms::others_all, fs::perm_options::remove, absent);
    }
  }
  AsOtherUsers(const AsOtherUsers&) = delete;
  AsOtherUsers& operator=(const AsOtherUsers&) = delete;
  ~AsOtherUsers() override {
    std::error_code absent;
    for (const auto& [secret, mode] : modes_) fs::permissions(secret, mode, absent);
  }

  std::string name() const override { return "user"; }

  Result<Ended> run(toolchain::Invocation invocation, const View& view,
                    const Limits& limits) const override {
    const auto temporary = TemporaryFolder::create();
    if (!temporary) return std::unexpected(temporary.error());
    // What it needs of the cache, which is closed to it.
    for (const Path& file : view.readable) {
      const auto holds_it = [&](const Path& secret) { return is_within(real_path(file), secret); };
      if (std::ranges::none_of(secrets_, holds_it)) continue;
      const Path copy = temporary->path() / file.filename();
      if (std::error_code error; !fs::copy_file(file, copy, error)) return failure(error.message());
      std::ranges::replace(invocation.arguments, file.native(), copy.native());
    }
    const gid_t user = admit_user(view);
    lend_folder(temporary->path(), user, true);
    return run_confined({"--user", std::to_string(user)}, std::move(invocation), view,
                        temporary->path(), limits);
  }

 private:
  // Debian leaves these ids unused, and a container's map of 65,536 has them.
  static constexpr gid_t kFirstUser = 61'000;
  static constexpr gid_t kUsers = 3'000;

  // A submission's folder remembers its user in its group, as two passes may compile at once.
  gid_t admit_user(const View& view) const {
    const std::scoped_lock lock(mutex_);
    struct stat facts{};
    stat(view.folder.c_str(), &facts);
    const bool is_known = facts.st_gid - kFirstUser < kUsers;
    const gid_t user = is_known ? facts.st_gid : kFirstUser + admitted_++ % kUsers;
    lend_folder(view.folder, user, view.folder_is_writable);
    return user;
  }

  std::vector<Path> secrets_;
  std::map<Path, fs::perms> modes_;
  mutable std::mutex mutex_;
  mutable gid_t admitted_ = 0;
};

}  // namespace

std::shared_ptr<const Confinement> under_landlock(std::vector<Path> secrets) {
  return std::make_shared<UnderLandlock>(std::move(secrets));
}

std::shared_ptr<const Confinement> as_other_users(std::vector<Path> secrets) {
  return std::make_shared<AsOtherUsers>(std::move(secrets));
}

}  // namespace warplab::teach
