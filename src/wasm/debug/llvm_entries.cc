// libdw is not made for WebAssembly, but ptxgen has LLVM's reader of DWARF.
#include <cstdio>
#include <fstream>

#include "debug/symbols/entries.h"
#include "report/json_fields.h"
#include "support/environment.h"
#include "support/wasm_host.h"

namespace warplab::debug {
namespace {

using report::Json;

// src/passes/ptxgen/dwarf.cc writes these.
Entry entry_in(const Json& json) {
  Entry entry{json["tag"], json["offset"], json.value("name", ""), json.value("symbol", ""),
              json["numbers"]};
  for (const Json& given : json["placements"]) {
    Placement& placement = entry.placements.emplace_back(Placement{given[0], given[1]});
    for (const Json& operation : given[2])
      placement.operations.push_back({operation[0], operation[1], operation[2]});
  }
  for (const Json& child : json["children"]) entry.children.push_back(entry_in(child));
  return entry;
}

}  // namespace

Result<std::vector<Entry>> read_entries(const Sections& sections) {
  const std::string path = environment_variable("TMPDIR") + "/dwarf";
  std::ofstream file(path);
  for (const auto& [name, bytes] : sections)
    file << name.substr(1) << ' ' << bytes.size() << '\n' << bytes;
  file.close();
  const std::string request =
      report::to_line({{"executable", "/warplab/bin/ptxgen"},
                       {"arguments", {"ptxgen", "-dwarf", path, "-o", path}},
                       {"environment", Json::object()},
                       {"folder", "/"},
                       {"streams", Json::array()},
                       {"pipes", Json::array()}});
  const int ending = host::spawn(host::narrow(request.data()), request.size());
  const Json units = Json::parse(std::ifstream(path), nullptr, /*allow_exceptions=*/false);
  std::remove(path.c_str());
  if (ending != 0 || !units.is_array()) return failure("ptxgen -dwarf");
  std::vector<Entry> entries;
  for (const Json& unit : units) entries.push_back(entry_in(unit));
  return entries;
}

}  // namespace warplab::debug
