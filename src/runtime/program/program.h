#pragma once

#include <memory>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "runtime/program/module.h"

namespace warplab::runtime {

// One device's copy of the program's code, and the host addresses by which it names kernels and
// variables.
class Program {
 public:
  explicit Program(Device& device) : device_(device) {}

  Module& add_module(const void* linked, std::vector<const void*> units);
  // This device's own copy of any device's module.
  Module& copy_of(const Module& module) const { return *modules_[module.index]; }
  // The module's host addresses may be about to go away. Queued launches still run.
  void forget(Module& module);
  void add_kernel(Module& module, const void* host, const std::string& symbol);
  void add_variable(Module& module, const void* host, std::string symbol);
  void reset();

  // Takes a kernel's host address or its handle. It is not loaded.
  Function* find_kernel(const void* name) const;
  Outcome<Function*> loaded_kernel(const void* name) const;
  const void* host_address(const Function& function) const;
  bool has_kernel(const std::string& symbol) const { return symbols_.contains(symbol); }
  // Of the program's own, run or not.
  bool has_matrix_kernels() const;

  Outcome<std::shared_ptr<Buffer>> variable(const void* host) const;

 private:
  struct Variable {
    Module* module;
    std::string symbol;
  };

  Device& device_;
  // Kept for ever, since functions refer to them.
  std::vector<std::shared_ptr<Module>> modules_;
  std::unordered_map<const void*, Function*> kernels_;
  std::unordered_map<const void*, Variable> variables_;
  std::unordered_set<std::string> symbols_;
};

}  // namespace warplab::runtime
