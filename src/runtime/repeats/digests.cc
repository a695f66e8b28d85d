#include "runtime/repeats/digests.h"

#include <algorithm>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace warplab::runtime {

Digest Digest::of(std::span<const std::byte> bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return {hash.low64, hash.high64};
}

PagedMemory::PagedMemory(std::vector<MappingPtr> mappings) : mappings_(std::move(mappings)) {
  for (const MappingPtr& mapping : mappings_) {
    first_pages_.push_back(pages() + divide_up(mapping->size, kPageBytes));
    bytes_ += mapping->size;
  }
}

std::size_t PagedMemory::mapping_of(u64 page) const {
  return std::ranges::upper_bound(first_pages_, page) - first_pages_.begin() - 1;
}

std::span<std::byte> PagedMemory::bytes_of(u64 page) const {
  const std::size_t index = mapping_of(page);
  const memory::Mapping& mapping = *mappings_[index];
  const u64 offset = (page - first_pages_[index]) * kPageBytes;
  return {mapping.bytes + offset, std::min(kPageBytes, mapping.size - offset)};
}

Digest PagedMemory::sample() const {
  constexpr u64 kPlaces = 256;
  constexpr u64 kPlaceBytes = 32;
  // Even steps would stay in one column of a matrix.
  constexpr u64 kGoldenRatio = 0x9e37'79b9'7f4a'7c15;
  std::vector<std::byte> taken;
  for (const MappingPtr& mapping : mappings_) {
    const u64 size = std::min(kPlaceBytes, mapping->size);
    for (u64 place = 0; place < divide_up(kPlaces, mappings_.size()); ++place) {
      const auto at = static_cast<u64>(u128{place * kGoldenRatio} * (mapping->size - size) >> 64);
      taken.insert(taken.end(), mapping->bytes + at, mapping->bytes + at + size);
    }
  }
  return Digest::of(taken);
}

void share_pages(Threads& threads, u64 pages, const std::function<void(u64)>& visit) {
  constexpr u64 kPagesForAThread = 64;
  threads.share_each(pages, pages / kPagesForAThread, visit);
}

std::vector<Digest> PageDigests::of(const PagedMemory& memory, Threads& threads) {
  std::vector<Digest> digests(memory.pages());
  std::vector<u64> unknown;
  for (std::size_t index = 0; index < memory.mappings().size(); ++index) {
    const auto known = pages_of(memory.mappings()[index]);
    const u64 first = memory.first_page_of(index);
    for (u64 page = first; page < memory.first_page_of(index + 1); ++page) {
      const std::optional<Digest> digest = known.empty() ? std::nullopt : known[page - first];
      if (digest) digests[page] = *digest;
      if (!digest) unknown.push_back(page);
    }
  }
  share_pages(threads, unknown.size(),
              [&](u64 at) { digests[unknown[at]] = Digest::of(memory.bytes_of(unknown[at])); });
  for (const u64 page : unknown) set(memory, page, digests[page]);
  return digests;
}

u64 PageDigests::unknown_bytes(const PagedMemory& memory) {
  u64 bytes = 0;
  for (const MappingPtr& mapping : memory.mappings()) {
    const u64 known = std::ranges::count_if(
        pages_of(mapping), [](const std::optional<Digest>& page) { return page.has_value(); });
    bytes += mapping->size - std::min(mapping->size, known * PagedMemory::kPageBytes);
  }
  return bytes;
}

void PageDigests::set(const PagedMemory& memory, u64 page, Digest digest) {
  const std::size_t index = memory.mapping_of(page);
  const auto known = pages_of(memory.mappings()[index]);
  if (!known.empty()) known[page - memory.first_page_of(index)] = digest;
}

void PageDigests::forget(Range addresses) {
  constexpr u64 kPageBytes = PagedMemory::kPageBytes;
  for (auto& [start, known] : known_) {
    const u64 begin = std::max(start, addresses.address);
    const u64 end =
        std::min(start + known.pages.size() * kPageBytes, addresses.address + addresses.size);
    if (begin >= end) continue;
    for (u64 page = (begin - start) / kPageBytes; start + page * kPageBytes < end; ++page)
      known.pages[page].reset();
  }
}

std::span<std::optional<Digest>> PageDigests::pages_of(const MappingPtr& mapping) {
  // Every copy and launch looks through them all.
  constexpr std::size_t kMostMappings = 256;
  if (mapping->host_visible) return {};
  if (known_.size() == kMostMappings && !known_.contains(mapping->address)) forget_all();
  Known& known = known_[mapping->address];
  if (known.mapping.lock() != mapping) {
    known.mapping = mapping;
    known.pages.assign(divide_up(mapping->size, PagedMemory::kPageBytes), std::nullopt);
  }
  return known.pages;
}

}  // namespace warplab::runtime
