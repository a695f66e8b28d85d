// The model against what an H100 reported.

#include <gtest/gtest.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "gpu/banks.h"
#include "gpu/catalogue.h"
#include "gpu/lines.h"
#include "gpu/sectors.h"

namespace warplab::gpu {
namespace {

using nlohmann::json;

json recorded(const std::string& name) {
  return json::parse(std::ifstream(WARPLAB_SOURCE_DIR "/tests/hardware/counters/" + name));
}

WarpAccess access_of(const json& pattern) {
  WarpAccess access{.mask = 0, .bytes = pattern.at("bytes")};
  for (u32 lane = 0; lane < kWarpSize; ++lane) {
    const json& offset = pattern.at("offsets").at(lane);
    if (offset.is_null()) continue;
    access.mask |= 1U << lane;
    access.addresses[lane] = offset;
  }
  return access;
}

TEST(RecordedPatterns, LoadsAndStoresMatchInAll408) {
  const json patterns = recorded("patterns.json").at("patterns");
  ASSERT_EQ(patterns.size(), 408);
  for (const json& pattern : patterns) {
    SCOPED_TRACE(pattern.dump());
    const WarpAccess access = access_of(pattern);
    for (const auto& [key, operation] :
         {std::pair{"ld", SharedOperation::Load}, {"st", SharedOperation::Store}}) {
      const SharedCost cost = shared_cost(access, operation);
      EXPECT_EQ(cost.wavefronts, pattern["wavefronts"][key].get<u32>());
      EXPECT_EQ(cost.conflicts, pattern["bank_conflicts"][key].get<u32>());
      EXPECT_EQ(count_sectors(access), pattern["sectors"][key].get<u32>());
      EXPECT_EQ(LineList(access).sectors(), pattern["sectors"][key].get<u32>());
    }
  }
}

TEST(RecordedPatterns, SharedAtomicsMatchInAll66) {
  const json patterns = recorded("patterns.json").at("patterns");
  u32 compared = 0;
  for (const json& pattern : patterns) {
    if (!pattern["wavefronts"].contains("atom")) continue;
    const SharedCost cost = shared_cost(access_of(pattern), SharedOperation::Atomic);
    EXPECT_EQ(cost.wavefronts, pattern["wavefronts"]["atom"].get<u32>()) << pattern;
    EXPECT_EQ(cost.conflicts, pattern["bank_conflicts"]["atom"].get<u32>()) << pattern;
    ++compared;
  }
  EXPECT_EQ(compared, 66);
}

TEST(RecordedPatterns, GlobalAtomicsAreALowerBoundThatIsExactInAllButOne) {
  const json patterns = recorded("patterns.json").at("patterns");
  u32 compared = 0;
  u32 exact = 0;
  for (const json& pattern : patterns) {
    if (!pattern["sectors"].contains("red")) continue;
    const u32 counted = count_atomic_sectors(access_of(pattern));
    const u32 real = pattern["sectors"]["red"];
    EXPECT_LE(counted, real) << pattern;
    ++compared;
    if (counted == real && counted == pattern["sectors"].value("atom", real)) ++exact;
  }
  EXPECT_EQ(compared, 223);
  EXPECT_GE(exact, 222);
}

TEST(RecordedDevice, TheCatalogueHoldsTheH100AsItReportedItself) {
  const json device = recorded("h100.json");
  const Gpu& card = default_gpu();
  const json properties = {{"name", card.product},
                           {"major", card.major},
                           {"minor", card.minor},
                           {"totalGlobalMem", card.memory.bytes},
                           {"multiProcessorCount", card.multiprocessors},
                           {"maxThreadsPerMultiProcessor", card.sm.max_threads()},
                           {"maxBlocksPerMultiProcessor", card.sm.max_blocks},
                           {"sharedMemPerMultiprocessor", card.sm.shared_bytes()},
                           {"sharedMemPerBlockOptin", card.sm.max_shared_bytes_per_block()},
                           {"reservedSharedMemPerBlock", card.sm.reserved_shared_bytes},
                           {"l2CacheSize", card.memory.l2_bytes},
                           {"persistingL2CacheMaxSize", card.memory.persisting_l2_bytes},
                           {"accessPolicyMaxWindowSize", card.memory.access_policy_window_bytes},
                           {"memoryBusWidth", card.memory.bus_bits},
                           {"asyncEngineCount", card.link.copy_engines}};
  for (const auto& property : properties.items()) {
    EXPECT_EQ(property.value(), device["properties"][property.key()]) << property.key();
  }
  EXPECT_EQ(card.clock_khz, device["attributes"]["cudaDevAttrClockRate"].get<u32>());
  EXPECT_EQ(card.memory.clock_khz, device["attributes"]["cudaDevAttrMemoryClockRate"].get<u32>());

  const json& latency = device["measured"]["load_latency_cycles"];
  EXPECT_NEAR(card.latency.shared, latency["shared"], 0.5);
  EXPECT_NEAR(card.latency.l1, latency["l1"], 0.5);
  EXPECT_NEAR(card.latency.l2, latency["l2"], 0.5);
  EXPECT_NEAR(card.latency.dram, latency["dram"], 0.5);
}

}  // namespace
}  // namespace warplab::gpu
