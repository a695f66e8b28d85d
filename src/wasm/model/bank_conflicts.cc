#include <map>
#include <nlohmann/json.hpp>

#include "gpu/banks.h"
#include "gpu/sectors.h"
#include "support/language.h"
#include "wasm/model/labs.h"

namespace warplab::wasm {
namespace {

// A square array in shared memory, with one row or column for each lane.
struct Tile {
  static constexpr u32 kSide = gpu::kWarpSize;

  u32 width;
  u32 padding;
  bool swizzled;

  u64 address(u32 row, u32 column) const {
    return u64{row * (kSide + padding) + (swizzled ? column ^ row : column)} * width;
  }
};

enum class Direction : u8 { Row, Column, Broadcast };

gpu::WarpAccess tile_access(const Tile& tile, Direction direction, u32 at) {
  gpu::WarpAccess access{.bytes = tile.width};
  for (u32 lane = 0; lane < gpu::kWarpSize; ++lane) {
    access.addresses[lane] = tile.address(direction == Direction::Column ? lane : at,
                                          direction == Direction::Row ? lane : at);
  }
  return access;
}

Json tile_banks(const Tile& tile) {
  Json banks = Json::array();
  for (u32 row = 0; row < Tile::kSide; ++row) {
    for (u32 column = 0; column < Tile::kSide; ++column) {
      banks.push_back(gpu::bank_of(tile.address(row, column)));
    }
  }
  return banks;
}

// Which lanes each bank serves in each wavefront.
Json services(const gpu::WarpAccess& access, gpu::SharedOperation operation) {
  const auto wavefronts = gpu::wavefront_of_each_lane(access, operation);
  std::map<std::pair<u32, u32>, std::vector<u32>> lanes_by_place;
  for (const unsigned lane : SetBits(access.mask)) {
    lanes_by_place[{wavefronts[lane], gpu::bank_of(access.addresses[lane])}].push_back(lane);
  }
  const u32 group_size = gpu::lanes_per_group(access, operation);
  std::map<u32, u32> first_wavefront_of_group;
  Json list = Json::array();
  for (const auto& [place, lanes] : lanes_by_place) {
    const auto [wavefront, bank] = place;
    const auto first =
        first_wavefront_of_group.emplace(lanes.front() / group_size, wavefront).first;
    list.push_back({{"wavefront", wavefront},
                    {"bank", bank},
                    {"lanes", lanes},
                    {"waited", wavefront > first->second}});
  }
  return list;
}

}  // namespace

Json bank_lab(Request& request) {
  const Tile tile{.width = read_width(request),
                  .padding = request.whole("pad", tr("the padding", "填充"), 0, 32),
                  .swizzled = request.flag("swizzle")};
  const auto direction =
      static_cast<Direction>(request.choice("access", {"row", "column", "broadcast"}));
  const u32 at = request.whole("at", tr("the row or column", "行号或列号"), 0, Tile::kSide - 1);
  const auto operation =
      static_cast<gpu::SharedOperation>(request.choice("op", {"load", "store", "atomic"}));
  if (operation == gpu::SharedOperation::Atomic && tile.width != gpu::kBankBytes) {
    request.reject(tr("the model covers only 4-byte atomics", "模型只涵盖 4 字节的原子操作"));
  }
  const gpu::WarpAccess access =
      read_custom_access(request, tile.width).value_or(tile_access(tile, direction, at));
  if (request.fault()) return {};

  const gpu::SharedCost cost = gpu::shared_cost(access, operation);
  const bool one_address =
      std::popcount(access.mask) > 1 && gpu::distinct_bytes(access) == tile.width;
  return {{"wavefronts", cost.wavefronts},
          {"conflicts", cost.conflicts},
          {"ways", cost.ways},
          {"broadcast", one_address && operation == gpu::SharedOperation::Load},
          {"groupSize", gpu::lanes_per_group(access, operation)},
          {"banksPerLane", divide_up(tile.width, gpu::kBankBytes)},
          {"rowLength", Tile::kSide + tile.padding},
          {"tileBanks", tile_banks(tile)},
          {"services", services(access, operation)}};
}

}  // namespace warplab::wasm
