#include <map>
#include <nlohmann/json.hpp>

#include "gpu/bounds.h"
#include "gpu/sectors.h"
#include "support/language.h"
#include "wasm/model/labs.h"

namespace warplab::wasm {
namespace {

gpu::WarpAccess strided_access(Request& request, u32 width) {
  const u32 stride = request.whole("stride", tr("the stride", "步长"), 0, 65'536);
  const u32 offset = request.whole("offset", tr("the offset", "偏移"), 0, 65'536);
  return gpu::WarpAccess::strided(u64{offset} * width, i64{stride} * width, gpu::kAllLanes, width);
}

// Each 128-byte line that is touched: which of its sectors move, and who wants which bytes.
Json touched_lines(const gpu::WarpAccess& access, bool whole_lines) {
  std::map<u64, std::map<u32, std::vector<u32>>> lanes_by_line_and_offset;
  for (const unsigned lane : SetBits(access.mask)) {
    const u64 address = access.addresses[lane];
    const u32 offset = address % gpu::kLineBytes;
    lanes_by_line_and_offset[address - offset][offset].push_back(lane);
  }
  Json lines = Json::array();
  for (const auto& [address, lanes_by_offset] : lanes_by_line_and_offset) {
    std::array<bool, gpu::kLineBytes / gpu::kSectorBytes> moved{};
    moved.fill(whole_lines);
    Json pieces = Json::array();
    for (const auto& [offset, lanes] : lanes_by_offset) {
      moved[offset / gpu::kSectorBytes] = true;
      pieces.push_back({{"offset", offset}, {"lanes", lanes}});
    }
    lines.push_back({{"address", address}, {"moved", moved}, {"pieces", pieces}});
  }
  return lines;
}

}  // namespace

Json coalescing_lab(Request& request) {
  const u32 width = read_width(request);
  const std::optional<gpu::WarpAccess> custom = read_custom_access(request, width);
  const gpu::WarpAccess access = custom ? *custom : strided_access(request, width);
  const bool whole_lines = request.flag("lines");
  const double bandwidth = request.real("bandwidth", tr("the bandwidth", "带宽"), 1, 100'000);
  if (request.fault()) return {};

  Json elements = Json::array();
  for (u32 lane = 0; lane < gpu::kWarpSize; ++lane) {
    const bool active = (access.mask >> lane & 1) != 0;
    elements.push_back(active ? Json(access.addresses[lane] / width) : Json());
  }
  const u32 unit = whole_lines ? gpu::kLineBytes : gpu::kSectorBytes;
  const u32 units = whole_lines ? gpu::count_lines(access) : gpu::count_sectors(access);
  const double efficiency = gpu::efficiency(access, units, unit);
  return {{"width", width},
          {"elements", elements},
          {"elementsPerUnit", unit / width},
          {"lines", touched_lines(access, whole_lines)},
          {"units", units},
          {"wantedBytes", gpu::distinct_bytes(access)},
          {"movedBytes", units * unit},
          {"efficiency", efficiency},
          {"usefulBandwidth", gpu::useful_bandwidth(bandwidth, efficiency)}};
}

}  // namespace warplab::wasm
