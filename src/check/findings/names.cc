#include "check/findings/names.h"

#include <fmt/format.h>

#include <algorithm>

#include "source/pointers.h"
#include "support/language.h"
#include "support/symbols.h"

namespace warplab::check {
namespace {

using memory::AllocationKind;

// The optimiser breaks a small variable into pieces: NAME_$_0, NAME_$_1 and so on.
constexpr std::string_view kPiece = "_$_";
// clang keeps a local array that never changes as __const_$_FUNCTION_$_NAME.
constexpr std::string_view kLocalConstant = "__const_$_";

AllocationName allocation_name(const Array& array, Host& host) {
  if (!array.allocated_at) return {};
  // Its site is that of the launch.
  if (array.kind == AllocationKind::Heap) return {.where = host.line_of(*array.allocated_at)};
  return name_allocation(*array.allocated_at, *array.allocation_sites, host);
}

bool counts_elements(const Array& array, u64 address, u32 element_bytes) {
  return element_bytes != 0 && !array.holds_structures &&
         static_cast<i64>(address - array.address) % element_bytes == 0 &&
         array.size % element_bytes == 0;
}

}  // namespace

std::string name_of(const Array& array, Host& host) {
  if (array.storage == Storage::Local) return tr("the thread's local array", "线程的局部数组");
  if (!array.symbol.empty()) {
    if (array.symbol.starts_with(kLocalConstant))
      return array.symbol.substr(array.symbol.rfind(kPiece) + kPiece.size());
    const std::string name = readable_name(array.symbol.substr(0, array.symbol.find(kPiece)));
    const std::size_t scope = name.rfind("::");
    const std::string own = scope == std::string::npos ? name : name.substr(scope + 2);
    return array.pointers.empty() ? own
                                  : tr("{} (through {})", "{}（经由 {}）", own, array.pointers);
  }
  if (array.kind == AllocationKind::Heap) {
    return tr("a kernel's own allocation", "核函数自己分配的内存");
  }
  const auto [variable, where] = allocation_name(array, host);
  if (!variable.empty()) return variable;
  if (!array.argument.empty()) return array.argument;
  if (where.line != 0) return tr("the allocation of line {}", "第 {} 行分配的内存", where.line);
  if (array.kind == AllocationKind::Pinned) {
    return tr("a pinned buffer of {} bytes", "一块 {} 字节的锁页内存", array.size);
  }
  return tr("the allocation at {:#x}", "位于 {:#x} 的内存", array.address);
}

ArrayPtr as_reached_at(const ArrayPtr& array, const SourceLine& where, bool writes, Host& host) {
  constexpr u32 kMostLines = 1000;
  if (!array || where.line == 0) return array;
  const std::string own = name_of(*array, host);
  const auto named = std::make_shared<Array>(*array);
  named->holds_structures = source::may_select_member(own, host.code_of(where));
  if (array->storage != Storage::DynamicShared) return named->holds_structures ? named : array;
  std::vector<std::string> code;
  for (SourceLine line = where; line.line != 0 && code.size() < kMostLines; --line.line) {
    if (code.emplace_back(host.code_of(line)).contains("__global__")) break;
  }
  std::ranges::reverse(code);
  const std::vector<std::string> pointers = source::pointers_into(own, code, writes);
  if (pointers != std::vector{own})
    named->pointers = fmt::format("{}", fmt::join(pointers, tr(" or ", " 或 ")));
  return named;
}

std::string element_of(const Array& array, u64 address, u32 element_bytes, Host& host) {
  if (array.symbol.contains(kPiece) && !array.symbol.starts_with(kLocalConstant))
    return name_of(array, host);
  const auto offset = static_cast<i64>(address - array.address);
  if (!counts_elements(array, address, element_bytes)) {
    return tr("byte {0} of {1}", "{1} 的第 {0} 字节", offset, name_of(array, host));
  }
  return tr("element {0} of {1}", "{1} 的第 {0} 号元素", offset / element_bytes,
            name_of(array, host));
}

std::string element_and_length(const Array& array, u64 address, u32 element_bytes, Host& host) {
  const std::string element = element_of(array, address, element_bytes, host);
  if (!counts_elements(array, address, element_bytes)) {
    return tr("{}, which has {} bytes", "{}，而它只有 {} 字节", element, array.size);
  }
  return tr("{}, which has {}", "{}，而它只有 {} 个元素", element, array.size / element_bytes);
}

std::string name_of(const Operation& operation) {
  return operation.is_kernel ? tr("kernel {}", "核函数 {}", operation.name) : operation.name;
}

void relate(Finding& finding, const SourceLine& where, std::string message) {
  if (where.line != 0) finding.related.push_back({where, std::move(message)});
}

Finding with_allocation(const Array& array, Host& host, Finding finding) {
  const std::string name = name_of(array, host);
  if (array.freed_at) {
    relate(finding, host.line_of(*array.freed_at),
           tr("{} was freed here", "{} 在这里被释放", name));
  }
  if (!array.allocated_at || !array.symbol.empty()) return finding;
  const SourceLine named = allocation_name(array, host).where;
  relate(finding, named,
         tr("{} was allocated here, with {} bytes", "{} 在这里分配，大小为 {} 字节", name,
            array.size));
  // A comment on this line can accept the finding.
  const SourceLine call = host.line_of(*array.allocated_at);
  if (call != named) relate(finding, call, tr("by way of this call", "实际的分配由这个调用完成"));
  return finding;
}

}  // namespace warplab::check
