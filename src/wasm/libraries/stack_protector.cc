// Debian builds its WebAssembly libraries with a stack protector, which wasi-libc does not supply.
#include <cstdint>

extern "C" {
std::uintptr_t __stack_chk_guard = 0x5eed'c0de;
[[noreturn]] void __stack_chk_fail() { __builtin_trap(); }
}
