// The device link of a program that clang compiled with -rdc=true. warplab writes a file that lists
// the units with the macros at the end, and this registers them as one module.
//
// The file carries all the units' PTX itself, because the host's linker leaves out a library's
// member that only device code calls. The other units announce themselves from their constructors,
// in any order.
#pragma once

#include <stdlib.h>

#define WARPLAB_HIDDEN __attribute__((visibility("hidden")))

namespace {

struct Wrapper {
  unsigned magic;
  unsigned version;
  const void* ptx;
  const void* const* linked_ptx;
};

struct Unit {
  void (*register_symbols)(void** module);
  Unit* next;
};

const void* const* all_ptx();

}  // namespace

extern "C" {
void** __cudaRegisterFatBinary(const Wrapper* wrapper);
void __cudaRegisterFatBinaryEnd(void** module);
void __cudaUnregisterFatBinary(void** module);
extern __attribute__((weak)) WARPLAB_HIDDEN char __start_warplab_managed[];
}

namespace {

Unit* units;
void** module;

void unregister_module() { __cudaUnregisterFatBinary(module); }

void add_unit(void (*register_symbols)(void**), const Wrapper* wrapper) {
  Unit* const earlier = units;
  units = static_cast<Unit*>(malloc(sizeof(Unit)));
  *units = {register_symbols, earlier};
  if (earlier == nullptr) atexit(unregister_module);

  // A module with managed variables is loaded at once, and then has no place for a later unit's.
  const bool starts_again = earlier != nullptr && __start_warplab_managed != nullptr;
  if (starts_again) unregister_module();
  if (earlier == nullptr || starts_again) {
    // Version 2 of the wrapper lists its parts, up to a null.
    const Wrapper linked = {wrapper->magic, 2, wrapper->ptx, all_ptx()};
    module = __cudaRegisterFatBinary(&linked);
  }
  for (Unit* unit = units; unit != (starts_again ? nullptr : earlier); unit = unit->next) {
    unit->register_symbols(module);
  }
  __cudaRegisterFatBinaryEnd(module);
}

}  // namespace

#define WARPLAB_UNIT_ENTRY(name)                                                              \
  extern "C" WARPLAB_HIDDEN __attribute__((weak)) void name(void (*register_symbols)(void**), \
                                                            const Wrapper* wrapper) {         \
    add_unit(register_symbols, wrapper);                                                      \
  }
#define WARPLAB_UNIT_CODE(name, file)                                                      \
  asm(".pushsection .rodata\n.balign 8\n" #name ":\n.incbin \"" file "\"\n.popsection\n"); \
  extern "C" WARPLAB_HIDDEN const char name[];
#define WARPLAB_UNITS(...)                           \
  namespace {                                        \
  const void* const* all_ptx() {                     \
    static const void* const list[] = {__VA_ARGS__}; \
    return list;                                     \
  }                                                  \
  }
