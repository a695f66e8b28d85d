#include <dlfcn.h>
#include <dwarf.h>

#include <unistd.h>

#include <string_view>

#include "runtime/platform/linux/debug_info.h"
#include "runtime/status.h"
#include "support/library_headers.h"

namespace warplab::runtime {
namespace {

// nvcc gives a kernel a host function of the same name, which calls a stub; clang has only the
// stub.
bool is_launch_stub(Dwarf_Die* function, const HostCode::IsKernel& is_kernel) {
  for (const unsigned which : {DW_AT_linkage_name, DW_AT_name}) {
    Dwarf_Attribute attribute;
    const char* name = dwarf_formstring(dwarf_attr_integrate(function, which, &attribute));
    if (name == nullptr) continue;
    return std::string_view(name).contains("__device_stub_") || is_kernel(name);
  }
  return false;
}

// Appends the functions and blocks whose code holds `pc`, outermost first.
bool find_scopes(Dwarf_Die* scope, Dwarf_Addr pc, std::vector<Dwarf_Die>& scopes) {
  Dwarf_Die child;
  for (int last = dwarf_child(scope, &child); last == 0; last = dwarf_siblingof(&child, &child)) {
    const int tag = dwarf_tag(&child);
    const bool has_code =
        tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine || tag == DW_TAG_lexical_block;
    const bool holds = has_code && dwarf_haspc(&child, pc) > 0;
    if (holds) scopes.push_back(child);
    // g++ nests a lambda's code in the function that defines it, outside that function's range.
    if (find_scopes(&child, pc, scopes) || holds) return true;
  }
  return false;
}

// In the core library, or in the one of an ABI.
bool is_in_runtime(void* frame) {
  Dl_info ours{};
  Dl_info theirs{};
  return dladdr(reinterpret_cast<void*>(&is_in_runtime), &ours) != 0 &&
         dladdr(frame, &theirs) != 0 &&
         (ours.dli_fbase == theirs.dli_fbase ||
          std::string_view(theirs.dli_fname).contains("/libcudart.so"));
}

}  // namespace

u32 number_of(Dwarf_Die* die, unsigned which) {
  Dwarf_Attribute attribute;
  Dwarf_Word value = 0;
  dwarf_formudata(dwarf_attr(die, which, &attribute), &value);
  return static_cast<u32>(value);
}

Dwfl_Module* DebugInfo::module_at(Dwarf_Addr address) {
  // Only a program's own debug information counts: never look for it elsewhere.
  static constexpr Dwfl_Callbacks kCallbacks = {.find_elf = dwfl_linux_proc_find_elf,
                                                .find_debuginfo = [](auto...) { return -1; }};
  if (session_ == nullptr) session_ = dwfl_begin(&kCallbacks);
  if (session_ == nullptr) return nullptr;
  if (Dwfl_Module* known = dwfl_addrmodule(session_, address)) return known;
  dwfl_report_begin(session_);
  dwfl_linux_proc_report(session_, getpid());
  dwfl_report_end(session_, nullptr, nullptr);
  return dwfl_addrmodule(session_, address);
}

std::optional<DebugInfo::Place> DebugInfo::place_of(u64 return_address) {
  // A return address may already belong to the next line.
  const Dwarf_Addr address = return_address - 1;
  Dwfl_Module* module = is_in_runtime(pointer_to(address)) ? nullptr : module_at(address);
  if (module == nullptr) return std::nullopt;
  // clang writes no index of address ranges, so ask each unit in turn.
  Dwarf_Addr bias = 0;
  for (Dwarf_Die* unit = nullptr; (unit = dwfl_module_nextcu(module, unit, &bias)) != nullptr;) {
    if (dwarf_haspc(unit, address - bias) <= 0) continue;
    Place place{*unit, address - bias};
    find_scopes(unit, place.pc, place.scopes);
    return place;
  }
  return std::nullopt;
}

const std::vector<SourceLine>& DebugInfo::lines_at(void* frame,
                                                   const HostCode::IsKernel& is_kernel) {
  const auto [entry, is_new] = lines_.try_emplace(frame);
  std::vector<SourceLine>& lines = entry->second;
  std::optional<Place> place = is_new ? place_of(address_of(frame)) : std::nullopt;
  Dwarf_Line* row = place ? dwarf_getsrc_die(&place->unit, place->pc) : nullptr;
  Dwarf_Files* files = nullptr;
  if (row == nullptr || dwarf_getsrcfiles(&place->unit, &files, nullptr) != 0) return lines;
  const char* file = dwarf_linesrc(row, nullptr, nullptr);
  int line = 0;
  dwarf_lineno(row, &line);
  for (; !place->scopes.empty(); place->scopes.pop_back()) {
    Dwarf_Die* function = &place->scopes.back();
    if (dwarf_tag(function) == DW_TAG_lexical_block) continue;
    if (file != nullptr && line > 0 && !is_library_header(file) &&
        !is_launch_stub(function, is_kernel)) {
      lines.push_back({file, static_cast<u32>(line)});
    }
    file = dwarf_filesrc(files, number_of(function, DW_AT_call_file), nullptr, nullptr);
    line = static_cast<int>(number_of(function, DW_AT_call_line));
  }
  return lines;
}

}  // namespace warplab::runtime
