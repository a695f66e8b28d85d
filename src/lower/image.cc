#include "lower/image.h"

#include <algorithm>
#include <cstring>

#include "lower/symbol_table.h"
#include "ptx/form.h"
#include "ptx/parser.h"
#include "support/language.h"

namespace warplab::lower {
namespace {

std::optional<Dim3> extent_directive(const ptx::Function& kernel, std::string_view name) {
  const auto found = kernel.directives.find(name);
  if (found == kernel.directives.end()) return std::nullopt;
  std::vector<u32> values = found->second;
  values.resize(3, 1);
  return Dim3{values[0], values[1], values[2]};
}

std::optional<u32> number_directive(const ptx::Function& kernel, std::string_view name) {
  const auto extent = extent_directive(kernel, name);
  return extent ? std::optional(extent->x) : std::nullopt;
}

u32 barriers_needed(const ptx::Instruction& instruction) {
  constexpr u32 kAll = 16;
  const Opcode opcode = ptx::decode_opcode(instruction.mnemonic);
  if (opcode != Opcode::Bar && opcode != Opcode::Barrier) return 0;
  const Form form = Form::decode(instruction.mnemonic);
  const std::size_t position = form.has(Mod::Red) ? 1 : 0;
  if (form.has(Mod::Warp) || instruction.operands.size() <= position) return 0;
  const ptx::Operand& id = instruction.operands[position];
  return id.kind == ptx::Operand::Kind::Integer ? id.bits % kAll + 1 : kAll;
}

KernelInfo describe(const SymbolTable& symbols, u32 function) {
  const LinkedFunction& linked = symbols.functions[function];
  const ptx::Function& kernel = *linked.syntax;
  const std::vector<u32> reachable = symbols.reachable_from(function);
  KernelInfo info{
      .name = std::string(kernel.name),
      .module = linked.module,
      .address = SymbolTable::function_address(function),
      .target = symbols.modules[linked.module].target,
      .parameters = place_parameters(kernel),
      .static_shared_bytes = place_shared(symbols, reachable, false).layout.static_bytes,
      .max_threads = extent_directive(kernel, "maxntid"),
      .required_threads = extent_directive(kernel, "reqntid"),
      .required_cluster = extent_directive(kernel, "reqnctapercluster"),
      .max_cluster_blocks = number_directive(kernel, "maxclusterrank"),
      .max_registers = number_directive(kernel, "maxnreg"),
      .min_blocks = number_directive(kernel, "minnctapersm"),
  };
  if (!info.parameters.empty()) {
    info.parameter_bytes = info.parameters.back().offset + info.parameters.back().size;
  }
  for (const u32 index : reachable) {
    for (const ptx::Instruction& instruction : symbols.functions[index].syntax->instructions)
      info.barriers = std::max(info.barriers, barriers_needed(instruction));
    for (const ptx::Variable& variable : symbols.functions[index].syntax->variables) {
      if (variable.space != ptx::Space::Local) continue;
      append_aligned(info.local_bytes, variable.size(), variable.alignment());
    }
  }
  return info;
}

}  // namespace

Image::Image(std::unique_ptr<SymbolTable> symbols) : symbols_(std::move(symbols)) {}
Image::~Image() = default;

Result<std::shared_ptr<Image>> Image::link(std::vector<std::string> ptx_texts) {
  std::vector<ptx::Module> modules;
  for (std::string& text : ptx_texts) {
    auto module = ptx::parse(std::move(text));
    if (!module) return std::unexpected(module.error());
    modules.push_back(std::move(*module));
  }
  return std::shared_ptr<Image>(new Image(std::make_unique<SymbolTable>(std::move(modules))));
}

std::span<const GlobalVariable> Image::variables() const { return symbols_->variables; }

const GlobalVariable* Image::find_variable(std::string_view name, u32 module) const {
  const Symbol* symbol = symbols_->find_anywhere(module, name);
  if (symbol == nullptr || symbol->kind != Symbol::Kind::Variable) return nullptr;
  return &symbols_->variables[symbol->index];
}

void Image::place(std::size_t variable, u64 address) {
  symbols_->variables[variable].address = address;
}

Result<std::vector<std::byte>> Image::initial_bytes(std::size_t variable) const {
  const ptx::Variable& declaration = *symbols_->variable_declarations[variable];
  const std::size_t element_size = ptx::byte_size(declaration.type);
  std::vector<std::byte> bytes(declaration.initializers.size() * element_size);
  std::byte* next = bytes.data();
  for (const auto& [value, byte_mask] : declaration.initializers) {
    u64 bits = ptx::literal_bits(value, declaration.type);
    if (value.kind == ptx::Operand::Kind::Name) {
      const Symbol* symbol = symbols_->find(symbols_->variables[variable].module, value.name);
      if (symbol != nullptr && symbol->kind == Symbol::Kind::Shared) {
        return failure(tr("{} starts out holding the address of shared variable {}",
                          "{} 的初始值是共享变量 {} 的地址", declaration.name, value.name));
      }
      // A virtual table may name functions that the program never defines or calls.
      bits = symbol == nullptr ? 0 : bits + symbols_->address_of(*symbol);
    }
    if (byte_mask != 0) bits = (bits & byte_mask) >> std::countr_zero(byte_mask);
    std::memcpy(next, &bits, std::min(element_size, sizeof bits));
    next += element_size;
  }
  bytes.resize(std::min<u64>(bytes.size(), declaration.size()));
  return bytes;
}

std::optional<KernelInfo> Image::find_kernel(std::string_view name, u32 module) const {
  const Symbol* symbol = symbols_->find_anywhere(module, name);
  if (symbol == nullptr || symbol->kind != Symbol::Kind::Function) return std::nullopt;
  return kernel_at(SymbolTable::function_address(symbol->index));
}

std::optional<KernelInfo> Image::kernel_at(u64 address) const {
  const auto function = symbols_->function_at(address);
  if (!function || !symbols_->functions[*function].syntax->is_kernel) return std::nullopt;
  return describe(*symbols_, *function);
}

}  // namespace warplab::lower
