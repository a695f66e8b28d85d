#include "toolchain/elf_file.h"

#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

namespace warplab::toolchain {
namespace {

std::string string_at(Elf* elf, std::size_t table, std::size_t offset) {
  const char* text = elf_strptr(elf, table, offset);
  return text != nullptr ? text : "";
}

void read_dynamic(Elf* elf, Elf_Data* data, std::size_t strings, ElfFile& file) {
  GElf_Dyn entry;
  for (int index = 0; gelf_getdyn(data, index, &entry) != nullptr; ++index) {
    if (entry.d_tag == DT_RPATH) file.has_rpath = true;
    if (entry.d_tag == DT_NEEDED) {
      file.needed_libraries.push_back(string_at(elf, strings, entry.d_un.d_val));
    }
  }
}

void read_symbols(Elf* elf, Elf_Data* data, std::size_t strings, ElfFile& file) {
  GElf_Sym symbol;
  for (int index = 1; gelf_getsym(data, index, &symbol) != nullptr; ++index) {
    if (symbol.st_shndx == SHN_UNDEF && GELF_ST_BIND(symbol.st_info) == STB_GLOBAL) {
      file.undefined_symbols.push_back(string_at(elf, strings, symbol.st_name));
    } else if (symbol.st_shndx != SHN_UNDEF && GELF_ST_BIND(symbol.st_info) != STB_LOCAL &&
               (GELF_ST_TYPE(symbol.st_info) == STT_FUNC ||
                GELF_ST_TYPE(symbol.st_info) == STT_GNU_IFUNC)) {
      file.defined_functions.push_back(string_at(elf, strings, symbol.st_name));
    }
  }
}

std::optional<ElfFile> read_sections(Elf* elf) {
  GElf_Ehdr file_header;
  std::size_t names = 0;
  if (gelf_getehdr(elf, &file_header) == nullptr || elf_getshdrstrndx(elf, &names) != 0) {
    return std::nullopt;
  }
  const GElf_Word symbol_table = file_header.e_type == ET_REL ? SHT_SYMTAB : SHT_DYNSYM;

  ElfFile file;
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf, section)) != nullptr;) {
    GElf_Shdr header;
    if (gelf_getshdr(section, &header) == nullptr) continue;
    file.sections.push_back(string_at(elf, names, header.sh_name));
    if (header.sh_type == SHT_DYNAMIC) {
      read_dynamic(elf, elf_getdata(section, nullptr), header.sh_link, file);
    } else if (header.sh_type == symbol_table) {
      read_symbols(elf, elf_getdata(section, nullptr), header.sh_link, file);
    } else if (file_header.e_type == ET_REL && file.sections.back() == "__nv_relfatbin") {
      const Elf_Data* data = elf_rawdata(section, nullptr);
      if (data != nullptr && data->d_buf != nullptr) {
        file.relocatable_code.assign(static_cast<const char*>(data->d_buf), data->d_size);
      }
    }
  }
  return file;
}

}  // namespace

std::vector<ElfFile> read_objects(const Path& path) {
  elf_version(EV_CURRENT);
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return {};
  std::vector<ElfFile> objects;
  Elf* whole = elf_begin(descriptor, ELF_C_READ_MMAP, nullptr);
  // libelf treats a plain file as an archive of one.
  for (Elf_Cmd next = ELF_C_READ_MMAP; whole != nullptr && next != ELF_C_NULL;) {
    Elf* member = elf_begin(descriptor, next, whole);
    if (std::optional<ElfFile> object = read_sections(member))
      objects.push_back(std::move(*object));
    next = elf_next(member);
    elf_end(member);
  }
  elf_end(whole);
  close(descriptor);
  return objects;
}

std::optional<ElfFile> read_elf(const Path& path) {
  std::vector<ElfFile> objects = read_objects(path);
  return objects.size() == 1 ? std::optional(std::move(objects.front())) : std::nullopt;
}

}  // namespace warplab::toolchain
