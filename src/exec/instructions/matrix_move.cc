// Moving fragments of matrices: wmma.load and wmma.store, ldmatrix, stmatrix and movmatrix.
#include <algorithm>

#include "exec/instructions/fragment.h"
#include "exec/instructions/memory_operand.h"
#include "exec/instructions/table.h"
#include "exec/memory/transfer.h"
#include "exec/numeric/tensor_tiles.h"

namespace warplab::exec {
namespace {

using Row = numeric::LaneWords;
using numeric::transposed;

// A register of a warp is mostly a tile of so many lines of so many bytes.
constexpr unsigned kRowsPerMatrix = 8;
constexpr u32 kRowBytes = 16;

// WMMA. A matrix lies in memory as lines, which are its rows or its columns. Lanes move it in
// pieces: whole registers if a register's elements are neighbours there, or else single elements.

struct Transfer {
  struct Place {
    u16 line;
    u16 byte;
  };

  // By piece and then by lane.
  std::vector<Place> places;
  // The same for the loads or stores of the machine code, which observers are told of.
  std::vector<Place> machine_places;
  u32 machine_bytes = 0;
  // Each register is one tile in memory, or with 16-bit pieces its transpose.
  bool is_tiled = false;
  // Not counting those that repeat others.
  std::size_t registers = 0;
  unsigned element_bits = 0;
  unsigned lines = 0;
  unsigned line_bytes = 0;
  // The source that gives the elements from one line to the next, if they are not packed.
  std::optional<std::size_t> stride;
};

template <class Piece, bool kStores>
class TransferRun {
 public:
  using Lane = LaneOf<Piece>;

  TransferRun(const Op* op, Context& context)
      : op_(op),
        context_(context),
        transfer_(op->attached<Transfer>()),
        matrix_(op, context, 0, op->space, kStores ? AccessKind::Write : AccessKind::Read) {}

  WARPLAB_INLINE bool move(unsigned warp) {
    const unsigned first = warp * kWarpSize + *SetBits(context_.threads().lanes(warp));
    base_ = matrix_.address(first);
    stride_ = transfer_.line_bytes;
    if (transfer_.stride) {
      const u64 elements = static_cast<u32>(context_.read(op_->sources[*transfer_.stride], first));
      stride_ = elements * transfer_.element_bits / 8;
    }
    if (op_->observed) report(warp);
    std::byte* bytes = find_matrix(warp);
    if (bytes == nullptr) return false;
    for (std::size_t index = 0; index < transfer_.registers; ++index) {
      if constexpr (!kStores && sizeof(Lane) == sizeof(u32)) {
        if (transfer_.is_tiled) {
          load_tile(bytes, index, warp);
          continue;
        }
      }
      kStores ? store(bytes, index, warp) : load(bytes, index, warp);
    }
    return true;
  }

 private:
  static constexpr std::size_t kPieces = sizeof(Lane) / sizeof(Piece);

  u64 offset(Transfer::Place place) const { return place.line * stride_ + place.byte; }
  u64 offset(std::size_t piece, unsigned lane) const {
    return offset(transfer_.places[piece * kWarpSize + lane]);
  }

  void report(unsigned warp) const {
    const ThreadSet threads = context_.threads().in_warp(warp);
    u64* offsets = context_.template scratch_lanes<u64>(1);
    for (std::size_t first = 0; first < transfer_.machine_places.size(); first += kWarpSize) {
      for (unsigned lane = 0; lane < kWarpSize; ++lane) {
        offsets[warp * kWarpSize + lane] = offset(transfer_.machine_places[first + lane]);
      }
      matrix_.report(transfer_.machine_bytes, threads, {base_, offsets});
    }
  }

