#include "exec/test_device.h"

#include <thread>
#include "jit/jit.h"

namespace warplab::exec {

std::string kernel_with(const std::string& body, const std::string& declarations) {
  return ".version 8.5\n.target sm_90\n.address_size 64\n" + declarations + R"(
.visible .entry test(.param .u64 in_pointer, .param .u64 out_pointer) {
  .reg .pred %p<16>; .reg .b16 %h<16>; .reg .b32 %r<32>, %t, %g; .reg .b64 %d<32>, %in, %out;
  ld.param.u64 %in, [in_pointer];
  ld.param.u64 %out, [out_pointer];
  mad.lo.u32 %t, %tid.z, %ntid.y, %tid.y;
  mad.lo.u32 %t, %t, %ntid.x, %tid.x;
  mul.lo.u32 %g, %ntid.x, %ntid.y;
  mul.lo.u32 %g, %g, %ntid.z;
  mad.lo.u32 %g, %g, %ctaid.x, %t;
)" + body +
         "\n  ret;\n}\n";
}

TestDevice::TestDevice(std::size_t output_bytes) : output_(allocate(kOutput, output_bytes)) {}

std::byte* TestDevice::allocate(u64 address, std::size_t size) {
  auto bytes = std::make_shared<std::vector<std::byte>>(size);
  memory_.map({.address = address, .size = size, .bytes = bytes->data(), .backing = bytes});
  return bytes->data();
}

std::optional<Fault> TestDevice::run(const std::string& ptx, const TestRun& how) {
  const auto refusal = [](const std::string& why) { return Fault{FaultKind::Unsupported, why}; };
  const auto image = lower::Image::link({ptx});
  if (!image) return refusal(image.error().message);
  const auto variables = (*image)->variables();
  constexpr u64 kVariableSpacing = 0x1'0000'0000;
  for (std::size_t index = 0; index < variables.size(); ++index) {
    (*image)->place(index, (index + 1) * kVariableSpacing);
  }
  for (std::size_t index = 0; index < variables.size(); ++index) {
    const auto initial = (*image)->initial_bytes(index);
    if (!initial) return refusal(initial.error().message);
    std::ranges::copy(*initial, allocate(variables[index].address, variables[index].size));
  }
  const auto info = (*image)->find_kernel("test");
  if (!info) return refusal("no kernel is named test");
  const auto kernel = prepare_kernel(*image, *info, how.instrumentation);
  if (!kernel) return refusal(kernel.error().message);
  if (how.compiles) jit::enable(**kernel, 0);

  const std::array pointers{kInput, kOutput};
  const auto parameters = std::as_bytes(std::span(pointers));
  Launch launch(*kernel,
                {.grid = how.grid,
                 .block = how.block,
                 .cluster = how.cluster,
                 .dynamic_shared_bytes = how.dynamic_shared_bytes,
                 .parameters = {parameters.begin(), parameters.end()},
                 .resident_blocks = how.resident_blocks,
                 .workers = how.workers},
                memory_, *this);
  std::vector<std::jthread> others;
  for (unsigned worker = 1; worker < how.workers; ++worker)
    others.emplace_back([&] { launch.work(); });
  launch.work(how.observer);
  others.clear();
  return launch.fault();
}

void TestDevice::print(u64 /*block_index*/, std::string_view text) {
  const std::lock_guard lock(printing_);
  printed_ += text;
}

}  // namespace warplab::exec
