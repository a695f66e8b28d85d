// cp.async.bulk.tensor and its reductions: a box of a tensor, to or from shared memory. As with
// other copies, addresses are checked at once, and the bytes move when they have been awaited.
#include "exec/instructions/async_copy.h"
#include "exec/instructions/memory_barrier.h"
#include "exec/instructions/table.h"
#include "exec/memory/tensor_map.h"
#include "exec/numeric/format.h"
#include "support/language.h"

namespace warplab::exec {
namespace {

using Element = TensorMap::Element;

// A load's sources are the shared address, the map, the coordinates, the barrier and perhaps a mask
// of blocks. A store's are the map, the coordinates and the shared address.
struct BoxCopy {
  unsigned rank = 1;
  bool loads = false;
  bool multicasts = false;
  // By element type; nothing where a reduction has no such operation.
  std::array<std::optional<Deposit>, TensorMap::kElements> how;

  std::size_t map_source() const { return loads ? 1 : 0; }
  std::size_t after_coordinates() const { return map_source() + 1 + rank; }
};

constexpr u32 kBoxAlignment = 128;
// It is a NaN in every format.
constexpr u16 kNanFilling = 0x7ff7;

// Where a piece of a box lies in the tensor, and how many of its bytes are within the tensor.
struct BoxPiece {
  u32 shared_offset = 0;
  u32 bytes_inside = 0;
  u64 address = 0;
};

template <class Visit>
bool all_pieces(const TensorMap& map, std::span<const i64> corner, Visit visit) {
  const i64 element = map.element_bytes();
  const u32 row_bytes = map.box[0] * map.element_bytes();
  const u32 row_pitch = std::max(row_bytes, kBulkUnit << map.swizzle);
  const i64 end_of_row = (i64{map.last[0]} + 1) * element;
  std::array<u32, TensorMap::kMaxRank> within{};
  for (u32 row = 0;; ++row) {
    u64 start = map.address;
    bool inside = true;
    for (unsigned axis = 1; axis < corner.size(); ++axis) {
      const i64 at = corner[axis] + within[axis];
      inside = inside && at >= 0 && at <= i64{map.last[axis]};
      start += static_cast<u64>(at) * map.pitches[axis - 1];
    }
    for (u32 offset = 0; offset < row_bytes; offset += kBulkUnit) {
      const i64 at = corner[0] * element + offset;
      const i64 bytes = inside && at >= 0 ? std::clamp<i64>(end_of_row - at, 0, kBulkUnit) : 0;
      if (!visit(BoxPiece{row * row_pitch + offset, static_cast<u32>(bytes), start + at}))
        return false;
    }
    unsigned axis = 1;
    while (axis < corner.size() && (within[axis] += map.steps[axis]) >= map.box[axis])
      within[axis++] = 0;
    if (axis == corner.size()) return true;
  }
}

bool is_well_formed(const TensorMap& map) {
  if (map.last_axis >= TensorMap::kMaxRank || map.element > Element::TF32Ftz || map.swizzle > 3)
    return false;
  for (unsigned axis = 0; axis <= map.last_axis; ++axis) {
    if (map.box[axis] == 0 || map.box[axis] > TensorMap::kMaxBoxExtent ||
        (axis != 0 && map.steps[axis] == 0))
      return false;
  }
  return map.box[0] * map.element_bytes() % kBulkUnit == 0;
}

// One thread's copy. Its members return false after a fault.
class BoxCopier {
 public:
  BoxCopier(const Op* op, Context& context, unsigned thread)
      : op_(op),
        context_(context),
        thread_(thread),
        copy_(op->attached<BoxCopy>()),
        shared_(op, context, copy_.loads ? 0 : copy_.after_coordinates(), Space::Shared,
                copy_.loads ? AccessKind::Write : AccessKind::Read) {}

  bool run() {
    for (unsigned axis = 0; axis < copy_.rank; ++axis) {
      corner_[axis] =
          static_cast<i32>(context_.read(op_->sources[copy_.map_source() + 1 + axis], thread_));
    }
    if (!read_map() || !check_operands()) return false;
    if (!copy_.multicasts) return move_box(std::nullopt, true);
    const auto blocks =
        static_cast<u16>(context_.read(op_->sources[copy_.after_coordinates() + 1], thread_));
    for (const unsigned rank : SetBits(blocks)) {
      if (!move_box(rank, rank == *SetBits(blocks))) return false;
    }
    return true;
  }

