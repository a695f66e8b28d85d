#include <string>

#include "runtime/api/call.h"

namespace warplab::runtime {
namespace {

// The other devices load their copies when they need them.
Status load_library(Device& device, cudaLibrary_t* library, Outcome<std::string> image) {
  if (library == nullptr) return cudaErrorInvalidValue;
  if (!image) return image.error();
  Module& module = device.program.copy_of(device.process.add_image(std::move(*image)));
  WARPLAB_PROPAGATE(module.load());
  return answer(library, module.handle());
}

Status describe_variable(Device& device, void** pointer, size_t* size, cudaLibrary_t library,
                         const char* name, bool must_be_managed) {
  Module* module = Module::find(device.process, library);
  if (module == nullptr) return cudaErrorInvalidResourceHandle;
  if (name == nullptr || (pointer == nullptr && size == nullptr)) return cudaErrorInvalidValue;
  const auto buffer =
      (module->is_on_one_device ? *module : device.program.copy_of(*module)).variable(name);
  if (!buffer || (must_be_managed && !(*buffer)->host_visible())) return cudaErrorSymbolNotFound;
  answer_if_wanted(pointer, pointer_to((*buffer)->address));
  answer_if_wanted(size, (*buffer)->size);
  return cudaSuccess;
}

}  // namespace

// The options tune a compiler that does not run here.
Status Call::cudaLibraryLoadData(cudaLibrary_t* library, const void* code,
                                 cudaJitOption* /*jit_options*/, void** /*jit_values*/,
                                 unsigned int /*jit_count*/, cudaLibraryOption* /*options*/,
                                 void** /*values*/, unsigned int /*count*/) {
  return load_library(device_, library, copy_image(code));
}

Status Call::cudaLibraryLoadFromFile(cudaLibrary_t* library, const char* path,
                                     cudaJitOption* /*jit_options*/, void** /*jit_values*/,
                                     unsigned int /*jit_count*/, cudaLibraryOption* /*options*/,
                                     void** /*values*/, unsigned int /*count*/) {
  return load_library(device_, library, read_image(path));
}

Status Call::cudaLibraryUnload(cudaLibrary_t library) {
  Module* module = Module::find(process_, library);
  if (module == nullptr) return cudaErrorInvalidResourceHandle;
  process_.unload_module(*module);
  return cudaSuccess;
}

Status Call::cudaLibraryGetKernelCount(unsigned int* count, cudaLibrary_t library) {
  const Module* module = Module::find(process_, library);
  return module == nullptr ? cudaErrorInvalidResourceHandle
                           : answer(count, module->kernel_symbols().size());
}

Status Call::cudaLibraryEnumerateKernels(cudaKernel_t* kernels, unsigned int count,
                                         cudaLibrary_t library) {
  Module* module = Module::find(process_, library);
  if (module == nullptr) return cudaErrorInvalidResourceHandle;
  if (kernels == nullptr) return cudaErrorInvalidValue;
  for (const std::string& symbol : module->kernel_symbols()) {
    if (count-- == 0) break;
    *kernels++ = module->function(symbol)->handle();
  }
  return cudaSuccess;
}

Status Call::cudaLibraryGetKernel(cudaKernel_t* kernel, cudaLibrary_t library, const char* name) {
  Module* module = Module::find(process_, library);
  if (module == nullptr) return cudaErrorInvalidResourceHandle;
  if (name == nullptr) return cudaErrorInvalidValue;
  Function& function = *module->function(name);
  WARPLAB_PROPAGATE(function.load());
  return answer(kernel, function.handle());
}

Status Call::cudaLibraryGetGlobal(void** pointer, size_t* size, cudaLibrary_t library,
                                  const char* name) {
  return describe_variable(device_, pointer, size, library, name, false);
}

Status Call::cudaLibraryGetManaged(void** pointer, size_t* size, cudaLibrary_t library,
                                   const char* name) {
  return describe_variable(device_, pointer, size, library, name, true);
}

}  // namespace warplab::runtime
