#include "runtime/program/program.h"

#include <bit>
#include <utility>

#include "runtime/process.h"
#include "support/language.h"

namespace warplab::runtime {

Module& Program::add_module(const void* linked, std::vector<const void*> units) {
  return *modules_.emplace_back(
      std::make_shared<Module>(device_, modules_.size(), linked, std::move(units)));
}

void Program::forget(Module& module) {
  for (const void* host : std::exchange(module.host_kernels, {})) kernels_.erase(host);
  std::erase_if(variables_, [&](const auto& entry) { return entry.second.module == &module; });
  module.destroy();
}

void Program::add_kernel(Module& module, const void* host, const std::string& symbol) {
  // The linker merges a template's host functions, and any unit's kernel will do for it.
  if (kernels_.try_emplace(host, module.function(symbol).get()).second)
    module.host_kernels.push_back(host);
  if (!module.of_framework) symbols_.insert(symbol);
}

void Program::add_variable(Module& module, const void* host, std::string symbol) {
  variables_.try_emplace(host, Variable{&module, std::move(symbol)});
}

bool Program::has_matrix_kernels() const {
  return std::ranges::any_of(modules_, [](const auto& module) {
    return !module->of_framework && module->has_matrix_instructions();
  });
}

void Program::reset() {
  for (const auto& module : modules_) module->reset();
}

Function* Program::find_kernel(const void* name) const {
  const auto found = kernels_.find(name);
  if (found != kernels_.end()) return found->second;
  // A kernel's handle serves on every device.
  Function* any = Function::find(device_.process, std::bit_cast<cudaKernel_t>(name));
  return any == nullptr || &any->device == &device_
             ? any
             : copy_of(any->module()).function(any->symbol()).get();
}

Outcome<Function*> Program::loaded_kernel(const void* name) const {
  if (name == nullptr) return Refusal(cudaErrorInvalidDeviceFunction);
  Function* function = find_kernel(name);
  if (function == nullptr) {
    return Refusal(
        explain(cudaErrorInvalidResourceHandle,
                tr("the function is not a __global__ kernel", "该函数不是 __global__ 核函数")));
  }
  if (const Function* named =
          device_.process.devices.size() > 1
              ? Function::find(device_.process, std::bit_cast<cudaKernel_t>(name))
              : nullptr;
      named != nullptr && named != function && named->module().is_on_one_device) {
    return Refusal(named->device.not_on(device_, tr("the function", "该函数")));
  }
  if (const Status status = function->load(); status != cudaSuccess) return Refusal(status);
  return function;
}

const void* Program::host_address(const Function& function) const {
  for (const auto& [host, candidate] : kernels_) {
    if (candidate == &function) return host;
  }
  return function.handle();
}

Outcome<std::shared_ptr<Buffer>> Program::variable(const void* host) const {
  if (const auto found = variables_.find(host); found != variables_.end()) {
    return found->second.module->variable(found->second.symbol);
  }
  // The host's name for a `__managed__` variable stands for the memory itself.
  auto buffer = device_.process.memory.find(address_of(host));
  if (buffer && buffer->host_visible() && !buffer->variable.empty() &&
      buffer->address == address_of(host))
    return buffer;
  return Refusal(explain(
      cudaErrorInvalidSymbol,
      tr("the symbol is not a __device__ or __constant__ variable; pass the variable itself, not "
         "its name or address",
         "该符号不是 __device__ 或 __constant__ 变量；请直接传入变量本身，而不是它的名字或地址")));
}

}  // namespace warplab::runtime
