#pragma once

#include <optional>

#include "exec/memory/addresses.h"
#include "exec/values/buffer.h"

namespace warplab::exec {

// Cores that count into one table, as in a histogram, spend their time passing its cache
// lines around. So a worker sums its own integer adds aside, and applies them when it stops or
// when it touches the table in any other way.
class DeferredAdds {
 public:
  // Whether nothing in the kernel could tell one block when another's adds are done.
  static bool suits(std::span<const Op> ops);

  // Notes adds that were made directly. Returns the table that they have all lain in, once they
  // are enough to pay for its sums.
  std::optional<Window> find_table(const Window& window, const Addresses& addresses,
                                   const ThreadSet& threads, u32 word_bytes, unsigned workers);
  // `owner` keeps the table's bytes valid.
  void start(const Window& table, u32 word_bytes, std::shared_ptr<const void> owner);
  void apply();
  // Applies them, and leaves the table to ordinary accesses.
  void stop();

  // The table's addresses, with the sums behind them. It is empty unless words are of this size.
  Window sums(u32 word_bytes) const;
  bool overlaps(u64 address, u64 size) const {
    return table_.size != 0 && address < table_.address + table_.size &&
           table_.address < address + size;
  }
  // The part of `window` that holds `address` and none of the table.
  Window beside_table(Window window, u64 address) const;

 private:
  template <class Word>
  void apply_words();

  Window table_;
  std::shared_ptr<const void> owner_;
  u32 word_bytes_ = 0;
  // Of the direct adds.
  u64 lowest_ = ~u64{0};
  u64 highest_ = 0;
  u64 count_ = 0;
  // It doubles each time, in case other accesses keep getting in the way.
  u64 count_to_start_ = 256;
  Buffer sums_;
};

}  // namespace warplab::exec
