#pragma once

#include <optional>
#include <string>
#include <string_view>

// What nvcc would have done to clang's PTX, or said about it.
namespace warplab::toolchain {

// An awk program over LLVM assembly. LLVM would copy or clear an aligned float4 eight bytes at a
// time, where nvcc uses one access of sixteen, and the profiler counts accesses. This turns such a
// memcpy or memset into a vector's load and store.
inline constexpr std::string_view kWideCopiesScript = R"awk(
/call void @llvm[.]mem(cpy|move|set)[.]p0[.].*, i64 (16|32|48|64), i1 false[)]/ {
  call = $0
  gsub(/ptr( noundef| nonnull)* align (16|32|64|128|256|512|1024)( dereferenceable[(][0-9]+[)])? /, "\t", call)
  match(call, /, i64 [0-9]+, i1 false[)]/)
  type = "<" substr(call, RSTART + 6, 2) / 4 " x i32>"
  count = split(substr(call, 1, RSTART - 1), pointers, "\t") - 1
  line = match($0, /, !dbg ![0-9]+/) ? substr($0, RSTART, RLENGTH) : ""
  if (count == 2 && sub(/, $/, "", pointers[2])) {
    print "%wide" NR " = load " type ", ptr " pointers[3] ", align 16" line
    print "store " type " %wide" NR ", ptr " pointers[2] ", align 16" line
    next
  }
  if (count == 1 && sub(/, i8 0$/, "", pointers[2])) {
    print "store " type " zeroinitializer, ptr " pointers[2] ", align 16" line
    next
  }
}
{ print }
)awk";

// Another. A load that LLVM moves out of a loop loses its source line, and reports would blame the
// line before it. This gives it the line of the first instruction that uses its value.
inline constexpr std::string_view kMovedLoadsScript = R"awk(
function restore_lines(   at, count, words, word, result, own, place, first_use) {
  for (at = total; at > 1; at--) {
    count = split(body[at], words, /[][ ,()]+/)
    result = words[3] == "=" ? words[2] : ""
    own = match(body[at], /!dbg ![0-9]+/)
    place = own ? substr(body[at], RSTART, RLENGTH) : first_use[result]
    if (place == "") continue
    if (!own && words[4] == "load") body[at] = body[at] ", " place
    for (word = 3; word <= count; word++) if (words[word] ~ /^%/) first_use[words[word]] = place
  }
}
/^define / { inside = 1; total = lost = 0 }
!inside { print; next }
{ body[++total] = $0 }
/ = load / && !/!dbg / { lost = 1 }
/^[}]/ {
  if (lost) restore_lines()
  for (line = 1; line <= total; line++) print body[line]
  inside = 0
}
)awk";

// With another architecture on its .target line: "100" for sm_100.
std::string retargeted(std::string ptx, std::string_view architecture);

// clang 19 has no __cluster_dims__, so warplab's headers make it an annotation. This finds those in
// the same file's LLVM assembly, and gives each kernel its directives.
std::string with_cluster_dims(std::string ptx, std::string_view llvm);

// A function or variable that the PTX needs from another file.
std::optional<std::string> unresolved_extern(std::string_view ptx);

}  // namespace warplab::toolchain
