// Reading texture objects, and asking about textures and surfaces.

#include <algorithm>
#include <variant>

#include "exec/instructions/table.h"
#include "exec/instructions/texture_objects.h"
#include "exec/numeric/half.h"
#include "exec/texture/sampling.h"

namespace warplab::exec {
namespace {

enum class Packing : u8 { Words, Halves, HalfPairs };

// Where the parts of a tex or tld4 lie among its sources. 0 means that a part is absent.
struct Form {
  unsigned dimensions = 0;
  unsigned layer = 0;
  unsigned coordinates = 0;
  unsigned level = 0;
  std::array<unsigned, 2> gradients{};
  unsigned offset = 0;
  bool integer_coordinates = false;
  std::optional<unsigned> gathered_channel;
  Packing packing = Packing::Words;
};

template <class T>
std::array<T, 3> read_vector(const Op* op, const Context& context, unsigned thread, unsigned first,
                             unsigned count) {
  std::array<T, 3> values{};
  for (unsigned axis = 0; first != 0 && axis < count; ++axis) {
    values[axis] =
        std::bit_cast<T>(static_cast<u32>(context.read(op->sources[first + axis], thread)));
  }
  return values;
}

using Wanted = std::variant<TexelPlace, TexturePoint>;

Wanted wanted_by(const Op* op, const Context& context, unsigned thread, const Texture& texture) {
  const auto& form = op->attached<Form>();
  const auto floats = [&](unsigned first, unsigned count) {
    return read_vector<float>(op, context, thread, first, count);
  };
  const auto integers = [&](unsigned first, unsigned count) {
    return read_vector<i32>(op, context, thread, first, count);
  };
  const auto layer = static_cast<u32>(integers(form.layer, 1)[0]);
  const auto offset = integers(form.offset, form.dimensions);
  if (form.integer_coordinates) {
    auto position = integers(form.coordinates, form.dimensions);
    std::ranges::transform(position, offset, position.begin(),
                           [](u32 a, u32 b) { return static_cast<i32>(a + b); });
    return TexelPlace{position, layer, static_cast<u32>(integers(form.level, 1)[0])};
  }
  TexturePoint point{floats(form.coordinates, form.dimensions), layer, offset};
  if (form.level != 0) point.level = floats(form.level, 1)[0];

  if (form.gradients[0] != 0) {
    point.level = level_for_gradients(
        texture, point,
        {floats(form.gradients[0], form.dimensions), floats(form.gradients[1], form.dimensions)});
  }
  return point;
}

Texel look_up(const Form& form, const Texture& texture, const Wanted& wanted) {
  if (const auto* place = std::get_if<TexelPlace>(&wanted)) return fetch(texture, *place);
  const auto& point = *std::get_if<TexturePoint>(&wanted);
  return form.gathered_channel ? gather(texture, point, *form.gathered_channel)
                               : sample(texture, point);
}

void report_texels(const Op* op, Context& context) {
  std::array<u64, kMaxThreads> addresses;
  ThreadSet reading;
  u32 bytes = 0;
  std::shared_ptr<const Texture> texture;
  u64 known = 0;
  context.threads().for_each([&](unsigned thread) {
    const u64 handle = context.read(op->sources[0], thread);
    if (handle != std::exchange(known, handle)) texture = context.environment.texture(handle);
    if (!texture) return;
    const auto address =
        std::visit([&](const auto& where) { return texel_address(*texture, where); },
                   wanted_by(op, context, thread, *texture));
    if (!address) return;
    addresses[thread] = *address;
    reading.add_thread(thread);
    bytes = texture->format.bytes();
  });
  context.report_access(op, Space::Texture, AccessKind::Read, bytes, reading,
                        {.offsets = addresses.data()});
}

const Op* run_texture(const Op* op, Context& context) {
  if (op->observed) report_texels(op, context);
  const auto& form = op->attached<Form>();
  const Packing packing = form.packing;
  return for_each_with_texture(op, context, [&](unsigned thread, const Texture& texture) {
    Texel texel = look_up(form, texture, wanted_by(op, context, thread, texture));
    if (packing != Packing::Words) {
      for (u32& channel : texel) channel = numeric::Half::narrow(std::bit_cast<float>(channel));
    }
    if (packing == Packing::HalfPairs)
      texel = {texel[0] | texel[1] << 16, texel[2] | texel[3] << 16};
    for (std::size_t index = 0; index < op->results.size(); ++index) {
      // The predicate says that the texels are resident, as all are here.
      const Operand& result = op->results[index];
      context.write(result, thread, result.width == Width::Predicate ? 1 : texel[index]);
    }
    return true;
  });
}

// Walks the comma-separated operands of an instruction, whose vectors have been flattened.
class Operands {
 public:
  explicit Operands(const lower::Instruction& instruction) : sources_(instruction.sources) {}

