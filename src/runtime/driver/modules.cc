// Modules, and the linker, whose result is the PTX of its inputs.
#include <fmt/ranges.h>
#include <cstring>

#include "runtime/driver/driver_call.h"
#include "runtime/program/fat_binary.h"
#include "support/language.h"

namespace warplab::runtime {
namespace {

// The options of a compiler that does not run here. Only those that it answers through matter.
struct JitOptions {
  void answer_with(const Status& status) const {
    const std::string error = status == cudaSuccess ? "" : reason_text(status);
    write_log(CU_JIT_INFO_LOG_BUFFER, CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES, "");
    write_log(CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, error);
    if (void** time = find(CU_JIT_WALL_TIME)) *time = nullptr;
  }

  void** find(CUjit_option option) const {
    const auto found = std::ranges::find(names, option);
    return found == names.end() || values == nullptr ? nullptr : values + (found - names.begin());
  }
  void write_log(CUjit_option buffer, CUjit_option size, const std::string& text) const {
    const auto room = static_cast<u32>(find(size) != nullptr ? address_of(*find(size)) : 0);
    if (find(buffer) == nullptr || *find(buffer) == nullptr || room == 0) return;
    *fmt::format_to_n(static_cast<char*>(*find(buffer)), room - 1, "{}", text).out = '\0';
  }

  std::vector<CUjit_option> names;
  void** values = nullptr;
};

JitOptions jit_options(unsigned count, const CUjit_option* names, void** values) {
  return {{names, names + (names != nullptr ? count : 0)}, values};
}

class LinkState : public Handled<LinkState, CUlinkState> {
 public:
  using Handled::Handled;

  Status add(CUjitInputType type, Outcome<std::string> image) {
    if (type > CU_JIT_INPUT_FATBINARY) {
      device.process.end_as_unsupported(
          tr("the program gives the driver's linker an object, a library or LTO code, and warplab "
             "links only PTX",
             "程序把目标文件、库或 LTO 代码交给了驱动的链接器，而 warplab 只能链接 PTX"));
    }
    const auto own = image ? ptx_of_image(device, image->c_str()) : Refusal(image.error());
    if (!own) return logged(own.error());
    units.insert(units.end(), own->begin(), own->end());
    // A lone input keeps what its machine code tells.
    linked = ++inputs == 1 ? std::move(*image) : fmt::format("{}", fmt::join(units, kNextUnit));
    return logged(cudaSuccess);
  }

  Status logged(Status status) const {
    options.answer_with(status);
    return status;
  }

  JitOptions options;
  unsigned inputs = 0;
  std::vector<std::string> units;
  std::string linked;
};

}  // namespace

Status DriverCall::load_module(cudaLibrary_t* module, Outcome<std::string> image) {
  if (module == nullptr) return cudaErrorInvalidValue;
  if (!image) return image.error();
  const bool is_text = !image->contains('\0');
  Module& loaded = device_.program.copy_of(process_.add_image(std::move(*image)));
  loaded.is_on_one_device = true;
  Status status = loaded.load();
  if (is_text && status == cudaErrorNoKernelImageForDevice) status.code = cudaErrorInvalidPtx;
  WARPLAB_PROPAGATE(status);
  current_context()->modules.push_back(loaded.handle());
  return answer(module, loaded.handle());
}

Status DriverCall::cuModuleLoad(cudaLibrary_t* module, const char* path) {
  return load_module(module, read_image(path));
}

Status DriverCall::cuModuleLoadData(cudaLibrary_t* module, const void* image) {
  return load_module(module, copy_image(image));
}

Status DriverCall::cuModuleLoadDataEx(cudaLibrary_t* module, const void* image, unsigned count,
                                      CUjit_option* options, void** values) {
  Status status = cuModuleLoadData(module, image);
  jit_options(count, options, values).answer_with(status);
  return status;
}

Status DriverCall::cuModuleGetLoadingMode(CUmoduleLoadingMode* mode) {
  return answer(mode, CU_MODULE_LAZY_LOADING);
}

Status DriverCall::cuModuleGetFunction(cudaKernel_t* function, cudaLibrary_t module,
                                       const char* name) {
  Status status = cudaLibraryGetKernel(function, module, name);
  if (status != cudaErrorSymbolNotFound) return status;
  for (const std::string& symbol : Module::find(process_, module)->kernel_symbols()) {
    if (!symbol.starts_with("_Z") || !symbol.contains(fmt::format("{}{}", std::strlen(name), name)))
      continue;
    return explain(
        status.code,
        tr("C++ has named the kernel {}; ask for that, or declare it extern \"C\"",
           "C++ 把该核函数命名为 {}；请使用这个名字，或把它声明为 extern \"C\"", symbol));
  }
  return status;
}

Status DriverCall::cuLibraryGetModule(cudaLibrary_t* module, cudaLibrary_t library) {
  const Module* found = Module::find(process_, library);
  if (found == nullptr) return cudaErrorInvalidResourceHandle;
  Module& own = device_.program.copy_of(*found);
  WARPLAB_PROPAGATE(own.load());
  return answer(module, own.handle());
}

Status DriverCall::cuLinkCreate(unsigned count, CUjit_option* options, void** values,
                                CUlinkState* state) {
  if (state == nullptr) return cudaErrorInvalidValue;
  const auto created = std::make_shared<LinkState>(device_);
  created->options = jit_options(count, options, values);
  return created->logged(answer(state, created->give_to_program()));
}

Status DriverCall::cuLinkAddData(CUlinkState state, CUjitInputType type, void* data, size_t size) {
  LinkState* found = LinkState::find(process_, state);
  if (found == nullptr) return cudaErrorInvalidResourceHandle;
  if (data == nullptr || size == 0) return cudaErrorInvalidValue;
  // Text need not end in a NUL here.
  const std::string bytes(static_cast<const char*>(data), size);
  return found->add(
      type, is_whole(bytes) ? copy_image(bytes.c_str()) : Refusal(cudaErrorInvalidKernelImage));
}

Status DriverCall::cuLinkAddFile(CUlinkState state, CUjitInputType type, const char* path) {
  LinkState* found = LinkState::find(process_, state);
  if (found == nullptr) return cudaErrorInvalidResourceHandle;
  // warplab has a device runtime of its own.
  if (path != nullptr && std::string_view(path).ends_with("libcudadevrt.a")) return cudaSuccess;
  return found->add(type, read_image(path));
}

Status DriverCall::cuLinkComplete(CUlinkState state, void** image, size_t* size) {
  LinkState* found = LinkState::find(process_, state);
  if (found == nullptr) return cudaErrorInvalidResourceHandle;
  if (found->inputs == 0) return cudaErrorInvalidValue;
  if (const auto trial = lower::Image::link(found->units); !trial) {
    return found->logged(explain(cudaErrorInvalidPtx, trial.error().message));
  }
  answer_if_wanted(size, found->linked.size() + 1);
  return answer(image, found->linked.data());
}

Status DriverCall::cuLinkDestroy(CUlinkState state) {
  return destroy_handle<LinkState>(state, cudaErrorInvalidResourceHandle);
}

}  // namespace warplab::runtime
