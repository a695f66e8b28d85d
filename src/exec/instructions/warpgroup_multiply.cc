// wgmma. Each of four warps computes 16 rows, as one product of mma's for every 8 columns, from
// factors that descriptors find in shared memory. ptxas makes a use of the sums wait for them, so
// they are ready at once; an observer still sees the factors as in use until wgmma.wait_group.
#include "exec/instructions/async_copy.h"
#include "exec/instructions/matrix_product.h"
#include "exec/instructions/memory_operand.h"
#include "exec/instructions/table.h"
#include "support/language.h"

namespace warplab::exec {
namespace {

using namespace products;

constexpr unsigned kMostColumns = 256;
// A core matrix is 8 rows of 16 bytes, which fill one register of a fragment.
constexpr unsigned kCoreRows = 8;
constexpr unsigned kCoresPerWarp = kWarpSize / kCoreRows;
constexpr unsigned kGroupThreads = kWarpsPerGroup * kWarpSize;

struct GroupProduct {
  // Of 16 rows and 8 columns. Its first_of_b is b's descriptor.
  Product tile;
  unsigned tiles = 0;
  bool a_is_shared = false;
  // The source that says whether the sums are added to.
  std::size_t adds = 0;
  bool negates = false;
  bool transposes_a = false;
  bool transposes_b = false;
};

// A factor in shared memory. Its `lines` are groups of 8 rows of a, or columns of b.
class SharedFactor {
 public:
  SharedFactor(u64 descriptor, bool transposed)
      : start_(field(descriptor)),
        leading_(field(descriptor >> 16)),
        stride_(field(descriptor >> 32)),
        first_line_(descriptor >> 49 & 7),
        span_(std::array<u32, 4>{16, 128, 64, 32}[descriptor >> 62]),
        transposed_(transposed) {}

  // Of a row of the core matrix that is number `along` in the direction of k.
  u64 address(unsigned lines, unsigned along, unsigned row) const {
    const auto [inner, outer] =
        transposed_ && span_ != kBulkUnit ? std::pair(lines, along) : std::pair(along, lines);
    const u32 bytes = inner * kBulkUnit;
    return swizzled(
        start_ + outer * stride_ + bytes / span_ * leading_ + row * span_ + bytes % span_, span_,
        first_line_);
  }

  // False after a fault.
  bool read_core(MemoryOperand& memory, unsigned thread, unsigned lines, unsigned along,
                 LaneWords& words) const {
    std::array<std::array<u16, kCoreRows>, kCoreRows> core;
    for (unsigned row = 0; row < kCoreRows; ++row) {
      const std::byte* bytes =
          memory.bytes(address(lines, along, row), thread, kBulkUnit, kBulkUnit);
      if (bytes == nullptr) return false;
      std::memcpy(core[row].data(), bytes, kBulkUnit);
    }
    words = std::bit_cast<LaneWords>(core);
    if (transposed_) words = numeric::transposed(words);
    return true;
  }

 private:
  static u32 field(u64 bits) { return static_cast<u32>(bits & low_bits(14)) * kBulkUnit; }

