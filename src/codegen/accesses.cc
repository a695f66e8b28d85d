#include "codegen/accesses.h"

#include "exec/memory/addresses.h"
#include "exec/memory/local_memory.h"

namespace warplab::codegen {
namespace {

using llvm::Instruction;
using ptx::Space;

constexpr std::size_t kMostGuardedPairs = 16;

// The bytes that all the threads of a regular access would touch, from its first thread's.
std::pair<i64, i64> whole_extent(const Access& access) {
  const Table* table = access.address.table;
  if (table == nullptr) return {0, access.bytes()};
  return {std::ranges::min(table->starts) + std::ranges::min(table->lanes),
          std::ranges::max(table->starts) + std::ranges::max(table->lanes) + access.bytes()};
}

bool have_same_threads_bytes(const Access& a, const Access& b) {
  const Table* table = a.address.table;
  return table != nullptr && table == b.address.table &&
         table->spacing >= std::max(a.bytes(), b.bytes());
}

}  // namespace

Access::Access(const jit::Step& of, const Value& held, Algebra& algebra)
    : step(of),
      parts(of.kind == jit::Step::Kind::Store ? of.sources.size() - 1 : of.results.size()),
      space(of.space),
      pointer(held.ir, held.table) {
  const jit::Place& operand = step.sources[0];
  named = held;
  if (named.bits() == 32 && named.is_scalar()) {
    // An address that wraps is in no window.
    named = algebra.cast(Instruction::SExt, Algebra::scalar(named.ir, nullptr, named.known),
                         llvm::Type::getInt64Ty(named.ir->getContext()));
    named.table = held.table;
  }
  if (!operand.is_constant)
    named = algebra.binary(Instruction::Add, named, algebra.constant(named.bits(), operand.bits));
  if (named.bits() == 32 && space != Space::Shared && space != Space::Local)
    named = algebra.cast(Instruction::ZExt, named, llvm::Type::getInt64Ty(named.ir->getContext()));
  address = named;
  if (space != Space::Generic || named.origin >= kNoOrigin) return;
  space = named.origin == kSharedOrigin ? Space::Shared : Space::Local;
  address =
      algebra.binary(Instruction::Sub, named,
                     algebra.constant(64, is_local() ? exec::kLocalWindow : exec::kSharedWindow));
}

bool Access::is_regular() const {
  const Table* table = address.table;
  if (!address.is_scalar() || table == nullptr) return address.is_scalar();
  return !is_local() && table->is_small && !table->lanes.empty() && table->used_bits % bytes() == 0;
}

Accesses::Relation Accesses::relation(const Access& a, const Access& b) {
  if (!a.is_store() && !b.is_store()) return Relation::Apart;
  const bool a_is_shared = a.space == Space::Shared;
  const bool b_is_shared = b.space == Space::Shared;
  if (a_is_shared != b_is_shared)
    return a.space == Space::Generic || b.space == Space::Generic ? Relation::ProbablyApart
                                                                  : Relation::Apart;
  const bool same_base =
      a.address.ir == b.address.ir ||
      (a.pointer == b.pointer && a.step.sources[0].bits == b.step.sources[0].bits &&
       a.step.space == b.step.space);
  if (same_base && have_same_threads_bytes(a, b)) return Relation::Apart;
  if (a_is_shared && a.address.is_fixed() && b.address.is_fixed()) {
    const i64 distance = (b.address.base() - a.address.base()).getSExtValue();
    const auto [a_lowest, a_end] = whole_extent(a);
    const auto [b_lowest, b_end] = whole_extent(b);
    return distance >= a_end - b_lowest || distance <= a_lowest - b_end ? Relation::Apart
                                                                        : Relation::Entangled;
  }
  const bool from_two_parameters =
      a.address.origin > 0 && b.address.origin > 0 && a.address.origin != b.address.origin;
  return from_two_parameters && !a_is_shared ? Relation::ProbablyApart : Relation::Entangled;
}

bool Accesses::admit(const Access& access) const {
  if (notes.size() == jit::kMostAccesses || (access.is_store() && loop_.has_suspicions()))
    return false;
  const bool others_may_see = access.is_store() && !access.is_local();
  if (others_may_see && loop_.has_checks()) return false;
  if (!access.is_regular()) return !loop_.has_stores && (!others_may_see || placed_.empty());
  if (access.is_local()) return true;
  if (has_irregular_store_) return false;
  std::size_t pairs = 0;
  for (const Placed& earlier : placed_) {
    const Relation found = relation(earlier.access, access);
    pairs += found == Relation::ProbablyApart ? 1 : 0;
    if (found == Relation::Entangled) return false;
  }
  return pairs <= kMostGuardedPairs;
}

Accesses::Window Accesses::begin(const Access& access) {
  const Origin origin = access.address.origin;
  const bool shares_window = origin > 0 && access.space != Space::Parameter;
  const bool is_own = access.space == Space::Shared || access.is_local();
  const u32 index =
      is_own ? jit::kSharedWindowIndex
             : unit_.window_for(shares_window
                                    ? i64{2} * origin + (access.space == Space::Generic ? 1 : 0)
                                    : -i64{access.step.op});
  notes.push_back(
      {access.step.op, index,
       access.step.observed ? unit_.number_of(access.named.table) : jit::Holding::kVarying,
       access.bytes(), access.is_store(), access.step.observed});
  if (access.step.observed) observed_.push_back(access.named.ir);
  loop_.has_stores |= access.is_store();
  if (access.is_local()) return {.bytes = unit_.pointer_in(once_, offsetof(jit::Frame, local))};

  llvm::Value* known = Unit::offset(once_, unit_.pointer_in(once_, offsetof(jit::Frame, windows)),
                                    i64{index} * sizeof(jit::KnownWindow));
  const auto member = [&](llvm::Type* type, i64 offset) {
    return Unit::load(once_, type, Unit::offset(once_, known, offset));
  };
  if (!access.is_store()) unit_.loaded_windows.insert(index);
  if (access.is_store() && !is_own)
    global_stores_.push_back(member(once_.getInt64Ty(), offsetof(jit::KnownWindow, is_global)));
  return {member(once_.getInt64Ty(), offsetof(jit::KnownWindow, address)),
          member(once_.getInt64Ty(), offsetof(jit::KnownWindow, size)),
          member(once_.getPtrTy(), offsetof(jit::KnownWindow, bytes))};
}

// Where the strips lie in order, only those from the first running one to the last count.
std::pair<llvm::Value*, llvm::Value*> Accesses::extent_of(const Access& access) {
  const Table* table = access.address.table;
  const auto [lowest, end] = whole_extent(access);
  const bool ascends = table != nullptr && std::ranges::is_sorted(table->starts);
  if (table == nullptr || !(ascends || std::ranges::is_sorted(table->starts, std::greater{})))
    return {once_.getInt64(lowest), once_.getInt64(end)};
  const auto edge = [&](bool is_first, i64 within) {
    llvm::Value* strip = is_first ? loop_.first_strip() : loop_.last_strip();
    return once_.CreateAdd(loop_.start_of_strip(once_, *table, strip), once_.getInt64(within));
  };
  return {edge(ascends, std::ranges::min(table->lanes)),
          edge(!ascends, std::ranges::max(table->lanes) + access.bytes())};
}

llvm::Value* Accesses::place(const Access& access) {
  const Window window = begin(access);
  const Value& address = access.address;
  if (address.known.countMinTrailingZeros() <
      static_cast<unsigned>(std::countr_zero(access.bytes())))
    loop_.guard(once_.CreateIsNull(once_.CreateAnd(address.ir, access.bytes() - 1)));
  llvm::Value* offset = once_.CreateSub(address.ir, window.address);
  const auto [lowest, end] = extent_of(access);
  const auto [least, most] = whole_extent(access);
  const bool is_always_there =
      access.space == Space::Shared && address.is_fixed() &&
      address.base().ult(unit_.description.shared_end) &&
      address.base().getSExtValue() + least >= lower::kReservedSharedBytes &&
      address.base().getSExtValue() + most <= unit_.description.shared_end;
  if (!is_always_there) {
    loop_.guard(once_.CreateICmpULT(once_.CreateAdd(offset, lowest), window.size));
    loop_.guard(once_.CreateICmpULE(once_.CreateAdd(offset, end), window.size));
  }
  // Accesses that differ by a constant then share a register.
  llvm::Value* start = once_.CreatePtrAdd(
      once_.CreatePtrAdd(window.bytes, once_.CreateNeg(window.address)), address.ir);
  const Placed placed{access, start, once_.CreatePtrAdd(start, lowest),
                      once_.CreatePtrAdd(start, end)};
  for (const Placed& earlier : placed_) {
    if (relation(earlier.access, access) != Relation::ProbablyApart) continue;
    llvm::Value* apart = once_.CreateOr(once_.CreateICmpULE(earlier.end, placed.lowest),
                                        once_.CreateICmpULE(placed.end, earlier.lowest));
    if (have_same_threads_bytes(earlier.access, access))
      apart = once_.CreateOr(apart, once_.CreateICmpEQ(earlier.start, start));
    loop_.guard(apart);
  }
  // The prelude does a uniform load before the loop stores anything.
  if (access.is_store() || address.table != nullptr) placed_.push_back(placed);
  return start;
}

Vectors Accesses::move(const Access& access, const Vectors& stored) {
  if (access.is_local()) return move_local(access, stored);
  Transfers transfers(loop_, access.step.element_bytes, access.parts,
                      access.space == Space::Shared);
  if (!access.is_regular()) return move_irregular(access, transfers, stored);
  llvm::Value* start = place(access);
  const Table* table = access.address.table;
  if (table == nullptr) return transfers.move(start, strided(unit_.lanes, 0), stored);
  llvm::Value* in_strip =
      loop_.body.CreatePtrAdd(start, loop_.start_of_strip(loop_.body, *table, loop_.strip));
  llvm::Value* streaming = streams(access, start);
  prefetch(access, start, in_strip, streaming);
  return transfers.move(in_strip, table->lanes, stored, streaming);
}

// An output that is too large for the caches need not be read into them first. Null if this is
// none.
llvm::Value* Accesses::streams(const Access& access, llvm::Value* start) {
  constexpr i64 kLeastBytes = i64{32} << 20;
  const Table& table = *access.address.table;
  const i64 strip_bytes = i64{unit_.lanes} * access.bytes();
  const auto [lowest, end] = whole_extent(access);
  const bool fills_lines = table.spacing == access.bytes() && strip_bytes % kLineBytes == 0 &&
                           table.step && std::abs(*table.step) == strip_bytes &&
                           end - lowest == i64{unit_.description.threads} * access.bytes() &&
                           (end - lowest) % strip_bytes == 0;
  if (!unit_.description.may_stream || !fills_lines || access.space == Space::Shared ||
      unit_.loaded_windows.contains(notes.back().window))
    return nullptr;
  llvm::Value* blocks =
      Unit::load(once_, once_.getInt64Ty(), unit_.field(once_, offsetof(jit::Frame, blocks)));
  llvm::Value* first = once_.CreatePtrToInt(Unit::offset(once_, start, lowest), once_.getInt64Ty());
  return once_.CreateAnd(once_.CreateICmpUGE(blocks, once_.getInt64(kLeastBytes / (end - lowest))),
                         once_.CreateIsNull(once_.CreateAnd(first, kLineBytes - 1)));
}

// An access tends to move by the same step from block to block, or round a loop. Fetching a later
// one now hides memory behind the instructions in between, as a GPU's other warps would.
void Accesses::prefetch(const Access& access, llvm::Value* start, llvm::Value* in_strip,
                        llvm::Value* streaming) {
  constexpr std::size_t kMostLines = 4;
  constexpr u64 kStepsAhead = 4;
  const Table& table = *access.address.table;
  if (access.space == Space::Shared || table.step == 0 ||
      !prefetched_.emplace(notes.back().window, &table).second)
    return;
  std::set<i64> lines;
  for (const i64 offset : table.lanes)
    lines.insert((offset - std::ranges::min(table.lanes)) / kLineBytes);
  if (lines.size() > kMostLines) return;
  llvm::Value* trail = Unit::offset(once_, unit_.pointer_in(once_, offsetof(jit::Frame, trails)),
                                    i64{access.step.op} * sizeof(u64));
  llvm::Value* here = once_.CreatePtrToInt(start, once_.getInt64Ty());
  llvm::Value* step = once_.CreateSub(here, Unit::load(once_, here->getType(), trail));
  Unit::store(once_, here, trail);
  Builder& at = loop_.body;
  llvm::Value* next = at.CreatePtrAdd(in_strip, once_.CreateMul(step, once_.getInt64(kStepsAhead)));
  if (streaming != nullptr) next = at.CreateSelect(streaming, unit_.frame, next);
  for (const i64 line : lines) {
    at.CreateIntrinsic(at.getVoidTy(), llvm::Intrinsic::prefetch,
                       {Unit::offset(at, next, std::ranges::min(table.lanes) + line * kLineBytes),
                        at.getInt32(0), at.getInt32(3), at.getInt32(1)});
  }
}

// Stacks are interleaved word by word, so each piece of up to a word is moved by itself.
Vectors Accesses::move_local(const Access& access, const Vectors& stored) {
  constexpr u32 kWord = exec::LocalMemory::kWord;
  Builder& at = loop_.body;
  const Value& address = access.address;
  const bool is_uniform = address.is_uniform();
  llvm::Value* stacks = begin(access).bytes;
  if (is_uniform) {
    loop_.guard(once_.CreateIsNull(once_.CreateAnd(address.ir, access.bytes() - 1)));
    loop_.guard(once_.CreateICmpULT(address.ir,
                                    once_.getInt64(local_top_ / access.bytes() * access.bytes())));
  } else {
    loop_.check_lanes(place_lanes(loop_, loop_.lanes_of(address), once_.getInt64(0),
                                  once_.getInt64(local_top_), access.bytes())
                          .is_valid);
  }
  Builder& addressing = is_uniform ? once_ : at;
  llvm::Value* first =
      is_uniform ? address.ir
                 : at.CreateTrunc(loop_.lanes_of(address), unit_.strip_of(at.getInt32Ty()));
  const auto number = [&](u64 value) { return llvm::ConstantInt::get(first->getType(), value); };
  const u64 row_bytes = u64{round_up(unit_.description.threads, exec::kWarpSize)} * kWord;
  llvm::Value* strip_start =
      at.CreatePtrAdd(stacks, at.CreateMul(loop_.strip, at.getInt64(u64{unit_.lanes} * kWord)));
  const std::vector<i64> lanes = strided(unit_.lanes, kWord);

  const u32 element_bytes = access.step.element_bytes;
  const u32 piece_bytes = std::min(element_bytes, kWord);
  llvm::Type* element = unit_.strip_of(unit_.integer(8 * element_bytes));
  Transfers pieces(loop_, piece_bytes, 1, true);
  Vectors loaded(stored.empty() ? access.parts : 0, llvm::Constant::getNullValue(element));
  for (u32 done = 0; done < access.bytes(); done += piece_bytes) {
    llvm::Value* byte = addressing.CreateAdd(first, number(done));
    llvm::Value* offset = addressing.CreateAdd(
        addressing.CreateMul(addressing.CreateUDiv(byte, number(kWord)), number(row_bytes)),
        addressing.CreateURem(byte, number(kWord)));
    llvm::Value* start = is_uniform ? at.CreatePtrAdd(strip_start, offset) : strip_start;
    if (!is_uniform) offset = at.CreateAdd(offset, unit_.vector_of(at.getInt32Ty(), lanes));
    const auto move_piece = [&](const Vectors& piece) {
      return is_uniform ? pieces.move(start, lanes, piece) : pieces.move_each(start, offset, piece);
    };
    const u32 part = done / element_bytes;
    const u64 shift = u64{8} * (done % element_bytes);
    if (stored.empty()) {
      loaded[part] =
          at.CreateOr(at.CreateShl(at.CreateZExt(move_piece({})[0], element), shift), loaded[part]);
    } else {
      move_piece({at.CreateTrunc(at.CreateLShr(stored[part], shift),
                                 unit_.strip_of(unit_.integer(8 * piece_bytes)))});
    }
  }
  return loaded;
}

std::vector<Value> Accesses::load(const Access& access) {
  llvm::Type* element = unit_.integer(8 * access.step.element_bytes);
  std::vector<Value> values;
  if (access.address.is_uniform() && !access.is_local()) {
    llvm::Value* start = place(access);
    loop_.test_guards();
    for (i64 part = 0; part < access.parts; ++part)
      values.push_back(Algebra::scalar(Unit::load(
          once_, element, Unit::offset(once_, start, part * access.step.element_bytes))));
    return values;
  }
  for (llvm::Value* part : move(access, {})) values.push_back(Algebra::lanes(part));
  return values;
}

void Accesses::store(const Access& access, llvm::ArrayRef<Value> values) {
  Vectors parts;
  for (const Value& value : values)
    parts.push_back(loop_.body.CreateTrunc(
        loop_.lanes_of(value), unit_.strip_of(unit_.integer(8 * access.step.element_bytes))));
  loop_.keep_loop();
  move(access, parts);
}

void Accesses::announce(u32 segment) {
  llvm::Value* progress = unit_.field(once_, offsetof(jit::Frame, made_progress));
  for (llvm::Value* is_global : global_stores_)
    Unit::store(once_, once_.CreateOr(Unit::load(once_, is_global->getType(), progress), is_global),
                progress);
  for (std::size_t index = 0; index < observed_.size(); ++index)
    Unit::store(once_, observed_[index],
                unit_.field(once_, offsetof(jit::Frame, addresses) + index * sizeof(u64)));
  if (!observed_.empty())
    loop_.await_consent(unit_.call_out(once_, offsetof(jit::Frame, report), segment));
}

}  // namespace warplab::codegen
