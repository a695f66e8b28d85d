#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "storage/files.h"
#include "storage/text.h"
#include "support/bits.h"

namespace warplab {

// A 128-bit hash of the strings and of where each ends, in hexadecimal.
std::string digest(const Strings& parts);

// Results of slow work, each under a key and valid while the files that it came from are unchanged.
// Every file arrives by an atomic rename, so concurrent and killed runs need no locks.
class Cache {
 public:
  struct Entry {
    std::string text;
    // May be empty.
    Path file;
  };

  struct Origin {
    // Compared by content.
    std::vector<Path> inputs;
    // Too large to read, so compared by size, place and time.
    std::vector<Path> tools;
    // An input changed after this may not be what the work saw, so the entry is not reused.
    std::chrono::system_clock::time_point started = std::chrono::system_clock::now();
  };

#ifdef __wasm__
  // A tab holds it in memory.
  static constexpr u64 kDefaultCapacity = u64{160} << 20;
#else
  static constexpr u64 kDefaultCapacity = u64{1} << 30;
#endif

  // In WARPLAB_CACHE_DIR, or the user's cache folder, or failing that the temporary one.
  static Result<Cache> open();
  explicit Cache(Path folder, u64 capacity = kDefaultCapacity)
      : folder_(std::move(folder)), capacity_(capacity) {}

  const Path& folder() const { return folder_; }

  std::optional<Entry> find(const std::string& key) const;
  // Returns the entry with its file now in the cache. The least recently used make room.
  Result<Entry> store(const std::string& key, const Entry& entry, const Origin& origin) const;

 private:
  Result<> publish(const std::string& name, std::string_view bytes, bool executable) const;
  void make_room() const;

  Path folder_;
  u64 capacity_;
};

}  // namespace warplab
