#include <cstdio>
#include <cstring>

#include "runtime/program/fat_binary.h"
#include "runtime/program/module.h"

namespace warplab::runtime {

Outcome<std::string> copy_image(const void* image) {
  if (image == nullptr) return Refusal(cudaErrorInvalidValue);
  // What compilers put around a fat binary: this, a version, and its address.
  constexpr std::string_view kWrapperMagic = "\xb1\x43\x62\x46";
  if (std::strncmp(static_cast<const char*>(image), kWrapperMagic.data(), kWrapperMagic.size()) ==
      0) {
    std::memcpy(static_cast<void*>(&image), static_cast<const char*>(image) + 2 * sizeof(u32),
                sizeof image);
  }
  if (!read_device_code(image)) return Refusal(cudaErrorInvalidKernelImage);
  return std::string(extent_of_image(image));
}

Outcome<std::string> read_image(const char* path) {
  if (path == nullptr) return Refusal(cudaErrorInvalidValue);
  std::FILE* file = std::fopen(path, "rb");
  if (file == nullptr) return Refusal(cudaErrorFileNotFound);
  std::string image;
  for (int byte = 0; (byte = std::fgetc(file)) != EOF;) image += static_cast<char>(byte);
  std::fclose(file);
  if (!is_whole(image) || !read_device_code(image.c_str()))
    return Refusal(cudaErrorInvalidKernelImage);
  return image;
}

}  // namespace warplab::runtime
