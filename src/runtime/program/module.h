#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "lower/image.h"
#include "runtime/handle.h"
#include "runtime/memory/device_memory.h"
#include "runtime/program/cubin.h"
#include "runtime/program/framework.h"
#include "runtime/program/function.h"

namespace warplab::runtime {

// Text that holds several units of PTX has this between them.
inline constexpr std::string_view kNextUnit = "\n// warplab: the next unit\n";

// Our own copy of PTX, a cubin or a fat binary that the program loads, from memory or from a file.
Outcome<std::string> copy_image(const void* image);
Outcome<std::string> read_image(const char* path);

// The PTX that the device runs for what read_device_code() takes.
Outcome<std::vector<std::string>> ptx_of_image(Device& device, const void* image,
                                               bool of_framework = false);

// Device code that is linked together: a translation unit, or all of them with -rdc=true.
// Nothing is read until a kernel or variable is needed.
class Module : public Handled<Module, cudaLibrary_t> {
 public:
  // Each is what read_device_code() takes. `linked` has the machine code, and `units` the PTX.
  Module(Device& owner, std::size_t position, const void* linked, std::vector<const void*> units)
      : Handled(owner), index(position), linked_(linked), units_(std::move(units)) {}

  Status load();
  // Gives every variable its initial value again, and every kernel its default options.
  void reset();
  // Frees its variables, and ends its kernels' handles.
  void unload();

  const std::shared_ptr<Function>& function(const std::string& symbol);
  // The kernel that a device-side pointer names. The module must be loaded.
  Function* function_at(u64 address);
  Outcome<KernelFacts> describe_kernel(const std::string& symbol);
  Outcome<std::shared_ptr<Buffer>> variable(const std::string& symbol);
  u64 constant_bytes() const;
  // It does not load the module, which might end the program.
  bool has_matrix_instructions();
  // The module must be loaded.
  std::vector<std::string> kernel_symbols() const;

  // Has load() point the host's pointer at a `__managed__` variable.
  void bind_managed(void** pointer, std::string symbol) {
    managed_.emplace(pointer, std::move(symbol));
  }
  // Has load() put a variable in the host's own copy of it, which is how clang's are managed.
  void place_on_host(std::string symbol, void* host) { on_host_.emplace(std::move(symbol), host); }
  bool has_variables_on_host() const { return !on_host_.empty(); }

  // Its copies on the other devices have the same.
  const std::size_t index;
  // Where the program has loaded it itself: our copy of its code.
  std::shared_ptr<const std::string> loaded_image;
  // From cuModuleLoad, so that only this copy may run.
  bool is_on_one_device = false;
  bool of_framework = false;
  // The host's addresses that name its kernels.
  std::vector<const void*> host_kernels;

 private:
  // A framework's kernel, linked alone with the module's functions and variables.
  Outcome<std::pair<std::shared_ptr<lower::Image>, std::string>> link_alone(std::string symbol);
  Outcome<std::vector<std::string>> choose_ptx() const;
  void read_machine_code();
  Status place_variables();
  void initialize_variables();
  void free_variables();
  // The first device's copy holds the managed ones for all.
  Module& first_copy() const;
  bool borrows(const lower::GlobalVariable& variable) const;

  const void* linked_;
  std::vector<const void*> units_;
  std::shared_ptr<lower::Image> image_;
  // If set, `image_` has no kernels.
  std::optional<KernelIndex> kernel_index_;
  // In the image's order; null for one that it borrows.
  std::vector<std::shared_ptr<Buffer>> variables_;
  std::map<void**, std::string> managed_;
  std::map<std::string, void*> on_host_;
  std::unordered_map<std::string, std::shared_ptr<Function>> functions_;
  std::unordered_map<u64, Function*> by_address_;
  std::unordered_map<std::string, MachineResources> resources_;
  std::optional<bool> has_matrix_instructions_;
  bool resources_are_the_cards_ = false;
};

}  // namespace warplab::runtime
