#include "runtime/program/cubin.h"

#ifndef __wasm__

#include <gelf.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <string_view>

namespace warplab::runtime {
namespace {

// The section .nv.info is a list of attributes. Those wanted here name a symbol and give a number.
struct AttributeHeader {
  u8 format;
  u8 attribute;
  // The size of what follows in the format kSized; the value itself in the others.
  u16 size;
};

struct SymbolValue {
  u32 symbol;
  u32 value;
};

constexpr u8 kSized = 4;
constexpr u8 kFrameSize = 0x11;
constexpr u8 kRegisterCount = 0x2f;

using ElfFile = std::unique_ptr<Elf, decltype(&elf_end)>;

ElfFile open_cubin(std::string& cubin) {
  elf_version(EV_CURRENT);
  return {elf_memory(cubin.data(), cubin.size()), &elf_end};
}

// The next after `section` with that name. If `numbered`, the name may go on.
Elf_Scn* find_section(Elf* elf, std::string_view wanted, GElf_Shdr& header, bool numbered = false,
                      Elf_Scn* section = nullptr) {
  std::size_t names = 0;
  if (elf_getshdrstrndx(elf, &names) != 0) return nullptr;
  while ((section = elf_nextscn(elf, section)) != nullptr) {
    if (gelf_getshdr(section, &header) == nullptr) continue;
    const char* name = elf_strptr(elf, names, header.sh_name);
    if (name != nullptr && (numbered ? std::string_view(name).starts_with(wanted) : name == wanted))
      return section;
  }
  return nullptr;
}

}  // namespace

std::vector<std::string> ptx_in_cubin(std::string cubin) {
  const ElfFile elf = open_cubin(cubin);
  std::vector<std::string> units;
  GElf_Shdr header{};
  for (Elf_Scn* section = nullptr; (section = find_section(elf.get(), ".nv_debug_ptx_txt", header,
                                                           true, section)) != nullptr;) {
    const Elf_Data* lines = elf_rawdata(section, nullptr);
    if (lines == nullptr || lines->d_buf == nullptr) continue;
    std::ranges::replace(units.emplace_back(static_cast<const char*>(lines->d_buf), lines->d_size),
                         '\0', '\n');
  }
  return units;
}

std::unordered_map<std::string, MachineResources> read_cubin(std::string cubin) {
  const ElfFile elf = open_cubin(cubin);
  GElf_Shdr header{};
  const Elf_Data* info = elf_rawdata(find_section(elf.get(), ".nv.info", header), nullptr);
  Elf_Data* symbols = elf_getdata(find_section(elf.get(), ".symtab", header), nullptr);
  if (info == nullptr || symbols == nullptr) return {};

  std::unordered_map<std::string, MachineResources> kernels;
  const auto* bytes = static_cast<const char*>(info->d_buf);
  AttributeHeader entry{};
  SymbolValue content{};
  for (std::size_t at = 0; at + sizeof entry + sizeof content <= info->d_size;) {
    std::memcpy(&entry, bytes + at, sizeof entry);
    std::memcpy(&content, bytes + at + sizeof entry, sizeof content);
    at += sizeof entry + (entry.format == kSized ? entry.size : 0);
    if (entry.attribute != kRegisterCount && entry.attribute != kFrameSize) continue;
    GElf_Sym symbol;
    if (gelf_getsym(symbols, static_cast<int>(content.symbol), &symbol) == nullptr) continue;
    const char* name = elf_strptr(elf.get(), header.sh_link, symbol.st_name);
    if (name == nullptr) continue;
    MachineResources& kernel = kernels[name];
    (entry.attribute == kRegisterCount ? kernel.registers : kernel.local_bytes) = content.value;
  }
  return kernels;
}

}  // namespace warplab::runtime

#endif
