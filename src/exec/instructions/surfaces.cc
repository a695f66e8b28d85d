// Loads, stores and reductions on surface objects.

#include <algorithm>
#include <cstring>

#include "exec/copies_in_flight.h"
#include "exec/instructions/table.h"
#include "exec/instructions/texture_objects.h"

namespace warplab::exec {
namespace {

enum class Boundary : u8 { Trap, Clamp, Zero };

struct Form {
  unsigned dimensions = 0;
  bool layered = false;
  Boundary boundary = Boundary::Trap;
  unsigned element_bytes = 0;
  unsigned elements = 1;
  // The first coordinate counts elements, and not bytes.
  bool in_elements = false;
  AtomicUpdate reduction = nullptr;

  u32 bytes() const { return element_bytes * elements; }
};

// The bytes of one thread's access that lie inside the surface. Nothing after a fault.
std::optional<std::span<std::byte>> reach(const Op* op, Context& context, unsigned thread,
                                          const Texture& surface) {
  const auto& form = op->attached<Form>();
  const Texture::Level& level = surface.levels[0];
  const auto coordinate = [&](unsigned index) {
    return sign_extend(context.read(op->sources[1 + index], thread), 32);
  };
  std::array<i64, 3> at{};
  for (unsigned axis = 0; axis < form.dimensions; ++axis)
    at[axis] = coordinate(axis + (form.layered ? 1 : 0));
  if (form.layered) at[2] = static_cast<u32>(coordinate(0));
  if (form.in_elements) at[0] *= form.bytes();
  if (at[0] % form.bytes() != 0) {
    context.fail(
        op, FaultKind::MisalignedAddress,
        tr("{0}-byte surface access at x = {1}, which counts bytes and is not a multiple of {0}",
           "{0} 字节的表面访问位于 x = {1}；x 以字节计，必须是 {0} 的倍数", form.bytes(), at[0]),
        thread);
    return std::nullopt;
  }

  const i64 row_bytes = i64{level.size[0]} * surface.format.bytes();
  const i64 slices = i64{level.size[2]} * std::max(surface.layers, 1U) * (surface.cubemap ? 6 : 1);
  const std::array<i64, 3> last{row_bytes - std::min(form.bytes(), surface.format.bytes()),
                                i64{level.size[1]} - 1, slices - 1};
  std::array<i64, 3> inside{};
  std::ranges::transform(at, last, inside.begin(), [](i64 wanted, i64 most) {
    return std::min(std::max<i64>(wanted, 0), most);
  });
  if (inside != at && form.boundary == Boundary::Trap) {
    context.fail(op, FaultKind::IllegalAddress,
                 tr("a surface access at ({}, {}, {}), outside its {} bytes by {} by {}",
                    "表面访问位于 ({}, {}, {})，超出了 {} 字节 × {} × {} 的范围", at[0], at[1],
                    at[2], row_bytes, level.size[1], slices),
                 thread);
    return std::nullopt;
  }
  if (row_bytes == 0 || (inside != at && form.boundary == Boundary::Zero))
    return std::span<std::byte>{};
  return std::span(
      level.bytes + inside[2] * level.slice_pitch + inside[1] * level.row_pitch + inside[0],
      std::min<i64>(form.bytes(), row_bytes - inside[0]));
}

// False after a fault.
bool report_texels(const Op* op, Context& context, AccessKind kind) {
  const u32 size = op->attached<Form>().bytes();
  std::array<u64, kMaxThreads> addresses;
  ThreadSet inside;
  const bool completed =
      for_each_texture(op, context, [&](unsigned thread, const Texture& surface) {
        const auto bytes = reach(op, context, thread, surface);
        if (bytes && bytes->size() == size) {
          addresses[thread] = surface.levels[0].address + (bytes->data() - surface.levels[0].bytes);
          inside.add_thread(thread);
        }
        return bytes.has_value();
      });
  context.report_access(op, Space::Texture, kind, size, inside, {.offsets = addresses.data()});
  return completed;
}

template <class Access>
const Op* for_each_access(const Op* op, Context& context, AccessKind kind, Access access) {
  if (op->observed && !report_texels(op, context, kind)) return nullptr;
  return for_each_with_texture(op, context, [&](unsigned thread, const Texture& surface) {
    const auto bytes = reach(op, context, thread, surface);
    if (bytes) access(thread, *bytes);
    return bytes.has_value();
  });
}

using Staging = std::array<std::byte, 4 * sizeof(u64)>;

const Op* run_load(const Op* op, Context& context) {
  const auto& form = op->attached<Form>();
  return for_each_access(op, context, AccessKind::Read, [&](unsigned thread, auto bytes) {
    Staging staged{};
    std::ranges::copy(bytes, staged.begin());
    for (std::size_t index = 0; index < form.elements; ++index) {
      u64 element = 0;
      std::memcpy(&element, &staged[index * form.element_bytes], form.element_bytes);
      context.write(op->results[index], thread, element);
    }
  });
}

const Op* run_store(const Op* op, Context& context) {
  const auto& form = op->attached<Form>();
  context.note_progress();
  return for_each_access(op, context, AccessKind::Write, [&](unsigned thread, auto bytes) {
    Staging staged{};
    for (std::size_t index = 0; index < form.elements; ++index) {
      const u64 element = context.read(op->sources.last(form.elements)[index], thread);
      std::memcpy(&staged[index * form.element_bytes], &element, form.element_bytes);
    }
    std::copy_n(staged.begin(), bytes.size(), bytes.begin());
  });
}

const Op* run_reduction(const Op* op, Context& context) {
  const auto& form = op->attached<Form>();
  context.note_progress();
  return for_each_access(op, context, AccessKind::Atomic, [&](unsigned thread, auto bytes) {
    const u64 operand = context.read(op->sources.back(), thread);
    if (bytes.size() != form.bytes() ||
        std::bit_cast<std::uintptr_t>(bytes.data()) % bytes.size() != 0)
      return;
    const Deposit how{form.reduction, bytes.size() == sizeof(u64) ? 8U : 4U};
    how.apply(bytes.data(), reinterpret_cast<const std::byte*>(&operand), how.element_bytes);
  });
}

bool bind_access(Binder& binder, Form form, Handler handler) {
  const auto geometry =
      binder.take_one_of({Mod::Dim1, Mod::Dim2, Mod::Dim3, Mod::Array1, Mod::Array2});
  form.elements = binder.take_vector_length();
  const auto type = binder.take_type();
  const auto boundary = binder.take_one_of({Mod::Trap, Mod::Clamp, Mod::Zero});
  binder.ignore({Mod::Ca, Mod::Cg, Mod::Cs, Mod::Cv, Mod::Wb, Mod::Wt});
  if (!geometry || !type || !ptx::is_integer(*type) || !binder.has_address(0)) return false;
  form.layered = *geometry >= 3;
  form.dimensions = *geometry % 3 + 1;
  form.boundary = static_cast<Boundary>(boundary.value_or(0));
  form.element_bytes = ptx::byte_size(*type);

  const bool loads = handler == run_load;
  const std::size_t stored = loads ? 0 : form.elements;
  const auto sources = binder.sources();
  if (form.bytes() > sizeof(Staging) || binder.results().size() != form.elements - stored ||
      sources.size() < 1 + (form.layered ? 1 : 0) + form.dimensions + stored) {
    return false;
  }
  binder.attach(form);
  return binder.expect_all(loads ? binder.results() : sources.last(stored), width_of(*type)) &&
         binder.use(handler);
}

bool bind_reduction(Binder& binder) {
  const auto addressing = binder.take_one_of({Mod::B, Mod::P});
  const auto type = binder.instruction.form.type();
  const bool exists = binder.instruction.has(Mod::Add, Mod::Min, Mod::Max, Mod::And, Mod::Or);
  if (!addressing || !type || ptx::byte_size(*type) < 4 || !exists) return false;
  const Form form{.in_elements = addressing == 1, .reduction = take_update(binder, *type)};
  return form.reduction != nullptr && bind_access(binder, form, run_reduction);
}

}  // namespace

constinit const InstructionRows kSurfaceInstructions{
    {Opcode::Suld,
     [](Binder& binder) { return binder.take(Mod::B) && bind_access(binder, {}, run_load); }},
    {Opcode::Sured, bind_reduction},
    {Opcode::Sust,
     [](Binder& binder) { return binder.take(Mod::B) && bind_access(binder, {}, run_store); }},
};

}  // namespace warplab::exec