  // Null after a fault, which is blamed on a lane that has a bad piece if there is one.
  std::byte* find_matrix(unsigned warp) {
    const u64 extent = (transfer_.lines - 1) * stride_ + transfer_.line_bytes;
    const bool is_valid = (base_ | stride_) % sizeof(Piece) == 0 &&
                          context_.window(op_, op_->space, base_).holds(base_, extent);
    for (unsigned at = 0; !is_valid && at < transfer_.places.size(); ++at) {
      const unsigned lane = at % kWarpSize;
      if (matrix_.bytes(base_ + offset(at / kWarpSize, lane), warp * kWarpSize + lane,
                        sizeof(Piece), sizeof(Piece)) == nullptr) {
        return nullptr;
      }
    }
    return matrix_.bytes(base_, warp * kWarpSize, extent, sizeof(Piece));
  }

  void load(const std::byte* bytes, std::size_t index, unsigned warp) const {
    std::array<Lane, kWarpSize> values{};
    for (std::size_t piece = 0; piece < kPieces; ++piece) {
      for (unsigned lane = 0; lane < kWarpSize; ++lane) {
        const Lane loaded = load_from<Piece>(bytes + offset(index * kPieces + piece, lane));
        values[lane] |= loaded << piece * sizeof(Piece) * 8;
      }
    }
    write_copies(index, warp, values.data());
  }

  WARPLAB_INLINE void load_tile(const std::byte* bytes, std::size_t index, unsigned warp) const {
    const std::byte* corner = bytes + offset(index * kPieces, 0);
    Row tile;
    for (std::size_t line = 0; line < kRowsPerMatrix; ++line)
      std::memcpy(&tile[line * 4], corner + line * stride_, kRowBytes);
    if (kPieces == 2) tile = transposed(tile);
    write_copies(index, warp, tile.data());
  }

  WARPLAB_INLINE void write_copies(std::size_t index, unsigned warp, const Lane* values) const {
    for (std::size_t copy = index; copy < op_->results.size(); copy += transfer_.registers) {
      context_.write_lanes(op_->results[copy], warp, values);
    }
  }

  void store(std::byte* bytes, std::size_t index, unsigned warp) const {
    const Lane* values = context_.template rows<Lane>(op_->sources[1 + index], 0)[warp];
    for (std::size_t piece = 0; piece < kPieces; ++piece) {
      for (const unsigned lane : SetBits(context_.threads().lanes(warp))) {
        store_to(bytes + offset(index * kPieces + piece, lane),
                 static_cast<Piece>(values[lane] >> piece * sizeof(Piece) * 8));
      }
    }
  }

