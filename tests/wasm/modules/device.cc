// Runs the launches that arrive on standard input; see wire.h.
#include "exec/launch.h"
#include "exec/test_memory.h"
#include "lower/program.h"
#include "runtime/kernel/host_math.h"
#include "wasm/wire.h"

namespace warplab::wasm {
namespace {

class Device final : public exec::Environment {
 public:
  explicit Device(const std::string& ptx) {
    const auto loaded = memory_.load(ptx);
    if (!loaded) give_up(loaded.error().message);
    image_ = *loaded;
  }

  void serve_launch(Wire& wire) {
    const std::string name = wire.receive_bytes();
    const auto shape = wire.receive<Shape>();
    const std::string parameters = wire.receive_bytes();
    Allocations allocations = wire.receive_allocations();
    for (auto& [address, text] : allocations) {
      const auto bytes = std::as_writable_bytes(std::span(text));
      memory_.space.map({.address = address, .size = bytes.size(), .bytes = bytes.data()});
    }
    const Result<> ran = run(name, shape, std::as_bytes(std::span(parameters)));
    for (const auto& [address, text] : allocations) memory_.space.unmap(address);
    wire.send(ran ? "" : ran.error().message);
    wire.send(allocations);
  }

  void print(u64 /*block_index*/, std::string_view /*text*/) override {
    give_up("this device does not carry printf");
  }
  void print_assertion(std::string_view text) override { give_up(std::string(text)); }
  const exec::ExternalFunction* external(std::string_view name) override {
    return runtime::find_host_math(name);
  }

 private:
  Result<> run(const std::string& name, const Shape& shape, std::span<const std::byte> parameters) {
    const auto info = image_->find_kernel(name);
    if (!info) return failure("no such kernel");
    const auto kernel = exec::prepare_kernel(image_, *info);
    if (!kernel) return std::unexpected(kernel.error());
    exec::Launch launch(*kernel,
                        {.grid = shape.grid,
                         .block = shape.block,
                         .cluster = info->required_cluster,
                         .dynamic_shared_bytes = shape.shared_bytes,
                         .parameters = {parameters.begin(), parameters.end()},
                         .machine = {.reserved_shared_bytes = lower::kReservedSharedBytes}},
                        memory_.space, *this);
    launch.work();
    if (launch.fault()) return failure(launch.fault()->what);
    return {};
  }

  exec::TestMemory memory_;
  std::shared_ptr<const lower::Image> image_;
};

}  // namespace
}  // namespace warplab::wasm

int main() {
  warplab::wasm::Wire wire(stdin, stdout);
  warplab::wasm::Device device(wire.receive_bytes());
  while (wire.await()) device.serve_launch(wire);
}
