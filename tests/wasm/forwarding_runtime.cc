// Preloaded into a program, this takes the place of the few runtime calls that the instruction
// programs make, and has the module that $WASM_DEVICE names run every kernel under node. The real
// runtime never hears of those kernels, so it cannot run one instead.
#include <cuda_runtime_api.h>
#include <spawn.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

#include "lower/image.h"
#include "runtime/program/fat_binary.h"
#include "wasm/wire.h"

namespace warplab::wasm {
namespace {

template <class T>
T or_give_up(Result<T> result) {
  if (!result) give_up(result.error().message);
  return std::move(*result);
}

std::string ptx_of(const void* fat_binary) {
  const auto codes = or_give_up(runtime::read_device_code(fat_binary));
  const auto ptx = runtime::best_for(codes, runtime::DeviceCode::Kind::Ptx, 90);
  if (!ptx) give_up("the program has no PTX for sm_90");
  return or_give_up(ptx->unpack());
}

Wire start_device() {
  const char* const command[] = {"node", "--no-warnings", WARPLAB_WASI_RUNNER,
                                 std::getenv("WASM_DEVICE"), nullptr};
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) give_up("no socket pair");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  if (posix_spawnp(nullptr, "node", &actions, nullptr, const_cast<char**>(command), environ) != 0) {
    give_up("node did not start; `make site-packages` installs it");
  }
  close(ends[1]);
  std::signal(SIGPIPE, SIG_IGN);
  return {fdopen(ends[0], "r"), fdopen(ends[0], "w")};
}

// It has one translation unit and one thread.
class Program {
 public:
  explicit Program(const std::string& ptx) : image_(or_give_up(lower::Image::link({ptx}))) {
    device_.send(ptx);
  }

  void* allocate(std::size_t size) {
    const u64 address = next_address_;
    next_address_ += round_up(size, kGap) + kGap;
    allocations[address].resize(size);
    return std::bit_cast<void*>(address);
  }

  char* bytes_at(const void* pointer, std::size_t size) {
    const auto wanted = std::bit_cast<u64>(pointer);
    for (auto& [address, bytes] : allocations) {
      if (wanted >= address && wanted + size <= address + bytes.size()) {
        return bytes.data() + (wanted - address);
      }
    }
    give_up("a copy lies outside device memory");
  }

  void launch(const void* kernel, const Shape& shape, void** arguments) {
    const std::string& name = kernel_names.at(kernel);
    const lower::KernelInfo info = image_->find_kernel(name).value();
    std::string parameters(info.parameter_bytes, '\0');
    for (const auto [offset, size] : info.parameters) {
      std::memcpy(&parameters[offset], *arguments++, size);
    }
    device_.send(name);
    device_.send(shape);
    device_.send(parameters);
    device_.send(allocations);
    if (!device_.await()) give_up("the WebAssembly device has gone");
    const std::string fault = device_.receive_bytes();
    if (!fault.empty()) give_up(name + ": " + fault);
    allocations = device_.receive_allocations();
  }

  std::map<const void*, std::string> kernel_names;
  Allocations allocations;
  // From the chevrons of the next launch.
  Shape pushed_shape;

 private:
  static constexpr std::size_t kGap = 4096;

  std::shared_ptr<const lower::Image> image_;
  Wire device_ = start_device();
  // Far above 32 bits, so that an address cut down to a pointer's size goes wrong.
  u64 next_address_ = u64{0x7f} << 40;
};

// Never destroyed: static destructors free device memory.
Program* program = nullptr;

struct FatBinaryWrapper {
  u64 magic_and_version;
  const void* data;
};

Shape shape_of(dim3 grid, dim3 block, std::size_t shared_bytes) {
  return {{grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, static_cast<u32>(shared_bytes)};
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

void** __cudaRegisterFatBinary(const FatBinaryWrapper* wrapper) {
  program = new Program(ptx_of(wrapper->data));
  return nullptr;
}
void __cudaRegisterFunction(void** /*module*/, const void* host, const char* /*device*/,
                            const char* symbol) {
  program->kernel_names[host] = symbol;
}
void __cudaRegisterVar() {}
void __cudaRegisterFatBinaryEnd() {}
void __cudaUnregisterFatBinary() {}

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, std::size_t shared_bytes) {
  program->pushed_shape = shape_of(grid, block, shared_bytes);
  return 0;
}
cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, std::size_t* shared_bytes) {
  const Shape& shape = program->pushed_shape;
  *grid = {shape.grid.x, shape.grid.y, shape.grid.z};
  *block = {shape.block.x, shape.block.y, shape.block.z};
  *shared_bytes = shape.shared_bytes;
  return cudaSuccess;
}

// clang's stubs launch by a kernel's host address, and nvcc's by a handle.
cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                             std::size_t shared_bytes, cudaStream_t /*stream*/) {
  program->launch(kernel, shape_of(grid, block, shared_bytes), arguments);
  return cudaSuccess;
}
cudaError_t __cudaGetKernel(const void** handle, const void* kernel) {
  *handle = kernel;
  return cudaSuccess;
}
cudaError_t __cudaLaunchKernel(const void* handle, dim3 grid, dim3 block, void** arguments,
                               std::size_t shared_bytes) {
  return cudaLaunchKernel(handle, grid, block, arguments, shared_bytes, nullptr);
}

cudaError_t cudaMalloc(void** pointer, std::size_t size) {
  *pointer = program->allocate(size);
  return cudaSuccess;
}
cudaError_t cudaFree(void* pointer) {
  program->allocations.erase(std::bit_cast<u64>(pointer));
  return cudaSuccess;
}
cudaError_t cudaMemset(void* pointer, int value, std::size_t size) {
  std::memset(program->bytes_at(pointer, size), value, size);
  return cudaSuccess;
}
cudaError_t cudaMemcpy(void* to, const void* from, std::size_t size, cudaMemcpyKind kind) {
  std::memcpy(kind == cudaMemcpyDeviceToHost ? to : program->bytes_at(to, size),
              kind == cudaMemcpyHostToDevice ? from : program->bytes_at(from, size), size);
  return cudaSuccess;
}
// Every failure has ended the program.
cudaError_t cudaGetLastError() { return cudaSuccess; }
}
#pragma GCC visibility pop

}  // namespace warplab::wasm
