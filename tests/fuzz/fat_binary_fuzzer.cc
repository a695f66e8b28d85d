// Any file, read as cudaLibraryLoadFromFile reads it, either fails with a message or unpacks.
#include <cstdlib>

#include "runtime/program/cubin.h"
#include "runtime/program/fat_binary.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace warplab::runtime;
  const std::string file(data, size);
  if (!is_whole(file)) return 0;
  const auto codes = read_device_code(file.c_str());
  if (!codes) {
    if (codes.error().message.empty()) std::abort();
    return 0;
  }
  for (const DeviceCode& code : *codes) {
    const auto plain = code.unpack();
    if (plain && code.kind == DeviceCode::Kind::Cubin) read_cubin(*plain);
    if (code.runs_on(90) && !best_for(*codes, code.kind, 90)) std::abort();
  }
  return 0;
}