  u32 start_;
  u32 leading_;
  u32 stride_;
  u32 first_line_;
  u32 span_;
  bool transposed_;
};

SharedFactor factor_of(const Op* op, const Context& context, bool is_a, unsigned warp) {
  const GroupProduct& product = op->attached<GroupProduct>();
  return {context.read(op->sources[is_a ? 0 : product.tile.first_of_b], warp * kWarpSize),
          is_a ? product.transposes_a : product.transposes_b};
}

// Tells the observer of a factor's pieces, as if the warpgroup's threads took one each in turn.
bool report_factor(const Op* op, Context& context, bool is_a) {
  const GroupProduct& product = op->attached<GroupProduct>();
  const auto cores_along = static_cast<unsigned>(is_a ? 2 : product.tile.b.registers());
  const unsigned cores = cores_along * (is_a ? 2 * kWarpsPerGroup : product.tiles);
  MemoryOperand memory(op, context, 0, Space::Shared, AccessKind::Read);
  std::array<u64, kMaxThreads> addresses;
  for (unsigned first = 0; first < cores; first += kWarpsPerGroup * kCoresPerWarp) {
    ThreadSet readers;
    for (const unsigned warp : context.threads().warps()) {
      const SharedFactor factor = factor_of(op, context, is_a, warp);
      for (unsigned thread = warp * kWarpSize; thread < (warp + 1) * kWarpSize; ++thread) {
        const unsigned core = first + thread % kGroupThreads / kCoreRows;
        addresses[thread] =
            factor.address(core / cores_along, core % cores_along, thread % kCoreRows);
        if (core < cores) readers.add_thread(thread);
      }
    }
    memory.report(kBulkUnit, readers, {0, addresses.data()});
    CopyBatch batch{op->instruction, context.block, CopyBatch::Queue::Products};
    const bool found = readers.all_of([&](unsigned thread) {
      const std::byte* bytes = memory.bytes(addresses[thread], thread, kBulkUnit, kBulkUnit);
      if (bytes != nullptr) batch.add({nullptr, bytes, 0, kBulkUnit, thread, addresses[thread]});
      return bytes != nullptr;
    });
    if (!found) return false;
    if (!readers.empty()) CopiesInFlight::of(*context.block).begin(std::move(batch));
  }
  return true;
}

// A part of a factor, as a warp's registers would hold it.
using Cores = std::array<LaneWords, 4>;

// Reads the part that starts at `lines`. False after a fault.
bool read_shared(const Op* op, Context& context, bool is_a, unsigned warp, unsigned lines,
                 Cores& cores) {
  const Product& tile = op->attached<GroupProduct>().tile;
  const std::size_t count = (is_a ? tile.a : tile.b).registers();
  const SharedFactor factor = factor_of(op, context, is_a, warp);
  MemoryOperand memory(op, context, 0, Space::Shared, AccessKind::Read);
  const unsigned stack = is_a ? 2 : 1;
  for (unsigned core = 0; core < count; ++core) {
    if (!factor.read_core(memory, warp * kWarpSize, lines + core % stack, core / stack,
                          cores[core]))
      return false;
  }
  return true;
}

bool read_a(const Op* op, Context& context, unsigned warp, Cores& cores) {
  const GroupProduct& product = op->attached<GroupProduct>();
  if (product.a_is_shared)
    return read_shared(op, context, true, warp, warp % kWarpsPerGroup * 2, cores);
  for (std::size_t core = 0; core < product.tile.a.registers(); ++core)
    std::copy_n(context.rows<u32>(op->sources[core], 0)[warp], kWarpSize, cores[core].begin());
  return true;
}

// One warp's share, the short way. `b` has two tiles for each of the sums'. It changes nothing if
// it returns false.
WARPLAB_INLINE bool try_tiles(const Op* op, const Context& context, unsigned warp, Cores cores,
                              const FactorTile* b, bool adds) {
  static constexpr LaneWords kZeros{};
  const GroupProduct& product = op->attached<GroupProduct>();
  const Product& tile = product.tile;
  const u32 signs = !product.negates ? 0 : tile.a.element.bits == 16 ? 0x8000'8000 : 0x8000'0000;
  std::array<FactorTile, std::tuple_size_v<Cores>> a;
  for (std::size_t core = 0; core < a.size(); ++core) {
    for (u32& word : cores[core]) word ^= signs;
    tile.tiles->prepare_a(cores[core].data(), a[core]);
  }
  alignas(64) std::array<LaneWords, kMostColumns / 2> results;
  const std::size_t registers = tile.d.registers();
  for (std::size_t index = 0; index < product.tiles; ++index) {
    const auto sums = op->sources.subspan(tile.first_of_c + index * registers);
    const auto sums_of = [&](std::size_t at, std::size_t scratch) WARPLAB_INLINE_LAMBDA {
      return adds ? context.rows<u32>(sums[at], scratch)[warp] : kZeros.data();
    };
    if (!multiply_tiles(tile, a.data(), &b[2 * index], sums_of, &results[index * registers]))
      return false;
  }
  write_results(context, op->results, warp, results.data());
  return true;
}

bool has_whole_warpgroups(const Op* op, Context& context) {
  for (const unsigned warp : context.threads().warps()) {
    const unsigned end = (warp / kWarpsPerGroup + 1) * kGroupThreads;
    if (context.threads().lanes(warp) == kAllLanes && end <= context.config.block.volume())
      continue;
    context.fail(
        op, FaultKind::IllegalInstruction,
        tr("wgmma needs all 128 threads of a warpgroup", "wgmma 需要一个线程束组的全部 128 个线程"),
        warp * kWarpSize + *SetBits(context.threads().lanes(warp)));
    return false;
  }
  return true;
}

template <class Numbers>
WARPLAB_INLINE const Op* run_group_product(const Op* op, Context& context) {
  using Number = typename Numbers::Number;
  const GroupProduct& product = op->attached<GroupProduct>();
  const Product& tile = product.tile;
  if (!has_whole_warpgroups(op, context)) return nullptr;
  if (op->observed && ((product.a_is_shared && !report_factor(op, context, true)) ||
                       !report_factor(op, context, false)))
    return nullptr;

  std::array<Number, Numbers::kMaxFactors> a;
  std::array<Number, TensorProduct::kMaxSums> sums;
  std::array<Number, Numbers::kMaxFactors> b;
  std::array<Cores, kMostColumns / 8> b_cores;
  std::array<FactorTile, kMostColumns / 4> b_tiles;
  std::optional<u64> read;
  for (const unsigned warp : context.threads().warps()) {
    const u64 descriptor = context.read(op->sources[tile.first_of_b], warp * kWarpSize);
    for (unsigned index = 0; read != descriptor && index < product.tiles; ++index) {
      if (!read_shared(op, context, false, warp, index, b_cores[index])) return nullptr;
      for (std::size_t core = 0; tile.tiles && core < 2; ++core)
        tile.tiles->prepare_b(b_cores[index][core].data(), b_tiles[std::size_t{2} * index + core]);
    }
    read = descriptor;
    Cores a_cores;
    if (!read_a(op, context, warp, a_cores)) return nullptr;
    const bool adds = context.read(op->sources[product.adds], warp * kWarpSize) != 0;
    if (tile.tiles && try_tiles(op, context, warp, a_cores, b_tiles.data(), adds)) continue;

    gather<Numbers>(tile.a, [&](std::size_t core) { return a_cores[core].data(); }, a.data());
    for (std::size_t at = 0; product.negates && at < tile.a.cells.size(); ++at) a[at] = -a[at];
    const std::vector<u8> places = sparse_places(op, context, tile, warp);
    for (unsigned index = 0; index < product.tiles; ++index) {
      const std::size_t first = index * tile.d.registers();
      if (adds) {
        gather<Numbers>(context, tile.c, op->sources.subspan(tile.first_of_c + first), warp,
                        sums.data());
      } else {
        sums.fill(0);
      }
      gather<Numbers>(
          tile.b, [&](std::size_t core) { return b_cores[index][core].data(); }, b.data());
      multiply<Numbers>(tile, op->mode, places, a.data(), b.data(), sums.data());
      deal_out<Numbers>(context, tile.d, op->results.subspan(first), warp, sums.data());
    }
  }
  return context.finish(op);
}

// They are a, b, a sparse product's metadata and selector, whether it adds, the signs of floating
// factors, whether each 16-bit factor in shared memory is transposed, and the sums.
bool find_sources(Binder& binder, bool is_sparse, GroupProduct& product) {
  Product& tile = product.tile;
  const std::span<Operand> sources = binder.sources();
  if (sources.empty()) return false;
  product.a_is_shared = sources[0].width == Width::Wide;
  tile.first_of_b = product.a_is_shared ? 1 : tile.a.registers();
  if (is_sparse) tile.metadata = tile.first_of_b + 1;
  product.adds = tile.first_of_b + (is_sparse ? 3 : 1);
  const std::size_t signs = tile.a.element.kind == Kind::Floating ? 2 : 0;
  const std::size_t transposes = tile.a.element.bits != 16 ? 0 : product.a_is_shared ? 2 : 1;
  tile.first_of_c = product.adds + 1 + signs + transposes;
  const std::size_t sums = product.tiles * tile.d.registers();
  if (binder.results().size() != sums || sources.size() != tile.first_of_c + sums) return false;

  const auto options = sources.subspan(product.adds + 1, signs + transposes);
  const auto option = [&](std::size_t index) {
    return static_cast<i32>(options[index].constant.base);
  };
  product.negates = signs != 0 && option(0) != option(1);
  product.transposes_a = transposes == 2 && option(signs) != 0;
  product.transposes_b = transposes != 0 && option(options.size() - 1) != 0;
  return std::ranges::all_of(options, &Operand::is_constant) &&
         (product.a_is_shared ||
          binder.expect_all(sources.first(tile.first_of_b), Width::Narrow)) &&
         (!is_sparse || binder.expect(sources[*tile.metadata], Width::Narrow)) &&
         binder.expect_all(binder.results(), Width::Narrow) &&
         binder.expect_all(sources.last(sums), Width::Narrow);
}

bool bind_group_product(Binder& binder) {
  binder.ignore({Mod::Sync, Mod::Aligned, Mod::Popc, Mod::And});
  if (!binder.take(Mod::MmaAsync) || !binder.take(Mod::Shape)) return false;
  const bool is_sparse = binder.take(Mod::Sparse);
  binder.op.mode.saturate = binder.take(Mod::Satfinite);
  const auto [m, n, k] = binder.instruction.form.shape();
  const auto d = take_matrix_element(binder);
  const auto a = take_matrix_element(binder);
  const auto b = take_matrix_element(binder);
  if (!d || !a || !b || m != 64 || n % 8 != 0 || n > kMostColumns) return false;
  const bool floats = a->kind == Kind::Floating;
  const MatrixShape shape{16, 8, k};
  const unsigned kept = is_sparse ? k / 2 : k;
  const bool sums_fit = floats ? d->name == Mod::F32 || d->name == Mod::F16 : d->name == Mod::S32;
  if (kept * a->bits != 256 || a->bits != b->bits || a->bits > (floats ? 32U : 8U) ||
      floats != (b->kind == Kind::Floating) || !sums_fit ||
      (is_sparse && !can_be_sparse(shape, *a))) {
    return false;
  }
  const Fragment sums = *make_fragment(shape, MatrixRole::Sums, *d);
  GroupProduct product{{shape, *make_fragment({16, 8, kept}, MatrixRole::A, *a),
                        *make_fragment(shape, MatrixRole::B, *b), sums, sums},
                       n / 8};
  product.tile.depth = kept;
  product.tile.accumulate = kept == numeric::kCoarseDepth ? numeric::accumulate_coarsely
                            : allows_shortcuts(binder)    ? numeric::fast_accumulate()
                                                          : numeric::accumulate_by_definition;
  if (!find_sources(binder, is_sparse, product)) return false;
  if (floats && allows_shortcuts(binder)) allow_tiles(product.tile);
  binder.attach(std::move(product));
  return binder.use(floats ? for_this_cpu<run_group_product<Floats>>()
                           : for_this_cpu<run_group_product<Integers>>());
}

bool bind_ordering(Binder& binder) {
  binder.ignore({Mod::Sync, Mod::Aligned});
  if (binder.take(Mod::Fence)) return binder.use(run_nothing);
  return bind_group_action(binder, CopyBatch::Queue::Products);
}

}  // namespace

constinit const InstructionRows kWarpgroupMultiplyInstructions{
    {Opcode::Wgmma, bind_group_product},
    {Opcode::Wgmma, bind_ordering},
};

}  // namespace warplab::exec
