#include "storage/cache.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <random>

#include "support/environment.h"
#include "support/language.h"

// An entry is KEY.entry: the name of its file, a line "STAMP DIGEST PATH" for each file that it
// came from, an empty line, and its text. The folder's name carries the format's version.
namespace warplab {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr std::string_view kFormat = "v1";
constexpr std::string_view kNone = "-";
// A file this fresh may be one that another run is about to start.
constexpr auto kGracePeriod = 1min;

struct Stamp {
  std::string text;
  std::chrono::system_clock::time_point changed;
};

// Equal stamps mean equal contents, since no program can set a file's change time.
Stamp stamp_of(const Path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return {std::string(kNone)};
  const auto changed = std::chrono::seconds(status.st_ctim.tv_sec) +
                       std::chrono::nanoseconds(status.st_ctim.tv_nsec);
  return {fmt::format("{}:{}:{}", status.st_ino, status.st_size, changed.count()),
          std::chrono::system_clock::time_point(
              std::chrono::floor<std::chrono::system_clock::duration>(changed))};
}

std::string digest_of_file(const Path& path) {
  const Result<std::string> bytes = read_file(path);
  return bytes ? digest({*bytes}) : "unreadable";
}

bool is_unchanged(std::string_view line) {
  const std::string_view stamp = take_until(line, " ");
  const std::string_view contents = take_until(line, " ");
  return stamp_of(line).text == stamp || (contents != kNone && digest_of_file(line) == contents);
}

void mark_used(const Path& path) { utimensat(AT_FDCWD, path.c_str(), nullptr, 0); }

bool make_usable(const Path& folder) {
  std::error_code judged_by_access;
  fs::create_directories(folder, judged_by_access);
  return is_folder(folder) && access(folder.c_str(), W_OK | X_OK) == 0;
}

// Programs are run from the cache, so in a shared place it must be the user's alone.
bool make_private(const Path& folder) {
  mkdir(folder.c_str(), S_IRWXU);
  struct stat status{};
  return lstat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) &&
         status.st_uid == geteuid() && (status.st_mode & (S_IRWXG | S_IRWXO)) == 0;
}

}  // namespace

std::string digest(const Strings& parts) {
  XXH3_state_t state{};
  XXH3_128bits_reset(&state);
  for (const std::string& part : parts) {
    const u64 size = part.size();
    XXH3_128bits_update(&state, &size, sizeof size);
    XXH3_128bits_update(&state, part.data(), part.size());
  }
  const XXH128_hash_t hash = XXH3_128bits_digest(&state);
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

Result<Cache> Cache::open() {
  Path wanted = environment_variable("WARPLAB_CACHE_DIR");
  if (wanted.empty()) {
    const Path caches = environment_variable("XDG_CACHE_HOME");
    wanted =
        (caches.is_absolute() ? caches : Path(environment_variable("HOME")) / ".cache") / "warplab";
    if (!wanted.is_absolute() || !make_usable(wanted / kFormat)) {
      const Path spare = fmt::format("/tmp/warplab-cache-{}", geteuid());
      if (make_private(spare)) wanted = spare;
    }
  }
  if (!make_usable(wanted / kFormat)) {
    return failure(tr("cannot write to the cache folder {}; set WARPLAB_CACHE_DIR to another",
                      "无法写入缓存目录 {}；请把 WARPLAB_CACHE_DIR 设为其他目录", wanted.string()));
  }
  // Compilers and programs that get paths in it may work in other folders.
  return Cache(absolute_path(wanted / kFormat));
}

std::optional<Cache::Entry> Cache::find(const std::string& key) const {
  const Path listing = folder_ / (key + ".entry");
  const std::string bytes = read_file(listing).value_or("");
  if (!bytes.contains("\n\n")) return std::nullopt;

  std::string_view rest = bytes;
  const std::string_view name = take_until(rest, "\n");
  for (std::string_view line; !(line = take_until(rest, "\n")).empty();) {
    if (!is_unchanged(line)) return std::nullopt;
  }
  Entry entry{std::string(rest)};
  if (name != kNone) {
    entry.file = folder_ / name;
    // The name ends in the size, which exposes a file cut short by a crash or a full disk.
    std::error_code error;
    if (!name.ends_with(fmt::format("-{}", fs::file_size(entry.file, error)))) return std::nullopt;
    mark_used(entry.file);
  }
  mark_used(listing);
  return entry;
}

Result<Cache::Entry> Cache::store(const std::string& key, const Entry& entry,
                                  const Origin& origin) const {
  make_room();
  Entry stored{entry.text};
  std::string name(kNone);
  if (!entry.file.empty()) {
    const Result<std::string> bytes = read_file(entry.file);
    if (!bytes) return std::unexpected(bytes.error());
    name = fmt::format("{}-{}", digest({*bytes}), bytes->size());
    if (const Result<> done = publish(name, *bytes, true); !done) {
      return std::unexpected(done.error());
    }
    stored.file = folder_ / name;
  }

  std::string listing = name + '\n';
  for (const Path& input : origin.inputs) {
    const std::string contents = digest_of_file(input);
    const Stamp stamp = stamp_of(input);
    if (stamp.text == kNone || stamp.changed > origin.started) return stored;
    listing += fmt::format("{} {} {}\n", stamp.text, contents, input.string());
  }
  for (const Path& tool : origin.tools) {
    listing += fmt::format("{} {} {}\n", stamp_of(tool).text, kNone, tool.string());
  }
  if (const Result<> done = publish(key + ".entry", listing + '\n' + entry.text, false); !done) {
    return std::unexpected(done.error());
  }
  return stored;
}

Result<> Cache::publish(const std::string& name, std::string_view bytes, bool executable) const {
  const Path partial = folder_ / fmt::format("{}.{:08x}.partial", name, std::random_device()());
  Result<> written = write_file(partial, bytes);
  std::error_code error;
  if (written && executable) {
    fs::permissions(partial, fs::perms::owner_exec, fs::perm_options::add, error);
  }
  if (written && !error) fs::rename(partial, folder_ / name, error);
  if (error) {
    written = failure(tr("cannot write to the cache folder {}: {}", "无法写入缓存目录 {}：{}",
                         folder_.string(), error.message()));
  }
  if (!written) fs::remove(partial, error);
  return written;
}

void Cache::make_room() const {
  struct Item {
    fs::file_time_type used;
    u64 size;
    Path path;
  };
  std::vector<Item> items;
  u64 total = 0;
  std::error_code error;
  for (const fs::directory_entry& file : fs::directory_iterator(folder_, error)) {
    const u64 size = file.file_size(error);
    if (error) continue;
    items.push_back({file.last_write_time(error), size, file.path()});
    total += size;
  }

  std::ranges::sort(items, {}, &Item::used);
  const fs::file_time_type settled = fs::file_time_type::clock::now() - kGracePeriod;
  for (const Item& item : items) {
    const bool unwanted = total > capacity_ || item.path.extension() == ".partial";
    if (unwanted && item.used < settled && fs::remove(item.path, error)) total -= item.size;
  }
}

}  // namespace warplab
