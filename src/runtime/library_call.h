#pragma once

#include <driver_types.h>

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "gpu/library_time.h"
#include "memory/operand.h"

// All that cuBLAS and its like see of the runtime. They compute on the host, but as device work.
namespace warplab::runtime {

// result = a b, where the factors hold values that were halves or bfloats.
struct TensorCoreProduct {
  struct Floats {
    float* data;
    i64 rows;
    i64 columns;
    i64 row_step;
    i64 column_step;
  };

  Floats a;
  Floats b;
  Floats result;
  bool has_bfloats;
  bool sums_halves;
};

// A library call at its turn in a stream, on any thread and without the runtime's lock.
class LibraryRun {
 public:
  // Tells tools of it, and returns the bytes at its address. Null if it is empty, or if it or an
  // earlier one is not the device's to use. Operands may depend on what earlier ones hold.
  virtual std::byte* use(const memory::Operand& operand) = 0;
  // Its data would send a GPU astray, as an index out of range does.
  virtual void reject(const memory::Operand& operand, std::string reason) = 0;
  // If so, the device has a fault, and the call must touch nothing.
  virtual bool failed() const = 0;
  // Calls `part` for each number below `count`, on all workers.
  virtual void share(u64 count, const std::function<void(u64)>& part) = 0;
  // Gives the bits that a kernel would get from `mma`, taking the depth in order.
  virtual void multiply_on_tensor_cores(const TensorCoreProduct& product) = 0;

  // For a profile: what it costs, and a few words on its size.
  gpu::LibraryCost cost;
  std::string size;

 protected:
  ~LibraryRun() = default;
};

// One call of a library's function, which holds the runtime's lock while it lives.
class [[gnu::visibility("default")]] LibraryCall {
 public:
  // `name` must last as long as the program.
  explicit LibraryCall(const char* name);
  ~LibraryCall();

  const char* name() const;
  const gpu::Gpu& card() const;
  bool speaks_chinese() const;
  // Whether the program has been told of a fault on the device.
  bool device_failed() const;
  // Whether the program has kernels of its own that use the tensor cores.
  bool has_matrix_kernels() const;
  // Whether the address is, or has been, of memory from the runtime.
  bool is_cuda_memory(const void* pointer) const;
  bool is_device_only(const void* pointer) const;

  // A graph that captures `body` may run it any number of times.
  cudaError_t enqueue(cudaStream_t stream, std::function<void(LibraryRun&)> body,
                      bool wait = false);
  // As cudaDeviceSynchronize, but for a capture, which it leaves alone. False after a fault.
  bool wait_for_device();
  // As cudaMemcpy2D, or with a stream cudaMemcpy2DAsync.
  cudaError_t copy(const cudaPitchedPtr& to, const cudaPitchedPtr& from, cudaMemcpyKind kind,
                   std::optional<cudaStream_t> stream);

  // The program will get this status of the library's. Without a reason, that of a failure above
  // stands.
  void note_failure(const char* status, std::string reason);
  void warn(std::string text);
  // Ends the program, which needs `what` of this call.
  [[noreturn]] void refuse(const std::string& what = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace warplab::runtime
