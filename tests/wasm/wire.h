#pragma once

#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>

#include "support/dim3.h"

// How a program talks to device.wasm. It sends its PTX once. Then, for each launch, it sends the
// kernel's name, a Shape, the parameters and all its Allocations. The reply is a fault, empty if
// there was none, and the Allocations as the kernel left them.
namespace warplab::wasm {

struct Shape {
  Dim3 grid;
  Dim3 block;
  u32 shared_bytes = 0;
};

// Their bytes, by device address.
using Allocations = std::map<u64, std::string>;

[[noreturn]] inline void give_up(const std::string& why) {
  std::fflush(stdout);
  std::fprintf(stderr, "%s\n", why.c_str());
  std::_Exit(EXIT_FAILURE);
}

class Wire {
 public:
  Wire(std::FILE* in, std::FILE* out) : in_(in), out_(out) {}

  void send(u64 number) { write(&number, sizeof number); }
  void send(const Shape& shape) { write(&shape, sizeof shape); }
  void send(const std::string& bytes) {
    send(bytes.size());
    write(bytes.data(), bytes.size());
  }
  void send(const Allocations& allocations) {
    send(allocations.size());
    for (const auto& [address, bytes] : allocations) {
      send(address);
      send(bytes);
    }
  }

  // Ends this side's turn, and waits. False if the other side has gone.
  bool await() {
    std::fflush(out_);
    return std::ungetc(std::fgetc(in_), in_) != EOF;
  }

  template <class T>
  T receive() {
    T value;
    read(&value, sizeof value);
    return value;
  }
  std::string receive_bytes() {
    std::string bytes(receive<u64>(), '\0');
    read(bytes.data(), bytes.size());
    return bytes;
  }
  Allocations receive_allocations() {
    Allocations allocations;
    for (auto count = receive<u64>(); count > 0; --count) {
      const auto address = receive<u64>();
      allocations[address] = receive_bytes();
    }
    return allocations;
  }

 private:
  // A failure shows in the next `await`.
  void write(const void* from, std::size_t size) { std::fwrite(from, 1, size, out_); }
  void read(void* into, std::size_t size) {
    if (std::fread(into, 1, size, in_) != size) give_up("a message was cut short");
  }

  std::FILE* in_;
  std::FILE* out_;
};

}  // namespace warplab::wasm
