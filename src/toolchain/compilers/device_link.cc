#include <fmt/core.h>

#include <set>

#include "toolchain/compilers/compiler.h"
#include "toolchain/elf_file.h"

namespace warplab::toolchain {
namespace {

// A relocatable unit hands itself to a function of this name and an ending of its own.
constexpr std::string_view kUnitEntry = "__cudaRegisterLinkedBinary";

std::vector<ElfFile> objects_among(const Strings& inputs, const CompilerFlags& flags) {
  std::vector<Path> files = archives_named_by(flags);
  files.insert(files.begin(), inputs.begin(), inputs.end());
  std::vector<ElfFile> objects;
  for (const Path& file : files) {
    for (ElfFile& object : read_objects(file)) objects.push_back(std::move(object));
  }
  return objects;
}

}  // namespace

Result<Path> write_device_link(const Strings& inputs, const Recipe& recipe) {
  const std::vector<ElfFile> objects = objects_among(inputs, recipe.flags);
  std::set<std::string> taken;
  for (const ElfFile& object : objects) {
    taken.insert(object.defined_functions.begin(), object.defined_functions.end());
  }

  // A library that is named twice still gives each unit once.
  std::set<std::string> entries;
  std::map<std::string, std::string_view> units;
  for (const ElfFile& object : objects) {
    for (const std::string& symbol : object.undefined_symbols) {
      if (!symbol.starts_with(kUnitEntry) || taken.contains(symbol)) continue;
      entries.insert(symbol);
      units.emplace("unit_" + digest({object.relocatable_code}), object.relocatable_code);
    }
  }
  if (entries.empty()) return Path();

  std::string text = "#include <warplab/device_link.h>\n";
  for (const std::string& entry : entries) text += fmt::format("WARPLAB_UNIT_ENTRY({})\n", entry);
  std::string list;
  for (const auto& [name, code] : units) {
    const Path file = recipe.scratch / name;
    if (Result<> written = write_file(file, code); !written)
      return std::unexpected(written.error());
    text += fmt::format("WARPLAB_UNIT_CODE({}, \"{}\")\n", name, file.native());
    list += name + ", ";
  }
  text += fmt::format("WARPLAB_UNITS({}nullptr)\n", list);
  const Path source = recipe.scratch / "device_link.cpp";
  if (Result<> written = write_file(source, text); !written)
    return std::unexpected(written.error());
  return source;
}

}  // namespace warplab::toolchain