 private:
  bool fail(FaultKind kind, std::string what) {
    context_.fail(op_, kind, std::move(what), thread_);
    return false;
  }

  bool read_map() {
    MemoryOperand operand(op_, context_, copy_.map_source(), Space::Generic, AccessKind::Read);
    const u64 address = operand.address(thread_);
    if (const Space space = locate(Space::Generic, address).space;
        space == Space::Local || space == Space::Shared) {
      return fail(FaultKind::IllegalAddress,
                  tr("a tensor map must be a `const __grid_constant__` parameter, or lie in "
                     "constant or global memory",
                     "张量映射必须是 `const __grid_constant__` 参数，或位于常量内存或全局内存中"));
    }
    const std::byte* bytes =
        operand.bytes(address, thread_, TensorMap::kBytes, TensorMap::kAlignment);
    if (bytes != nullptr) std::memcpy(&map_, bytes, sizeof map_);
    return bytes != nullptr;
  }

  bool check_operands() {
    using enum FaultKind;
    if (!is_well_formed(map_)) {
      return fail(IllegalInstruction,
                  tr("the tensor map is not one that cuTensorMapEncodeTiled has filled in",
                     "该张量映射不是由 cuTensorMapEncodeTiled 填写的"));
    }
    if (map_.interleave != 0)
      return fail(Unsupported, tr("an interleaved tensor map", "交错布局的张量映射"));
    if (map_.last_axis + 1U != copy_.rank) {
      return fail(IllegalInstruction,
                  tr("a copy in {} dimensions through a tensor map of {}",
                     "{} 维的复制使用了 {} 维的张量映射", copy_.rank, map_.last_axis + 1));
    }
    if (!copy_.how[static_cast<u8>(map_.element)]) {
      return fail(IllegalInstruction,
                  tr("this reduction does not exist for the tensor map's type of element",
                     "张量映射的元素类型不支持这种归约"));
    }
    if (corner_[0] * map_.element_bytes() % kBulkUnit != 0) {
      return fail(IllegalInstruction,
                  tr("a box starts at element {} of its rows, which is not a multiple of 16 bytes",
                     "数据块从每行的第 {} 个元素开始，这不是 16 字节的倍数", corner_[0]));
    }
    if (!copy_.loads && std::ranges::min(corner_) < 0) {
      return fail(IllegalInstruction,
                  tr("a box is stored at a negative coordinate", "数据块被写到了负的坐标处"));
    }
    if (shared_.address(thread_) % kBoxAlignment == 0) return true;
    return fail(MisalignedAddress,
                tr("a box in shared memory must start at a multiple of 128 bytes; declare it with "
                   "alignas(128), or alignas(1024) if it is swizzled",
                   "共享内存中的数据块必须从 128 字节的倍数处开始；请用 alignas(128) 声明，使用 "
                   "swizzle 时则用 alignas(1024)"));
  }

  std::byte* reach(MemoryOperand& operand, u64 address, u32 size, bool reports = true) const {
    return reports ? operand.reach(address, thread_, size, kBulkUnit)
                   : operand.bytes(address, thread_, size, kBulkUnit);
  }

  // A multicast reads the tensor once, for its first block.
  bool move_box(std::optional<u32> rank, bool is_first) {
    const Deposit how = *copy_.how[static_cast<u8>(map_.element)];
    MemoryOperand tensor(op_, context_, copy_.map_source(), Space::Global,
                         copy_.loads ? AccessKind::Read : how.kind());
    CopyBatch batch{op_->instruction, context_.block,
                    copy_.loads ? CopyBatch::Queue::None : CopyBatch::Queue::Bulk, how};
    batch.filling = map_.fills_with_nan != 0 ? kNanFilling : 0;
    const u64 origin = in_block(shared_.address(thread_), rank);
    const bool done =
        all_pieces(map_, std::span(corner_).first(copy_.rank), [&](const BoxPiece& piece) {
          const u64 place = swizzled(origin + piece.shared_offset, kBulkUnit << map_.swizzle);
          // A store writes the whole of a piece in which a row ends.
          if (!copy_.loads && piece.bytes_inside == 0) return true;
          const u32 bytes_read = copy_.loads ? piece.bytes_inside : kBulkUnit;
          const std::byte* from = nullptr;
          if (bytes_read != 0) {
            from = copy_.loads ? reach(tensor, piece.address, bytes_read, is_first)
                               : reach(shared_, place, bytes_read);
            if (from == nullptr) return false;
          }
          std::byte* to = copy_.loads ? reach(shared_, place, kBulkUnit)
                                      : reach(tensor, piece.address, kBulkUnit);
          if (to != nullptr) batch.add({to, from, kBulkUnit, bytes_read, thread_, place});
          return to != nullptr;
        });
    if (!done) return false;
    if (!copy_.loads) {
      CopiesInFlight::of(*context_.block).begin(std::move(batch));
      return true;
    }
    MemoryOperand barrier(op_, context_, copy_.after_coordinates(), Space::Shared,
                          AccessKind::Atomic);
    return complete_bytes(context_, barrier, in_block(barrier.address(thread_), rank), thread_,
                          static_cast<u32>(batch.pieces.size()) * kBulkUnit, &batch);
  }

