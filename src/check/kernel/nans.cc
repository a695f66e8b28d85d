#include "check/kernel/checks.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

namespace warplab::check {
namespace {

using exec::Context;
using exec::LaneMask;
using exec::ThreadSet;
using lower::DataFlow;
using ptx::NanTest;
using ptx::Type;
using Birth = BlockState::NanBirth;

template <class Lane>
WARPLAB_INLINE void find_nans_in_rows(const Context& context, const exec::Operand& operand,
                                      NanTest test, ThreadSet& found) {
  const exec::Rows<Lane> rows = context.rows<Lane>(operand, 0);
  const auto magnitude = static_cast<Lane>(test.magnitude);
  const auto infinity = static_cast<Lane>(test.infinity);
  const unsigned shift = test.is_pair ? 16 : 0;
  const auto excess = [=](Lane bits) WARPLAB_INLINE_LAMBDA {
    return (infinity - (bits & magnitude)) | (infinity - (bits >> shift & magnitude));
  };
  constexpr unsigned kSign = 8 * sizeof(Lane) - 1;
  std::array<Lane, exec::kWarpSize> any{};
  for (const unsigned warp : context.threads().warps()) {
    const Lane* row = rows[warp];
    exec::write_row(any.data(), exec::kAllLanes,
                    [&](unsigned lane) { return any[lane] | excess(row[lane]); });
  }
  Lane all = 0;
  for (const Lane lane : any) all |= lane;
  if (all >> kSign == 0) return;
  for (const unsigned warp : context.threads().warps()) {
    LaneMask lanes = 0;
    for (unsigned lane = 0; lane < exec::kWarpSize; ++lane) {
      lanes |= excess(rows[warp][lane]) >> kSign != 0 ? exec::kLaneBit[lane] : 0;
    }
    found.add(warp, lanes & context.threads().lanes(warp));
  }
}

WARPLAB_INLINE void find_nans(const Context& context, const exec::Operand& operand, Type type,
                              ThreadSet& found) {
  if (type == Type::F64) {
    if (operand.is_constant || operand.width == exec::Width::Wide)
      find_nans_in_rows<u64>(context, operand, nan_test_of(type), found);
  } else if (operand.is_constant || operand.width == exec::Width::Narrow) {
    find_nans_in_rows<u32>(context, operand, nan_test_of(type), found);
  }
}

ThreadSet nans_in(const Context& context, const exec::Operand& operand, Type type) {
  static const auto find = exec::for_this_cpu<find_nans>();
  ThreadSet found;
  find(context, operand, type, found);
  return found;
}

Type probed_type(const exec::Op& probe) {
  return static_cast<Type>(probe.sources[1].constant.base);
}

std::string number_text(u64 bits, Type type) {
  if (type == Type::F64) return fmt::format("{:g}", std::bit_cast<double>(bits));
  if (type == Type::F32) {
    return fmt::format("{:g}", std::bit_cast<float>(static_cast<u32>(bits)));
  }
  const NanTest test = nan_test_of(type);
  const int fraction_bits = std::countr_zero(test.infinity);
  const auto top = static_cast<int>(test.infinity >> fraction_bits);
  const auto half = [&](u64 part) {
    const auto exponent = static_cast<int>((part & test.magnitude) >> fraction_bits);
    const u64 fraction = (part & low_bits(fraction_bits)) | u64{exponent != 0} << fraction_bits;
    const double size = exponent == top
                            ? HUGE_VAL
                            : std::ldexp(static_cast<double>(fraction),
                                         std::max(exponent, 1) - top / 2 - fraction_bits);
    return fmt::format("{:g}", (part & 0x8000) != 0 ? -size : size);
  };
  return test.is_pair ? fmt::format("({}, {})", half(bits), half(bits >> 16)) : half(bits);
}

std::string expression_of(const lower::Instruction& operation, std::vector<std::string> operands) {
  const auto infix = [&](std::string_view sign) {
    return fmt::format("{}", fmt::join(operands, sign));
  };
  if (operation.is(Opcode::Add)) return infix(" + ");
  if (operation.is(Opcode::Sub)) return infix(" - ");
  if (operation.is(Opcode::Mul)) return infix(" * ");
  if (operation.is(Opcode::Div)) return infix(" / ");
  if (operation.is(Opcode::Fma, Opcode::Mad)) {
    return fmt::format("{} * {} + {}", operands[0], operands[1], operands[2]);
  }
  std::string_view name = ptx::facts_of(operation.opcode()).spelling;
  if (operation.is(Opcode::Lg2)) name = "log2";
  if (operation.is(Opcode::External)) name = operation.detail;
  if (name.starts_with("__nv_")) name.remove_prefix(std::string_view("__nv_").size());
  return fmt::format("{}({})", name, infix(", "));
}

// An integer that was worked out on the spot is no NaN, though a negative one looks like it.
bool may_store_handed_value(LaunchState& state, const lower::Program& program,
                            const lower::Instruction& store) {
  const lower::Function& function = function_of(program, store);
  bool is_handed = &function != program.functions.data();
  const std::span values = std::span(store.sources).subspan(1);
  state.flow_of(function).trace(values, [&](const DataFlow::Step& step) {
    const lower::Instruction& writer = *step.instruction;
    const bool is_from_outside =
        writer.space() == ptx::Space::Global || writer.space() == ptx::Space::Parameter;
    is_handed |=
        writer.is(Opcode::Call, Opcode::Shfl) || (touches_memory(writer) && !is_from_outside);
    return carries_nan(writer);
  });
  return is_handed;
}

// Where it goes through memory, a call or another lane, it may come to any thread of the block.
bool can_reach(LaunchState& state, const lower::Program& program, const Birth& birth,
               const lower::Instruction& store, const ThreadSet& storing) {
  bool directly = false;
  bool indirectly = false;
  const DataFlow& flow = state.flow_of(function_of(program, *birth.operation));
  flow.follow(birth.operation->results, [&](const DataFlow::Step& step) {
    const lower::Instruction& user = *step.instruction;
    directly |= &user == &store;
    indirectly |= user.is(Opcode::Call, Opcode::Ret, Opcode::Shfl) ||
                  (&user != &store && touches_memory(user) && user.space() != ptx::Space::Global);
    return carries_nan(user);
  });
  return (directly && !(birth.threads & storing).empty()) ||
         (indirectly && may_store_handed_value(state, program, store));
}

ThreadSet stored_nans(const exec::View& context, const RegionAccess& access) {
  ThreadSet found;
  for (const lower::Operand& source : std::span(access.access.instruction.sources).subspan(1)) {
    if (!source.is_register()) continue;
    const exec::Operand value{.slot = source.slot, .width = source.width};
    const u8 bytes = access.facts.element_bytes;
    const bool is_float = access.access.instruction.type() == Type::F32;
    access.footprint.threads.for_each([&](unsigned thread) {
      const u64 bits = context.read(value, thread);
      const NanTest test = nan_test_of(bytes == sizeof(double) ? Type::F64 : Type::F32);
      // A GPU's 16-bit NaN is the same in both formats.
      const bool has_half =
          bytes > 1 && bytes <= 4 && !is_float && static_cast<u16>(bits) == 0x7fff;
      if (has_half || (bytes >= sizeof(float) && (bits & test.magnitude) > test.infinity)) {
        found.add_thread(thread);
      }
    });
  }
  return found;
}

}  // namespace

ThreadSet find_new_nans(LaunchState& state, const Context& context, const exec::Op& probe) {
  if (state.has_stored_nan) return {};
  const Type type = probed_type(probe);
  ThreadSet made = nans_in(context, probe.sources[2], type);
  for (std::size_t index = 3; index < probe.sources.size() && !made.empty(); ++index) {
    made -= nans_in(context, probe.sources[index], type);
  }
  return made;
}

void note_nans(LaunchState& state, const Context& context, const exec::Op& probe,
               const ThreadSet& threads) {
  const lower::Instruction* operation = (&probe - 1)->instruction;
  std::vector<Birth>& births = state.block->nans;
  auto birth = std::ranges::find(births, operation, &Birth::operation);
  if (birth == births.end()) {
    const SiteId site = state.site(context, *probe.instruction);
    if (state.device.sites[site].in_library()) return;
    birth = births.insert(birth, {operation, site, threads.first()});
    for (const exec::Operand& operand : probe.sources.subspan(3)) {
      birth->operands.push_back(context.read(operand, birth->thread));
    }
    birth->type = probed_type(probe);
  }
  birth->threads |= threads;
}

void check_for_stored_nans(LaunchState& state, const exec::View& context,
                           const RegionAccess& access) {
  const ThreadSet storing = stored_nans(context, access);
  if (storing.empty()) return;
  const lower::Instruction& store = access.access.instruction;
  for (const Birth& birth : state.block->nans) {
    if (state.unconnected_nans.contains({birth.operation, &store})) continue;
    if (!can_reach(state, context.kernel.program(), birth, store, storing)) {
      if (!(birth.threads & storing).empty())
        state.unconnected_nans.emplace(birth.operation, &store);
      continue;
    }
    birth.threads.for_each([&](unsigned thread) {
      Suspect* suspect = state.suspect(Cause::NotANumber, birth.site, thread);
      if (suspect == nullptr) return;
      std::vector<std::string> operands;
      for (const u64 bits : birth.operands) operands.push_back(number_text(bits, birth.type));
      suspect->actor.thread = birth.thread;
      suspect->expression = expression_of(*birth.operation, std::move(operands));
      suspect->other = state.actor(access.site, storing.first());
      suspect->address = access.region.array->address + access.footprint.offsets[storing.first()];
      suspect->target = access.region.array;
    });
    state.has_stored_nan = true;
    return;
  }
}

}  // namespace warplab::check
