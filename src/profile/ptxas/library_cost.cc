#include "profile/ptxas/library_cost.h"

#include "profile/ptxas/instruction_kinds.h"

namespace warplab::profile {
namespace {

struct MathFunction {
  std::string_view name;
  LibraryCost in_double;
  LibraryCost in_float;
};

// Counted on an H100 for tests/hardware/timing/math.cu, less the cost of its `fabs` kernels.
constexpr MathFunction kMathFunctions[] = {
    {"cos", {42, 16, 2}, {26, 0, 1}},      {"exp", {47, 15, 0}, {9, 0, 1}},
    {"exp2", {46, 16, 0}, {3, 0, 1}},      {"log", {81, 30, 1}, {25, 0, 0}},
    {"sin", {41, 16, 2}, {25, 0, 1}},      {"tanh", {65, 21, 6}, {18, 0, 2}},
    {"acos", {124, 44, 1}, {26, 0, 1}},    {"acosh", {157, 64, 3}, {38, 0, 1}},
    {"asin", {117, 43, 1}, {25, 0, 1}},    {"asinh", {114, 44, 3}, {37, 0, 2}},
    {"atan", {82, 28, 1}, {19, 0, 1}},     {"atanh", {107, 43, 2}, {34, 0, 1}},
    {"cbrt", {44, 12, 6}, {16, 0, 2}},     {"cosh", {59, 21, 1}, {16, 0, 3}},
    {"erf", {129, 44, 5}, {26, 0, 1}},     {"erfc", {158, 62, 2}, {47, 0, 4}},
    {"exp10", {53, 17, 0}, {9, 0, 1}},     {"expm1", {63, 19, 0}, {29, 0, 2}},
    {"j0", {64, 20, 0}, {27, 0, 0}},       {"j1", {63, 20, 0}, {29, 0, 0}},
    {"lgamma", {154, 46, 0}, {42, 0, 0}},  {"log10", {87, 32, 1}, {26, 0, 0}},
    {"log1p", {86, 31, 1}, {25, 0, 0}},    {"log2", {87, 32, 1}, {27, 0, 0}},
    {"logb", {20, 4, 1}, {9, 0, 0}},       {"sinh", {92, 30, 1}, {25, 0, 3}},
    {"tan", {82, 31, 3}, {22, 0, 2}},      {"tgamma", {93, 31, 1}, {115, 0, 6}},
    {"y0", {93, 29, 0}, {40, 0, 0}},       {"y1", {287, 98, 2}, {100, 0, 2}},
    {"pow", {198, 86, 1}, {80, 0, 4}},     {"atan2", {114, 37, 1}, {33, 0, 2}},
    {"fmod", {95, 3, 0}, {18, 0, 1}},      {"hypot", {43, 14, 1}, {24, 0, 1}},
    {"nextafter", {28, 5, 0}, {26, 0, 0}}, {"remainder", {100, 7, 0}, {26, 0, 2}},
};

std::optional<LibraryCost> cost_by_name(std::string_view name) {
  for (const MathFunction& function : kMathFunctions) {
    if (name == function.name) return function.in_double;
    if (name.ends_with('f') && name.substr(0, name.size() - 1) == function.name)
      return function.in_float;
  }
  return std::nullopt;
}

// How include/warplab/device/math.h writes pow(x, 2), for which nvcc has no short cut.
bool is_square_by_pow(const Instruction& instruction) {
  if (!instruction.is(Opcode::Fma) || !instruction.has(Mod::F32, Mod::F64)) return false;
  const Operand& addend = instruction.sources[2];
  const u64 minus_zero = u64{1} << (instruction.has(Mod::F64) ? 63 : 31);
  return !addend.is_register() && addend.bits == minus_zero &&
         instruction.sources[0].is_register() && instruction.sources[1].is_register() &&
         instruction.sources[0].reg == instruction.sources[1].reg;
}

}  // namespace

std::optional<LibraryCost> library_cost(const Instruction& instruction) {
  constexpr std::string_view kPrefix = "__warplab_";
  if (is_square_by_pow(instruction))
    return cost_by_name(instruction.has(Mod::F64) ? "pow" : "powf");
  if (!instruction.is(Opcode::External) || !instruction.detail.starts_with(kPrefix))
    return std::nullopt;
  return cost_by_name(std::string_view(instruction.detail).substr(kPrefix.size()));
}

}  // namespace warplab::profile
