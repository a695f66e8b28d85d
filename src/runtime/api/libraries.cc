#include <fstream>
#include <iterator>
#include <string>

#include "runtime/api/api.h"
#include "runtime/context.h"
#include "runtime/program/fat_binary.h"

namespace warplab::runtime::api {
namespace {

cudaError_t describe_variable(void** pointer, size_t* size, cudaLibrary_t library, const char* name,
                              bool must_be_managed) {
  Module* module = Module::find(library);
  if (module == nullptr) return cudaErrorInvalidResourceHandle;
  if (name == nullptr || (pointer == nullptr && size == nullptr)) return cudaErrorInvalidValue;
  const auto buffer = module->variable(name);
  if (!buffer || (must_be_managed && !(*buffer)->host_visible())) return cudaErrorSymbolNotFound;
  answer_if_wanted(pointer, pointer_to((*buffer)->address));
  answer_if_wanted(size, (*buffer)->size);
  return cudaSuccess;
}

}  // namespace

// The options tune a compiler that does not run here.
cudaError_t cudaLibraryLoadData(cudaLibrary_t* library, const void* code,
                                cudaJitOption* /*jit_options*/, void** /*jit_values*/,
                                unsigned int /*jit_count*/, cudaLibraryOption* /*options*/,
                                void** /*values*/, unsigned int /*count*/) {
  if (library == nullptr || code == nullptr) return cudaErrorInvalidValue;
  if (!read_device_code(code)) return cudaErrorInvalidKernelImage;
  // The program may free its copy once this returns.
  Module& module = context().program.add_module(code, {code});
  WARPLAB_PROPAGATE(module.load());
  return answer(library, module.handle());
}

cudaError_t cudaLibraryLoadFromFile(cudaLibrary_t* library, const char* path,
                                    cudaJitOption* jit_options, void** jit_values,
                                    unsigned int jit_count, cudaLibraryOption* options,
                                    void** values, unsigned int count) {
  if (path == nullptr) return cudaErrorInvalidValue;
  std::ifstream file(path, std::ios::binary);
  if (!file) return cudaErrorFileNotFound;
  const std::string code(std::istreambuf_iterator<char>(file), {});
  if (!is_whole(code)) return cudaErrorInvalidKernelImage;
  return api::cudaLibraryLoadData(library, code.c_str(), jit_options, jit_values, jit_count,
                                  options, values, count);
}

cudaError_t cudaLibraryUnload(cudaLibrary_t library) {
  Module* module = Module::find(library);
  if (module == nullptr) return cudaErrorInvalidResourceHandle;
  context().program.forget(*module);
  context().streams.drain();
  module->unload();
  return cudaSuccess;
}

cudaError_t cudaLibraryGetKernel(cudaKernel_t* kernel, cudaLibrary_t library, const char* name) {
  Module* module = Module::find(library);
  if (module == nullptr) return cudaErrorInvalidResourceHandle;
  if (name == nullptr) return cudaErrorInvalidValue;
  Function& function = *module->function(name);
  WARPLAB_PROPAGATE(function.load());
  return answer(kernel, function.handle());
}

cudaError_t cudaLibraryGetGlobal(void** pointer, size_t* size, cudaLibrary_t library,
                                 const char* name) {
  return describe_variable(pointer, size, library, name, false);
}

cudaError_t cudaLibraryGetManaged(void** pointer, size_t* size, cudaLibrary_t library,
                                  const char* name) {
  return describe_variable(pointer, size, library, name, true);
}

}  // namespace warplab::runtime::api