  const Op* op_;
  Context& context_;
  const Transfer& transfer_;
  MemoryOperand matrix_;
  u64 base_ = 0;
  u64 stride_ = 0;
};

template <class Piece, bool kStores>
WARPLAB_INLINE const Op* run_transfer(const Op* op, Context& context) {
  TransferRun<Piece, kStores> run(op, context);
  for (const unsigned warp : context.threads().warps()) {
    if (!run.move(warp)) return nullptr;
  }
  return context.finish(op);
}

template <bool kStores>
Handler transfer_handler(unsigned piece_bits) {
  if (piece_bits == 8) return run_transfer<u8, kStores>;
  if (piece_bits == 16) return for_this_cpu<run_transfer<u16, kStores>>();
  return piece_bits == 32 ? for_this_cpu<run_transfer<u32, kStores>>() : run_transfer<u64, kStores>;
}

unsigned elements_per_piece(const Fragment& fragment, bool by_rows) {
  const unsigned together = fragment.element.per_register();
  const bool runs_along_rows = together > 1 && fragment.cells[kWarpSize] == fragment.cells[0] + 1;
  return runs_along_rows == by_rows ? together : 1;
}

// ptxas moves 16-bit elements as whole registers and transposes them afterwards, and joins two
// 32-bit elements that are neighbours.
void plan_machine_accesses(Transfer& transfer, u32 piece_bytes) {
  const auto& places = transfer.places;
  const bool transposes = piece_bytes == 2;
  const bool joins = transfer.element_bits == 32 && places.size() > kWarpSize &&
                     places[kWarpSize].line == places[0].line &&
                     places[kWarpSize].byte == places[0].byte + 4;
  const unsigned together = transposes || joins ? 2 : 1;
  transfer.machine_bytes = piece_bytes * together;
  for (std::size_t first = 0; first < places.size(); first += std::size_t{together} * kWarpSize) {
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
      const Transfer::Place in_rows{static_cast<u16>(places[first].line + lane / 4),
                                    static_cast<u16>(places[first].byte + lane % 4 * 4)};
      transfer.machine_places.push_back(transposes ? in_rows : places[first + lane]);
    }
  }
}

bool lies_in_tiles(const Transfer& transfer, u32 piece_bytes) {
  if (piece_bytes != 2 && piece_bytes != 4) return false;
  const std::size_t places_in_tile = std::size_t{kWarpSize} * 4 / piece_bytes;
  for (std::size_t at = 0; at < transfer.places.size(); ++at) {
    const std::size_t row = at % kWarpSize / 4;
    const std::size_t column = at % 4 * (4 / piece_bytes) + at % places_in_tile / kWarpSize;
    const auto [line, along] = piece_bytes == 2 ? std::pair(column, row) : std::pair(row, column);
    const Transfer::Place corner = transfer.places[at - at % places_in_tile];
    if (transfer.places[at].line != corner.line + line ||
        transfer.places[at].byte != corner.byte + along * piece_bytes)
      return false;
  }
  return true;
}

Transfer plan_transfer(const Fragment& fragment, bool by_rows) {
  const unsigned bits = fragment.element.bits;
  Transfer transfer{.registers = fragment.registers(),
                    .element_bits = bits,
                    .lines = by_rows ? fragment.rows : fragment.columns,
                    .line_bytes = (by_rows ? fragment.columns : fragment.rows) * bits / 8};
  const unsigned per_piece = elements_per_piece(fragment, by_rows);
  for (std::size_t at = 0; at < fragment.cells.size(); ++at) {
    if (at / kWarpSize % per_piece != 0) continue;
    const unsigned row = fragment.cells[at] / fragment.columns;
    const unsigned column = fragment.cells[at] % fragment.columns;
    transfer.places.push_back({static_cast<u16>(by_rows ? row : column),
                               static_cast<u16>((by_rows ? column : row) * bits / 8)});
  }
  plan_machine_accesses(transfer, per_piece * bits / 8);
  return transfer;
}

bool bind_transfer(Binder& binder) {
  const bool stores = binder.take(Mod::Store) && binder.take(Mod::D);
  const auto role = stores ? 2 : binder.take_one_of({Mod::A, Mod::B, Mod::C});
  const auto layout = binder.take_one_of({Mod::Row, Mod::Col});
  const auto shape = take_matrix_shape(binder);
  binder.op.space = binder.take_space();
  binder.ignore({Mod::Sync, Mod::Aligned});
  if (stores == binder.take(Mod::Load) || !role || !layout || !shape || !binder.has_address(0)) {
    return false;
  }
  const auto element = take_matrix_element(binder);
  if (!element) return false;
  const auto fragment = make_fragment(*shape, static_cast<MatrixRole>(*role), *element);
  if (!fragment) return false;

  Transfer transfer = plan_transfer(*fragment, layout == 0U);
  const unsigned piece_bits = elements_per_piece(*fragment, layout == 0U) * element->bits;
  const bool repeats =
      element->name == Mod::F16 && static_cast<MatrixRole>(*role) != MatrixRole::Sums;
  const std::size_t registers = repeats ? kWmmaHalfRegisters : transfer.registers;
  const std::size_t before_stride = 1 + (stores ? registers : 0);
  if (piece_bits < 8 || registers < transfer.registers ||
      binder.results().size() != (stores ? 0 : registers) ||
      binder.sources().size() < before_stride) {
    return false;
  }
  transfer.is_tiled =
      !binder.instrumentation.plain_definitions && lies_in_tiles(transfer, piece_bits / 8);
  if (binder.sources().size() > before_stride) transfer.stride = before_stride;
  binder.attach(std::move(transfer));
  return binder.expect_all(stores ? binder.sources().subspan(1, registers) : binder.results(),
                           element->width()) &&
         binder.use(stores ? transfer_handler<true>(piece_bits)
                           : transfer_handler<false>(piece_bits));
}

// The others move 8 by 8 matrices of 16-bit elements, each of which is one register of a warp: its
// lanes, in order, hold the rows, in order. Mode::variant says whether to transpose.

Row read_matrix(const Op* op, const Context& context, const Operand& source, unsigned warp) {
  Row lanes;
  std::copy_n(context.rows<u32>(source, 0)[warp], kWarpSize, lanes.begin());
  return op->mode.variant != 0 ? transposed(lanes) : lanes;
}

// Each of a warp's first lanes gives the address of one row.
template <bool kStores>
WARPLAB_INLINE const Op* run_row_transfer(const Op* op, Context& context) {
  const auto registers = kStores ? op->sources.subspan(1) : op->results;
  const auto rows = static_cast<unsigned>(registers.size()) * kRowsPerMatrix;
  ThreadSet addressing;
  for (const unsigned warp : context.threads().warps()) {
    addressing.add(warp, context.threads().lanes(warp) & static_cast<LaneMask>(low_bits(rows)));
  }
  MemoryOperand memory(op, context, 0, op->space, kStores ? AccessKind::Write : AccessKind::Read);
  memory.report(kRowBytes, addressing);
  const Addresses addresses = context.addresses(op->sources[0]);
  for (const unsigned warp : context.threads().warps()) {
    std::array<Row, 4> matrices{};
    for (std::size_t index = 0; kStores && index < registers.size(); ++index) {
      matrices[index] = read_matrix(op, context, registers[index], warp);
    }
    for (const unsigned lane : SetBits(addressing.lanes(warp))) {
      const unsigned thread = warp * kWarpSize + lane;
      std::byte* stored = memory.bytes(addresses[thread], thread, kRowBytes, kRowBytes);
      if (stored == nullptr) return nullptr;
      std::byte* held = reinterpret_cast<std::byte*>(&matrices) + std::size_t{lane} * kRowBytes;
      std::memcpy(kStores ? stored : held, kStores ? held : stored, kRowBytes);
    }
    for (std::size_t index = 0; !kStores && index < registers.size(); ++index) {
      const Row lanes = op->mode.variant != 0 ? transposed(matrices[index]) : matrices[index];
      context.write_lanes(registers[index], warp, lanes.data());
    }
  }
  return context.finish(op);
}

const Op* run_transpose(const Op* op, Context& context) {
  for (const unsigned warp : context.threads().warps()) {
    context.write_lanes(op->results[0], warp,
                        read_matrix(op, context, op->sources[0], warp).data());
  }
  return context.finish(op);
}

bool take_square_modifiers(Binder& binder) {
  binder.ignore({Mod::Sync, Mod::Aligned});
  binder.op.mode.variant = binder.take(Mod::Trans) ? 1 : 0;
  return binder.instruction.form.shape() == MatrixShape{8, 8} && binder.take(Mod::Shape) &&
         binder.take(Mod::B16);
}

template <bool kStores>
bool bind_row_transfer(Binder& binder) {
  const auto count = binder.take_one_of({Mod::X1, Mod::X2, Mod::X4});
  binder.op.space = binder.take_space();
  if (!count || !take_square_modifiers(binder) || !binder.has_address(0)) return false;
  const auto registers = kStores ? binder.sources().subspan(1) : binder.results();
  return registers.size() == 1U << *count && binder.expect_all(registers, Width::Narrow) &&
         binder.use(for_this_cpu<run_row_transfer<kStores>>());
}

bool bind_transpose(Binder& binder) {
  return take_square_modifiers(binder) && binder.expect({Width::Narrow}, {Width::Narrow}) &&
         binder.use(run_transpose);
}

}  // namespace

constinit const InstructionRows kMatrixMoveInstructions{
    {Opcode::Ldmatrix, bind_row_transfer<false>},
    {Opcode::Movmatrix, bind_transpose},
    {Opcode::Stmatrix, bind_row_transfer<true>},
    {Opcode::Wmma, bind_transfer},
};

}  // namespace warplab::exec