  const Op* op_;
  Context& context_;
  const unsigned thread_;
  const BoxCopy& copy_;
  MemoryOperand shared_;
  TensorMap map_;
  std::array<i64, TensorMap::kMaxRank> corner_{};
};

const Op* run_box_copy(const Op* op, Context& context) {
  return context.in_each_thread(
      op, [&](unsigned thread) { return BoxCopier(op, context, thread).run(); });
}

u64 round_to_tensor_float(u64 /*old*/, u64 single, u64 /*c*/, Space /*space*/) {
  using namespace numeric;
  return encode(kTensorFloat, {}, decode(kSingle, single))
         << (kSingle.width() - kTensorFloat.width());
}

u64 add_flushing(u64 old, u64 single, u64 c, Space /*space*/) {
  return add_single(old, single, c, Space::Global);
}

bool take_deposits(Binder& binder, BoxCopy& copy) {
  using enum Type;
  constexpr std::array<Type, TensorMap::kElements> kTypes{U8,  U16, U32, S32,  U64, S64, F16,
                                                          F32, F32, F64, BF16, F32, F32};
  if (!binder.take(Mod::Reduce)) {
    copy.how.fill(Deposit{});
    for (const Element element : {Element::TF32, Element::TF32Ftz}) {
      if (copy.loads)
        copy.how[static_cast<u8>(element)] = Deposit{round_to_tensor_float, sizeof(float), true};
    }
    return true;
  }
  for (unsigned element = 0; element < kTypes.size(); ++element) {
    Binder trial = binder;
    copy.how[element] = take_reduction(trial, kTypes[element]);
  }
  for (const Element element : {Element::F32Ftz, Element::TF32Ftz}) {
    if (auto& how = copy.how[static_cast<u8>(element)]) how->update = add_flushing;
  }
  return binder
      .take_one_of({Mod::Add, Mod::Min, Mod::Max, Mod::Inc, Mod::Dec, Mod::And, Mod::Or, Mod::Xor})
      .has_value();
}

bool bind_box_copy(Binder& binder) {
  binder.ignore({Mod::Tile, Mod::L2Hint, Mod::CachePolicy, Mod::BulkGroup});
  const auto last_axis =
      binder.take_one_of({Mod::Dim1, Mod::Dim2, Mod::Dim3, Mod::Dim4, Mod::Dim5});
  if (!last_axis) return false;
  if (binder.take(Mod::Prefetch)) {
    return binder.take(Mod::L2) && binder.take(Mod::Global) && binder.use(run_nothing);
  }
  BoxCopy copy{*last_axis + 1, binder.take_space() == Space::Shared, binder.take(Mod::Multicast)};
  if (binder.take_space() != (copy.loads ? Space::Global : Space::Shared) ||
      binder.take(Mod::SignalsBarrier) != copy.loads || !take_deposits(binder, copy)) {
    return false;
  }
  binder.attach(copy);
  return binder.has_address(0) && binder.has_address(copy.map_source()) &&
         binder.has_address(copy.after_coordinates()) &&
         (!copy.multicasts || binder.sources().size() > copy.after_coordinates() + 1) &&
         binder.use(run_box_copy);
}

}  // namespace

constinit const InstructionRows kTensorCopyInstructions{
    {Opcode::Cp, taking<bind_box_copy, Mod::Async, Mod::Bulk, Mod::Tensor>}};

}  // namespace warplab::exec
