// The cards. To add one, define it here and list it in kCards.
//
// Limits and features are those of the CUDA Programming Guide's appendix on compute capabilities,
// and the occupancy test holds the limits to the toolkit's calculator. Throughputs are from the
// Best Practices Guide's table of native arithmetic instructions, with `mad.lo.s32` for int32.
// Multiprocessor counts, clocks, bus widths and L2 sizes are what device queries print; boards with
// a factory overclock print a higher clock. The reported memory size and the number of copy engines
// vary with the driver. Unless a card says `measured`, its latencies, sustained bandwidths and
// persisting L2 are estimates that have not been checked on that card. L2 bandwidth is an estimate
// on every card.

#include "gpu/catalogue.h"

namespace warplab::gpu {
namespace {

constexpr u32 kMiB = 1024 * 1024;

constexpr u32 kVoltaCarveouts[] = {0, 8, 16, 32, 64, 96};
constexpr u32 kTuringCarveouts[] = {32, 64};
constexpr u32 kA100Carveouts[] = {0, 8, 16, 32, 64, 100, 132, 164};
constexpr u32 kGeForceCarveouts[] = {0, 8, 16, 32, 64, 100};
constexpr u32 kHopperCarveouts[] = {0, 8, 16, 32, 64, 100, 132, 164, 196, 228};

// clang-format off
constexpr Gpu kV100{
    .name = "v100", .product = "Tesla V100-SXM2-16GB", .architecture = "Volta",
    .major = 7, .minor = 0, .multiprocessors = 80, .clock_khz = 1'530'000,
    .sm = {.max_warps = 64, .max_blocks = 32, .barriers = 0, .carveouts_kib = kVoltaCarveouts,
           .l1_and_shared_kib = 128, .reserved_shared_bytes = 0, .shared_allocation_unit = 256},
    .throughput = {.fp16 = 128, .fp32 = 64, .fp64 = 32, .int32 = 64, .special = 16,
                   .conversion = 16, .shuffle = 32, .tensor_fp16 = 512},
    .latency = {.arithmetic = 4, .shared = 19, .l1 = 28, .l2 = 195, .dram = 400},
    .memory = {.bytes = u64{16'144} * kMiB, .clock_khz = 877'000, .bus_bits = 4096, .ecc = true,
               .sustained_bytes_per_second = 800e9, .l2_bytes = 6 * kMiB, .persisting_l2_bytes = 0,
               .access_policy_window_bytes = 0, .l2_bytes_per_cycle = 1500},
    .link = {.name = "PCIe 3.0 x16", .pinned_bytes_per_second = 12e9,
             .pageable_bytes_per_second = 5e9, .copy_engines = 6},
    .source = "Public device queries of the Tesla V100 SXM2; NVIDIA's CUDA Programming Guide "
              "and Best Practices Guide for compute capability 7.0"};

constexpr Gpu kT4{
    .name = "t4", .product = "Tesla T4", .architecture = "Turing",
    .major = 7, .minor = 5, .multiprocessors = 40, .clock_khz = 1'590'000,
    .sm = {.max_warps = 32, .max_blocks = 16, .barriers = 0, .carveouts_kib = kTuringCarveouts,
           .l1_and_shared_kib = 96, .reserved_shared_bytes = 0, .shared_allocation_unit = 256},
    .throughput = {.fp16 = 128, .fp32 = 64, .fp64 = 2, .int32 = 64, .special = 16,
                   .conversion = 16, .shuffle = 16, .tensor_fp16 = 512},
    .latency = {.arithmetic = 4, .shared = 19, .l1 = 32, .l2 = 190, .dram = 430},
    .memory = {.bytes = u64{15'095} * kMiB, .clock_khz = 5'001'000, .bus_bits = 256, .ecc = true,
               .sustained_bytes_per_second = 240e9, .l2_bytes = 4 * kMiB, .persisting_l2_bytes = 0,
               .access_policy_window_bytes = 0, .l2_bytes_per_cycle = 800},
    .link = {.name = "PCIe 3.0 x16", .pinned_bytes_per_second = 12e9,
             .pageable_bytes_per_second = 5e9, .copy_engines = 3},
    .source = "Public device queries of the Tesla T4; NVIDIA's CUDA Programming Guide "
              "and Best Practices Guide for compute capability 7.5"};

constexpr Gpu kA100{
    .name = "a100", .product = "NVIDIA A100-SXM4-40GB", .architecture = "Ampere",
    .major = 8, .minor = 0, .multiprocessors = 108, .clock_khz = 1'410'000,
    .sm = {.max_warps = 64, .max_blocks = 32, .barriers = 0, .carveouts_kib = kA100Carveouts,
           .l1_and_shared_kib = 192, .reserved_shared_bytes = 1024, .shared_allocation_unit = 128},
    .throughput = {.fp16 = 256, .fp32 = 64, .fp64 = 32, .int32 = 64, .special = 16,
                   .conversion = 16, .shuffle = 32, .tensor_fp16 = 1024},
    .latency = {.arithmetic = 4, .shared = 23, .l1 = 33, .l2 = 220, .dram = 500},
    .memory = {.bytes = u64{40'442} * kMiB, .clock_khz = 1'215'000, .bus_bits = 5120, .ecc = true,
               .sustained_bytes_per_second = 1380e9, .l2_bytes = 40 * kMiB,
               .persisting_l2_bytes = 25 * kMiB, .access_policy_window_bytes = 134'213'632,
               .l2_bytes_per_cycle = 2800},
    .link = {.name = "PCIe 4.0 x16", .pinned_bytes_per_second = 24e9,
             .pageable_bytes_per_second = 8e9, .copy_engines = 3},
    .source = "Public device queries of the A100 SXM4 40GB; NVIDIA's CUDA Programming Guide "
              "and Best Practices Guide for compute capability 8.0"};

constexpr Gpu kRtx3090{
    .name = "rtx3090", .product = "NVIDIA GeForce RTX 3090", .architecture = "Ampere",
    .major = 8, .minor = 6, .multiprocessors = 82, .clock_khz = 1'695'000,
    .sm = {.max_warps = 48, .max_blocks = 16, .barriers = 0, .carveouts_kib = kGeForceCarveouts,
           .l1_and_shared_kib = 128, .reserved_shared_bytes = 1024, .shared_allocation_unit = 128},
    .throughput = {.fp16 = 128, .fp32 = 128, .fp64 = 2, .int32 = 64, .special = 16,
                   .conversion = 16, .shuffle = 32, .tensor_fp16 = 256},
    .latency = {.arithmetic = 4, .shared = 23, .l1 = 33, .l2 = 220, .dram = 480},
    .memory = {.bytes = u64{24'252} * kMiB, .clock_khz = 9'751'000, .bus_bits = 384, .ecc = false,
               .sustained_bytes_per_second = 830e9, .l2_bytes = 6 * kMiB,
               .persisting_l2_bytes = 4'325'376, .access_policy_window_bytes = 134'213'632,
               .l2_bytes_per_cycle = 1400},
    .link = {.name = "PCIe 4.0 x16", .pinned_bytes_per_second = 24e9,
             .pageable_bytes_per_second = 8e9, .copy_engines = 2},
    .source = "Public device queries of the GeForce RTX 3090; NVIDIA's CUDA Programming Guide "
              "and Best Practices Guide for compute capability 8.6"};

constexpr Gpu kRtx4090{
    .name = "rtx4090", .product = "NVIDIA GeForce RTX 4090", .architecture = "Ada Lovelace",
    .major = 8, .minor = 9, .multiprocessors = 128, .clock_khz = 2'520'000,
    .sm = {.max_warps = 48, .max_blocks = 24, .barriers = 0, .carveouts_kib = kGeForceCarveouts,
           .l1_and_shared_kib = 128, .reserved_shared_bytes = 1024, .shared_allocation_unit = 128},
    .throughput = {.fp16 = 128, .fp32 = 128, .fp64 = 2, .int32 = 64, .special = 16,
                   .conversion = 16, .shuffle = 32, .tensor_fp16 = 256},
    .latency = {.arithmetic = 4, .shared = 23, .l1 = 33, .l2 = 275, .dram = 560},
    .memory = {.bytes = u64{24'210} * kMiB, .clock_khz = 10'501'000, .bus_bits = 384, .ecc = false,
               .sustained_bytes_per_second = 920e9, .l2_bytes = 72 * kMiB,
               .persisting_l2_bytes = 51'904'512, .access_policy_window_bytes = 134'213'632,
               .l2_bytes_per_cycle = 2000},
    .link = {.name = "PCIe 4.0 x16", .pinned_bytes_per_second = 24e9,
             .pageable_bytes_per_second = 8e9, .copy_engines = 2},
    .source = "Public device queries of the GeForce RTX 4090; NVIDIA's CUDA Programming Guide "
              "and Best Practices Guide for compute capability 8.9"};

constexpr Gpu kH100{
    .name = "h100", .product = "NVIDIA H100 80GB HBM3", .architecture = "Hopper",
    .major = 9, .minor = 0, .multiprocessors = 132, .clock_khz = 1'980'000,
    .sm = {.max_warps = 64, .max_blocks = 32, .barriers = 64, .carveouts_kib = kHopperCarveouts,
           .l1_and_shared_kib = 256, .reserved_shared_bytes = 1024, .shared_allocation_unit = 128},
    .features = {.clusters = true, .max_cluster_blocks = 16},
    .throughput = {.fp16 = 256, .fp32 = 128, .fp64 = 64, .int32 = 64, .special = 16,
                   .conversion = 16, .shuffle = 32, .tensor_fp16 = 2048},
    .latency = {.arithmetic = 4, .shared = 23, .l1 = 32, .l2 = 273, .dram = 678},
    .memory = {.bytes = 85'017'493'504, .clock_khz = 2'619'000, .bus_bits = 5120, .ecc = true,
               .sustained_bytes_per_second = 2990e9, .l2_bytes = 50 * kMiB,
               .persisting_l2_bytes = 32'768'000, .access_policy_window_bytes = 128 * kMiB,
               .l2_bytes_per_cycle = 2900},
    .link = {.name = "PCIe 5.0 x16", .pinned_bytes_per_second = 45e9,
             .pageable_bytes_per_second = 8e9, .copy_engines = 3},
    .measured = true,
    .source = "Recorded on an H100 80GB HBM3 (tests/hardware/counters/h100.json); throughputs "
              "from NVIDIA's specification of compute capability 9.0"};

constexpr Gpu kB200{
    .name = "b200", .product = "NVIDIA B200", .architecture = "Blackwell",
    .major = 10, .minor = 0, .multiprocessors = 148, .clock_khz = 1'965'000,
    .sm = {.max_warps = 64, .max_blocks = 32, .barriers = 64, .carveouts_kib = kHopperCarveouts,
           .l1_and_shared_kib = 256, .reserved_shared_bytes = 1024, .shared_allocation_unit = 128},
    .features = {.clusters = true, .max_cluster_blocks = 16},
    .throughput = {.fp16 = 128, .fp32 = 128, .fp64 = 64, .int32 = 64, .special = 16,
                   .conversion = 16, .shuffle = 32, .tensor_fp16 = 4096},
    .latency = {.arithmetic = 4, .shared = 23, .l1 = 36, .l2 = 300, .dram = 800},
    .memory = {.bytes = u64{182'632} * kMiB, .clock_khz = 3'996'000, .bus_bits = 7680, .ecc = true,
               .sustained_bytes_per_second = 6700e9, .l2_bytes = 253 * kMiB / 2,
               .persisting_l2_bytes = 79 * kMiB, .access_policy_window_bytes = 128 * kMiB,
               .l2_bytes_per_cycle = 6000},
    .link = {.name = "PCIe 5.0 x16", .pinned_bytes_per_second = 45e9,
             .pageable_bytes_per_second = 8e9, .copy_engines = 4},
    .source = "Public device queries of the B200; NVIDIA's CUDA Programming Guide "
              "and Best Practices Guide for compute capability 10.0"};

constexpr Gpu kRtx5090{
    .name = "rtx5090", .product = "NVIDIA GeForce RTX 5090", .architecture = "Blackwell",
    .major = 12, .minor = 0, .multiprocessors = 170, .clock_khz = 2'407'000,
    .sm = {.max_warps = 48, .max_blocks = 24, .barriers = 24, .carveouts_kib = kGeForceCarveouts,
           .l1_and_shared_kib = 128, .reserved_shared_bytes = 1024, .shared_allocation_unit = 128},
    .features = {.clusters = true, .max_cluster_blocks = 8},
    .throughput = {.fp16 = 128, .fp32 = 128, .fp64 = 2, .int32 = 64, .special = 16,
                   .conversion = 16, .shuffle = 32, .tensor_fp16 = 256},
    .latency = {.arithmetic = 4, .shared = 23, .l1 = 36, .l2 = 350, .dram = 800},
    .memory = {.bytes = u64{32'110} * kMiB, .clock_khz = 14'001'000, .bus_bits = 512, .ecc = false,
               .sustained_bytes_per_second = 1550e9, .l2_bytes = 96 * kMiB,
               .persisting_l2_bytes = 60 * kMiB, .access_policy_window_bytes = 128 * kMiB,
               .l2_bytes_per_cycle = 3000},
    .link = {.name = "PCIe 5.0 x16", .pinned_bytes_per_second = 45e9,
             .pageable_bytes_per_second = 8e9, .copy_engines = 2},
    .source = "Public device queries of the GeForce RTX 5090; NVIDIA's CUDA Programming Guide "
              "and Best Practices Guide for compute capability 12.0"};
// clang-format on

// What sets a card apart from another with the same multiprocessor.
struct Board {
  std::string_view name;
  std::string_view product;
  u32 multiprocessors;
  u32 clock_mhz;
  u32 memory_mib;
  u32 memory_clock_mhz;
  u32 bus_bits;
  u32 l2_mib;
  u32 link_lanes;
  std::string_view source;
};

// Latencies are the sibling's. Its sustained share of DRAM's peak holds too, as does L2's bandwidth
// for each multiprocessor.
constexpr Gpu like(const Gpu& sibling, const Board& board, bool ecc = false) {
  Gpu card = sibling;
  card.name = board.name;
  card.product = board.product;
  card.multiprocessors = board.multiprocessors;
  card.clock_khz = board.clock_mhz * 1000;
  const MemorySystem& known = sibling.memory;
  MemorySystem& memory = card.memory;
  memory.bytes = u64{board.memory_mib} * kMiB;
  memory.clock_khz = board.memory_clock_mhz * 1000;
  memory.bus_bits = board.bus_bits;
  memory.ecc = ecc;
  memory.sustained_bytes_per_second *=
      memory.peak_bytes_per_second() / known.peak_bytes_per_second();
  memory.l2_bytes = board.l2_mib * kMiB;
  memory.persisting_l2_bytes = u64{known.persisting_l2_bytes} * memory.l2_bytes / known.l2_bytes;
  memory.l2_bytes_per_cycle =
      known.l2_bytes_per_cycle * board.multiprocessors / sibling.multiprocessors;
  if (board.link_lanes == 8) {
    card.link.name = sibling.major == 12 ? "PCIe 5.0 x8" : "PCIe 4.0 x8";
    card.link.pinned_bytes_per_second /= 2;
  }
  card.measured = false;
  card.source = board.source;
  return card;
}

// GeForce cards sum in FP32 at half the rate of their data-centre siblings. The GTX 1650 has no
// tensor cores, and runs their instructions as ordinary FP16 ones.
constexpr Gpu with_tensor_rate(Gpu card, u32 multiply_adds) {
  card.throughput.tensor_fp16 = multiply_adds;
  return card;
}

constexpr std::string_view kListed =
    "Wikipedia's list of Nvidia graphics processing units (June 2025, through the data of "
    "voidful/gpu-info-api); nominal memory size; where it gives a range of clocks, the highest";

// clang-format off
constexpr Gpu kCards[] = {
    kV100,
    kT4,
    // name, product, SMs, MHz, MiB, memory MHz, bus bits, L2 MiB, PCIe lanes, source
    with_tensor_rate(like(kT4, {"gtx1650", "NVIDIA GeForce GTX 1650", 14, 1665, 4096, 4000, 128, 1, 16, kListed}), 128),
    with_tensor_rate(like(kT4, {"gtx1650laptop", "NVIDIA GeForce GTX 1650", 16, 1560, 4096, 4000, 128, 1, 16, kListed}), 128),
    with_tensor_rate(like(kT4, {"rtx2060", "NVIDIA GeForce RTX 2060", 30, 1680, 6144, 7000, 192, 3, 16, kListed}), 256),
    with_tensor_rate(like(kT4, {"rtx2060laptop", "NVIDIA GeForce RTX 2060", 30, 1200, 6144, 7000, 192, 3, 16, kListed}), 256),
    kA100,
    like(kRtx3090, {"a10g", "NVIDIA A10G", 80, 1695, 22'587, 6251, 384, 6, 16,
                    "The device query in TorchCodec's CUDA tutorial; clocks and bus are those of "
                    "the A10 in Wikipedia's list of Nvidia graphics processing units"}, true),
    like(kRtx3090, {"rtx3050", "NVIDIA GeForce RTX 3050", 20, 1777, 8192, 7000, 128, 2, 8, kListed}),
    like(kRtx3090, {"rtx3050laptop", "NVIDIA GeForce RTX 3050 Laptop GPU", 16, 1740, 4096, 6000, 128, 2, 8, kListed}),
    like(kRtx3090, {"rtx3060", "NVIDIA GeForce RTX 3060", 28, 1777, 12'288, 7500, 192, 3, 16, kListed}),
    like(kRtx3090, {"rtx3060laptop", "NVIDIA GeForce RTX 3060 Laptop GPU", 30, 1702, 6144, 7000, 192, 3, 16, kListed}),
    kRtx3090,
    with_tensor_rate(like(kRtx4090, {"l4", "NVIDIA L4", 58, 2040, 22'518, 6251, 192, 48, 16,
                                     "A public run of deviceQuery on an L4; the tensor rate from "
                                     "Wikipedia's list of Nvidia graphics processing units"}, true), 512),
    like(kRtx4090, {"rtx4060", "NVIDIA GeForce RTX 4060", 24, 2460, 8192, 8500, 128, 24, 8, kListed}),
    like(kRtx4090, {"rtx4060laptop", "NVIDIA GeForce RTX 4060 Laptop GPU", 24, 2370, 8192, 8000, 128, 32, 8, kListed}),
    like(kRtx4090, {"rtx4070", "NVIDIA GeForce RTX 4070", 46, 2475, 12'288, 10'500, 192, 36, 16, kListed}),
    like(kRtx4090, {"rtx4070laptop", "NVIDIA GeForce RTX 4070 Laptop GPU", 36, 2175, 8192, 8000, 128, 32, 8, kListed}),
    kRtx4090,
    kH100,
    like(kH100, {"h200", "NVIDIA H200", 132, 1980, 143'156, 3201, 6016, 60, 16,
                 "A public device query of an H200; clocks as nvidia-smi read them on one; the bus "
                 "width follows from the stated 4.8 TB/s"}, true),
    kB200,
    like(kRtx5090, {"rtx5070", "NVIDIA GeForce RTX 5070", 48, 2512, 12'288, 14'000, 192, 48, 16, kListed}),
    like(kRtx5090, {"rtx5070laptop", "NVIDIA GeForce RTX 5070 Laptop GPU", 36, 2350, 8192, 12'700, 128, 32, 8,
                    "Wikipedia's tables (June 2025, through the data of voidful/gpu-info-api); "
                    "nominal memory size; the clock and the link are estimates"}),
    kRtx5090};
// clang-format on

}  // namespace

std::span<const Gpu> catalogue() { return kCards; }

}  // namespace warplab::gpu