  bool done() const { return next_ == sources_.size(); }
  // The index of the next operand's first element, or 0 if it has fewer than `wanted`.
  unsigned take(unsigned wanted) {
    const unsigned first = next_;
    while (!done() && sources_[next_].position == sources_[first].position) ++next_;
    return next_ - first >= wanted ? first : 0;
  }

 private:
  std::span<const lower::Operand> sources_;
  // The object itself comes before.
  unsigned next_ = 1;
};

bool bind_lookup(Binder& binder, Form form, std::optional<unsigned> mipmap_mode) {
  constexpr std::array kDimensions{1U, 2U, 3U, 3U, 1U, 2U, 3U};
  constexpr unsigned kFirstLayered = 4;
  const auto geometry = binder.take_one_of(
      {Mod::Dim1, Mod::Dim2, Mod::Dim3, Mod::Cube, Mod::Array1, Mod::Array2, Mod::ArrayCube});
  const unsigned length = binder.take_vector_length();
  const auto result_type = binder.take_type();
  const auto coordinate_type = binder.take_type();
  if (!geometry || !result_type || !coordinate_type || !binder.has_address(0)) return false;
  form.dimensions = kDimensions[*geometry];
  form.integer_coordinates = coordinate_type != Type::F32;
  if (result_type == Type::F16) form.packing = Packing::Halves;
  if (result_type == Type::F16x2) form.packing = Packing::HalfPairs;

  Operands operands(binder.instruction);
  const unsigned layers = *geometry >= kFirstLayered ? 1 : 0;
  const unsigned first = operands.take(layers + form.dimensions);
  form.layer = layers * first;
  form.coordinates = first + layers;
  bool complete = first != 0;
  const auto take = [&](unsigned& part, unsigned elements) {
    part = operands.take(elements);
    complete &= part != 0;
  };
  if (mipmap_mode == 1) take(form.level, 1);
  for (unsigned& gradient : form.gradients) {
    if (mipmap_mode == 2) take(gradient, form.dimensions);
  }
  if (!operands.done()) take(form.offset, form.dimensions);

  const auto results = binder.results();
  if (length != (form.packing == Packing::HalfPairs ? 2 : 4) || results.size() < length)
    return false;
  binder.attach(form);
  return complete && operands.done() && binder.expect_all(results.first(length), Width::Narrow) &&
         binder.expect_all(results.subspan(length), Width::Predicate) &&
         binder.expect_all(binder.sources().subspan(1), Width::Narrow) && binder.use(run_texture);
}

bool bind_gather(Binder& binder) {
  const auto channel = binder.take_one_of({Mod::R, Mod::G, Mod::B, Mod::A});
  return channel && bind_lookup(binder, {.gathered_channel = channel}, std::nullopt);
}

// `query` is a position among `bind_query`'s modifiers.
u32 answer(unsigned query, const Texture& texture, u64 level) {
  const auto levels = static_cast<u32>(texture.levels.size());
  const auto [width, height, depth] =
      level < levels ? texture.levels[level].size : std::array<u32, 3>{};
  const u32 samples = 1;
  const u32 normalized = texture.normalized_coordinates ? 1 : 0;
  return std::array{width, height, depth, texture.layers, levels, samples, normalized}[query];
}

const Op* run_query(const Op* op, Context& context) {
  return for_each_with_texture(op, context, [&](unsigned thread, const Texture& texture) {
    const u64 level = op->sources.size() > 1 ? context.read(op->sources[1], thread) : 0;
    context.write(op->results[0], thread, answer(op->mode.variant, texture, level));
    return true;
  });
}

bool bind_query(Binder& binder) {
  const bool of_level = binder.take(Mod::Level);
  const auto query =
      binder.take_one_of({Mod::Width, Mod::Height, Mod::Depth, Mod::ArraySize, Mod::NumMipmapLevels,
                          Mod::NumSamples, Mod::NormalizedCoords});
  if (!query || !binder.take(Mod::B32)) return false;
  binder.op.mode.variant = static_cast<u8>(*query);
  const bool fits = of_level ? binder.expect({Width::Narrow}, {Width::Wide, Width::Narrow})
                             : binder.expect({Width::Narrow}, {Width::Wide});
  return fits && binder.use(run_query);
}

}  // namespace

constinit const InstructionRows kTextureInstructions{
    {Opcode::Suq, bind_query},
    {Opcode::Tex,
     [](Binder& binder) {
       return bind_lookup(binder, {}, binder.take_one_of({Mod::Base, Mod::Level, Mod::Grad}));
     }},
    {Opcode::Tld4, bind_gather},
    {Opcode::Txq, bind_query},
};

}  // namespace warplab::exec
