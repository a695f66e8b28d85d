#include "runtime/program/module.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "lower/symbol_table.h"
#include "ptx/form.h"
#include "runtime/process.h"
#include "runtime/program/fat_binary.h"
#include "support/language.h"
#include "support/symbols.h"

namespace warplab::runtime {
namespace {

using Kind = DeviceCode::Kind;

template <class T>
T or_unsupported(Device& device, Result<T> result) {
  if (!result) device.process.end_as_unsupported(result.error().message);
  return std::move(*result);
}

std::optional<DeviceCode> oldest(std::span<const DeviceCode> codes, Kind kind) {
  std::optional<DeviceCode> found;
  for (const DeviceCode& code : codes) {
    if (code.kind == kind && (!found || code.target < found->target)) found = code;
  }
  return found;
}

// NVIDIA's device runtime, which -rdc=true links in. warplab has its own.
bool is_device_runtime(std::string_view ptx) { return ptx.contains("_cuda_device_runtime_cu_"); }

// CUDA 13 cannot compile for Volta, so Turing is as near as a program for one can get.
bool is_nearest_to_volta(const DeviceCode& ptx, u32 capability) {
  return capability == 70 && ptx.target == 75 && ptx.major_version >= 9;
}

Refusal refuse_architecture(Device& device, std::span<const DeviceCode> codes,
                            const DeviceCode& nearest) {
  const auto runs = [&](const gpu::Gpu& card) {
    return std::ranges::any_of(
        codes, [&](const DeviceCode& code) { return code.runs_on(card.compute_capability()); });
  };
  return Refusal(device.lacking(cudaErrorNoKernelImageForDevice,
                                tr("code built for {}", "为 {} 编译的代码", nearest.architecture()),
                                runs));
}

Outcome<DeviceCode> ptx_for_card(Device& device, std::span<const DeviceCode> codes,
                                 bool of_framework) {
  const u32 capability = device.gpu.compute_capability();
  if (auto best = best_for(codes, Kind::Ptx, capability)) return *best;
  const auto ptx = oldest(codes, Kind::Ptx);
  const auto cubin = oldest(codes, Kind::Cubin);
  if (of_framework && ptx) return *ptx;
  if (of_framework) {
    device.process.end_as_unsupported(
        tr("this build of PyTorch holds no PTX, and warplab cannot run machine code; `warplab "
           "doctor` says what to install",
           "这个 PyTorch 版本不含 PTX，而 warplab 无法运行机器码；`warplab doctor` "
           "会告诉你该安装什么"));
  }
  const bool has_machine_code = best_for(codes, Kind::Cubin, capability).has_value();
  if (ptx && has_machine_code) {
    device.process.say_once(
        report::Severity::Note,
        tr("the program has only machine code for this GPU, so warplab runs its PTX for {}",
           "程序中针对此 GPU 的只有机器码，因此 warplab 改为运行其 {} 的 PTX",
           ptx->architecture()));
  }
  if (ptx && (has_machine_code || is_nearest_to_volta(*ptx, capability))) return *ptx;
  if (ptx) return refuse_architecture(device, codes, *ptx);
  if (cubin && !has_machine_code) return refuse_architecture(device, codes, *cubin);
  device.process.end_as_unsupported(
      tr("the program holds no PTX, and warplab cannot run machine code; rebuild it with "
         "-arch=sm_{0}, or add -gencode arch=compute_{0},code=compute_{0}",
         "程序中没有 PTX，而 warplab 无法运行机器码；请用 -arch=sm_{0} 重新编译，或加上 -gencode "
         "arch=compute_{0},code=compute_{0}",
         capability));
}

// The names of `wmma` and `wgmma` end in the same way.
bool names_matrix_instruction(const std::string& ptx) {
  return ptx.contains(fmt::format("{}.", ptx::facts_of(ptx::Opcode::Mma).spelling));
}

// Most kernels fit in this, and it lets every card reach full occupancy.
constexpr u32 kTypicalRegisters = 32;

}  // namespace

Outcome<std::vector<std::string>> ptx_of_image(Device& device, const void* image,
                                               bool of_framework) {
  const auto codes = or_unsupported(device, read_device_code(image));
#ifndef __wasm__
  const u32 capability = device.gpu.compute_capability();
  if (const auto cubin = best_for(codes, Kind::Cubin, capability);
      cubin && !of_framework && !best_for(codes, Kind::Ptx, capability)) {
    if (auto units = ptx_in_cubin(or_unsupported(device, cubin->unpack())); !units.empty())
      return units;
  }
#endif
  const auto ptx = ptx_for_card(device, codes, of_framework);
  if (!ptx) return Refusal(ptx.error());
  std::vector<std::string> units{or_unsupported(device, ptx->unpack())};
  for (std::size_t end = 0; (end = units.back().find(kNextUnit)) != std::string::npos;) {
    units.push_back(units.back().substr(end + kNextUnit.size()));
    units.end()[-2].resize(end);
  }
  return units;
}

Status Module::load() {
  if (image_) return cudaSuccess;
  auto texts = choose_ptx();
  if (!texts) return texts.error();
  if (of_framework && !loaded_image && texts->size() == 1) {
    texts->front() = kernel_index_.emplace(texts->front()).common();
  } else {
    for (std::string& text : *texts) device.process.moved_lines.apply_to(text);
  }
  // Nobody asks about a framework's.
  if (!of_framework)
    has_matrix_instructions_ = std::ranges::any_of(*texts, names_matrix_instruction);
  device.process.tools.tell(&Tool::edit_code, &*texts);
  auto linked = lower::Image::link(std::move(*texts));
  if (!linked && is_on_one_device) return explain(cudaErrorInvalidPtx, linked.error().message);
  image_ = or_unsupported(device, std::move(linked));
  if (const Status status = place_variables(); status != cudaSuccess) {
    free_variables();
    image_.reset();
    return status;
  }
  initialize_variables();
  read_machine_code();
  for (const auto& [pointer, symbol] : managed_) {
    if (const auto* found = image_->find_variable(symbol)) *pointer = pointer_to(found->address);
  }
  return cudaSuccess;
}

void Module::reset() {
  for (const auto& [symbol, function] : functions_) function->options = {};
  for (const auto& buffer : variables_) {
    if (buffer) std::memset(buffer->bytes, 0, buffer->size);
  }
  initialize_variables();
  device.process.repeats.forget_contents();
}

void Module::unload() {
  for (const auto& [symbol, function] : functions_) function->destroy();
  free_variables();
  loaded_image.reset();
}

void Module::free_variables() {
  for (const auto& buffer : std::exchange(variables_, {})) {
    if (buffer) device.process.memory.free(*buffer);
  }
}

Module& Module::first_copy() const { return device.process.devices[0].program.copy_of(*this); }

bool Module::borrows(const lower::GlobalVariable& variable) const {
  return &first_copy() != this &&
         (variable.managed || first_copy().on_host_.contains(variable.name));
}

std::vector<std::string> Module::kernel_symbols() const {
  std::vector<std::string> symbols;
  for (const lower::LinkedFunction& function : image_->symbols().functions) {
    if (function.syntax->is_kernel) symbols.emplace_back(function.syntax->name);
  }
  return symbols;
}

const std::shared_ptr<Function>& Module::function(const std::string& symbol) {
  auto& entry = functions_[symbol];
  if (!entry) entry = std::make_shared<Function>(*this, symbol);
  return entry;
}

Function* Module::function_at(u64 address) {
  Function*& known = by_address_[address];
  if (known != nullptr) return known;
  if (const auto info = image_->kernel_at(address)) known = function(info->name).get();
  return known;
}

Outcome<std::pair<std::shared_ptr<lower::Image>, std::string>> Module::link_alone(
    std::string symbol) {
  // Unpacking takes milliseconds, and keeping every unit's text would take hundreds of megabytes.
  const auto texts = choose_ptx();
  if (!texts) return Refusal(texts.error());
  std::string_view kernel = kernel_index_->find(texts->front(), symbol);
  if (!kernel.empty() && is_hollow(kernel)) {
    const std::string name = framework_kernel_name(readable_name(symbol));
    symbol = stand_in_for_hollow(symbol).value_or("");
    kernel = kernel_index_->find(texts->front(), symbol);
    if (kernel.empty()) {
      device.process.end_as_unsupported(
          tr("{} exists only as machine code, which warplab cannot run; with --gpu rtx5090, "
             "PyTorch may choose another",
             "{} 只有机器码，而 warplab 无法运行机器码；使用 --gpu rtx5090 时，PyTorch "
             "可能会改用别的核函数",
             name));
    }
  }
  const auto image =
      or_unsupported(device, lower::Image::link({kernel_index_->common() + std::string(kernel)}));
  for (std::size_t at = 0; at < image_->variables().size(); ++at)
    image->place(at, image_->variables()[at].address);
  return std::pair(image, symbol);
}

Outcome<KernelFacts> Module::describe_kernel(const std::string& symbol) {
  if (const Status status = load(); status != cudaSuccess) return Refusal(status);
  const auto linked = kernel_index_ ? link_alone(symbol) : std::pair(image_, symbol);
  if (!linked) return Refusal(linked.error());
  const auto& [image, entry] = *linked;
  auto info = image->find_kernel(entry);
  if (!info) {
    return Refusal(explain(
        cudaErrorSymbolNotFound,
        tr("the device code has no kernel {}", "设备代码中没有核函数 {}", readable_name(symbol))));
  }
  KernelFacts facts{readable_name(symbol), image, std::move(*info)};
  if (of_framework) facts.name = framework_kernel_name(facts.name);
  // python/warplab_python marks the kernels that PyCUDA writes for itself.
  facts.of_framework = !device.process.settings.watches_framework &&
                       (of_framework || image->find_variable("warplab_framework") != nullptr);
  if (const auto found = resources_.find(symbol); found != resources_.end()) {
    facts.registers = found->second.registers;
    facts.local_bytes = found->second.local_bytes;
    facts.registers_counted = resources_are_the_cards_;
  } else {
    facts.registers =
        std::min(kTypicalRegisters, facts.info.max_registers.value_or(kTypicalRegisters));
    facts.local_bytes = facts.info.local_bytes;
  }
  return facts;
}

Outcome<std::shared_ptr<Buffer>> Module::variable(const std::string& symbol) {
  if (const Status status = load(); status != cudaSuccess) return Refusal(status);
  const lower::GlobalVariable* found = image_->find_variable(symbol);
  if (found == nullptr) return Refusal(cudaErrorInvalidSymbol);
  return device.process.memory.find(found->address);
}

bool Module::has_matrix_instructions() {
  // Without kernels, its code may have gone with its library.
  if (!has_matrix_instructions_ && !host_kernels.empty()) {
    has_matrix_instructions_ = std::ranges::any_of(units_, [](const void* unit) {
      const auto codes = read_device_code(unit);
      return codes && std::ranges::any_of(*codes, [](const DeviceCode& code) {
               return code.kind == Kind::Ptx &&
                      names_matrix_instruction(code.unpack().value_or(""));
             });
    });
  }
  return has_matrix_instructions_.value_or(false);
}

u64 Module::constant_bytes() const {
  u64 total = 0;
  for (const auto& variable : image_->variables()) {
    if (variable.constant) total = round_up(total, variable.alignment) + variable.size;
  }
  return total;
}

Outcome<std::vector<std::string>> Module::choose_ptx() const {
  std::vector<std::string> texts;
  for (const void* unit : units_) {
    const auto codes = or_unsupported(device, read_device_code(unit));
    if (const auto any = oldest(codes, Kind::Ptx); any && units_.size() > 1) {
      if (is_device_runtime(or_unsupported(device, any->unpack()))) continue;
    }
    auto own = ptx_of_image(device, unit, of_framework);
    if (!own) return own;
    std::ranges::move(*own, std::back_inserter(texts));
  }
  return texts;
}

void Module::read_machine_code() {
  const auto codes = read_device_code(linked_);
  if (!codes) return;
  auto cubin = best_for(*codes, Kind::Cubin, device.gpu.compute_capability());
  resources_are_the_cards_ = cubin.has_value();
  // Another card's count is still a better guess than none.
  if (!cubin) cubin = oldest(*codes, Kind::Cubin);
#ifndef __wasm__
  if (cubin) resources_ = read_cubin(cubin->unpack().value_or(""));
#endif
}

Status Module::place_variables() {
  for (const lower::GlobalVariable& variable : image_->variables()) {
    if (borrows(variable)) {
      const auto shared = first_copy().variable(variable.name);
      if (!shared) return shared.error();
      image_->place(variables_.size(), (*shared)->address);
      variables_.emplace_back();
      continue;
    }
    const memory::Allocation wanted{
        .kind = variable.managed ? AllocationKind::Managed : AllocationKind::Device,
        .size = std::max<u64>(variable.size, 1),
        .variable = variable.name,
        .constant = variable.constant,
        .device = device.number};
    const auto host = on_host_.find(variable.name);
    auto buffer =
        host != on_host_.end()
            ? device.process.memory.adopt(device.number, host->second, wanted.size, variable.name)
            : device.process.memory.allocate(wanted, variable.alignment);
    if (!buffer) return cudaErrorMemoryAllocation;
    image_->place(variables_.size(), buffer->address);
    variables_.push_back(std::move(buffer));
  }
  return cudaSuccess;
}

void Module::initialize_variables() {
  for (std::size_t at = 0; at < variables_.size(); ++at) {
    if (!variables_[at]) continue;
    std::ranges::copy(or_unsupported(device, image_->initial_bytes(at)), variables_[at]->bytes);
  }
}

}  // namespace warplab::runtime
