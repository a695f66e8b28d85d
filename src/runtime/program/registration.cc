#include "runtime/program/registration.h"

#include <cstdio>
#include <cstdlib>
#include <mutex>

#include "runtime/program/fat_binary.h"
#include "support/environment.h"
#include "support/language.h"

namespace warplab::runtime {
namespace {

// For the playground, which would otherwise compile twice to show it.
void append_ptx(const std::string& path, const void* unit) {
  for (const DeviceCode& code : read_device_code(unit).value_or(std::vector<DeviceCode>())) {
    if (code.kind != DeviceCode::Kind::Ptx) continue;
    std::FILE* file = std::fopen(path.c_str(), "ae");
    if (file == nullptr) return;
    std::fputs(code.unpack().value_or("").c_str(), file);
    std::fclose(file);
  }
}

}  // namespace

Registration::Registration(Process& process, void** handle) : process_(process) {
  process.threads.lock();
  if (const Module* module = Module::find(process, reinterpret_cast<cudaLibrary_t>(handle))) {
    for (Device& device : process.devices) copies_.push_back(&device.program.copy_of(*module));
  }
}

Registration::~Registration() { process_.threads.unlock(); }

void** Registration::begin(Process& process, const void* wrapper) {
  struct Wrapper {
    u32 magic;
    u32 version;
    const void* data;
    // In a linked one: the fat binary of each unit, up to a null.
    const void* const* units;
  };
  constexpr u32 kLinkedVersion = 2;
  const auto& fat = *static_cast<const Wrapper*>(wrapper);
  std::vector<const void*> units;
  if (fat.version == kLinkedVersion && fat.units != nullptr) {
    for (const void* const* unit = fat.units; *unit != nullptr; ++unit) units.push_back(*unit);
  } else {
    units = {fat.data};
  }
  if (const std::string path(environment_variable("WARPLAB_PTX_FILE")); !path.empty()) {
    for (const void* unit : units) append_ptx(path, unit);
  }
  const std::lock_guard lock(process.threads);
  return reinterpret_cast<void**>(process.add_module(fat.data, units).handle());
}

void Registration::add_kernel(const void* host, const char* symbol) {
  for (Module* module : copies_) module->device.program.add_kernel(*module, host, symbol);
}

void Registration::add_variable(void* host, const char* symbol, bool managed) {
  for (Module* module : copies_) module->device.program.add_variable(*module, host, symbol);
  if (managed && !copies_.empty()) copies_[0]->place_on_host(symbol, host);
}

void Registration::add_managed_variable(void** pointer, const char* symbol) {
  add_variable(static_cast<void*>(pointer), symbol, false);
  if (!copies_.empty()) copies_[0]->bind_managed(pointer, symbol);
}

void Registration::end() {
  if (!copies_.empty() && copies_[0]->has_variables_on_host()) load();
  // What fails here fails again at its first use, and is told then.
  if (!copies_.empty() && process_.tools.needs.modules_at_once) std::ignore = copies_[0]->load();
}

void Registration::load() {
  const Status status = copies_.empty() ? cudaSuccess : copies_[0]->load();
  if (status == cudaSuccess) return;
  process_.say(report::Severity::Error, tr("a __managed__ variable cannot be used ({}): {}",
                                           "无法使用 __managed__ 变量（{}）：{}",
                                           error_name(status.code), reason_text(status)));
  process_.end(EXIT_FAILURE);
}

void Registration::forget() {
  for (Module* module : copies_) module->device.program.forget(*module);
}

}  // namespace warplab::runtime
