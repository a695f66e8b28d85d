#include "gpu/expression.h"
#include "support/language.h"
#include "wasm/model/labs.h"

namespace warplab::wasm {
namespace {

// Above any device address, and still exact as a JavaScript number.
constexpr u64 kAddressLimit = u64{1} << 52;

gpu::WarpAccess listed_access(Request& request, u32 width) {
  gpu::WarpAccess access{.mask = 0, .bytes = width};
  const std::vector<std::string_view> entries = split_list(request.text("addresses"));
  if (entries.size() != gpu::kWarpSize) {
    request.reject(tr("addresses must have 32 entries, one for each lane, not {}",
                      "addresses 必须有 32 项，每个通道一项，而不是 {} 项", entries.size()));
    return access;
  }
  for (u32 lane = 0; lane < gpu::kWarpSize; ++lane) {
    if (entries[lane].empty()) continue;
    const u64 address = parse_whole(entries[lane]).value_or(kAddressLimit);
    if (address >= kAddressLimit) {
      request.reject(tr("lane {} has '{}', which is not an address below 2^52",
                        "通道 {} 的“{}”不是小于 2^52 的地址", lane, entries[lane]));
    } else if (address % width != 0) {
      request.reject(tr("lane {} has address {}, which is misaligned for a {}-byte access",
                        "通道 {} 的地址 {} 没有按 {} 字节对齐", lane, address, width));
    }
    access.addresses[lane] = address;
    access.mask |= 1U << lane;
  }
  if (access.mask == 0)
    request.reject(tr("addresses has no active lane", "addresses 中没有活跃的通道"));
  return access;
}

gpu::WarpAccess computed_access(Request& request, u32 width) {
  gpu::WarpAccess access{.bytes = width};
  for (u32 lane = 0; lane < gpu::kWarpSize; ++lane) {
    const gpu::Variable variables[] = {
        {"lane", lane}, {"i", lane}, {"tid", lane}, {"threadIdx.x", lane}};
    const Result<i64> index = gpu::evaluate(request.text("expr"), variables);
    if (!index) {
      request.reject(index.error().message);
    } else if (*index < 0 || static_cast<u64>(*index) >= kAddressLimit / width) {
      request.reject(tr("lane {} computes index {}, which lies outside any array",
                        "通道 {} 算出的索引是 {}，超出了任何数组的范围", lane, *index));
    } else {
      access.addresses[lane] = static_cast<u64>(*index) * width;
    }
  }
  return access;
}

}  // namespace

u32 read_width(Request& request) {
  return 1U << request.choice("width", {"1", "2", "4", "8", "16"});
}

std::optional<gpu::WarpAccess> read_custom_access(Request& request, u32 width) {
  if (!request.text("addresses").empty()) return listed_access(request, width);
  if (!request.text("expr").empty()) return computed_access(request, width);
  return std::nullopt;
}

}  // namespace warplab::wasm
