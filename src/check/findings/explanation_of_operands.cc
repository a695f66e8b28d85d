// The explanations of the arguments of library calls.
#include "check/findings/explanation.h"
#include "check/findings/names.h"
#include "support/language.h"

namespace warplab::check {
namespace {

using memory::Operand;

// How the call's arguments describe it, which is where the mistake usually is.
std::string shape_of(const Operand& operand) {
  const auto& [down, along, batch, rest] = operand.axes;
  const bool by_rows = along.count > 1 && along.step == 1 && down.step != 1;
  std::string text;
  if (operand.step_name == nullptr) {
    const u64 count = down.count * along.count * batch.count * rest.count;
    text = tr("the call makes {} {} elements", "按这次调用的参数，{} 有 {} 个元素", operand.name,
              count);
    const u64 span = operand.hull().value_or(Operand::Extent{}).size / operand.element_bytes;
    if (span > count)
      text += tr(", which with gaps take the room of {}", "，连同间隙共占 {} 个元素的位置", span);
  } else if (along.step == 0) {
    text = tr("the call makes {} {} elements, {} = {} apart",
              "按这次调用的参数，{} 有 {} 个元素，间隔为 {} = {}", operand.name, down.count,
              operand.step_name, down.step);
  } else if (by_rows) {
    text = tr("the call makes {} {} rows of {} elements, which start {} = {} apart",
              "按这次调用的参数，{} 有 {} 行，每行 {} 个元素，各行起点相距 {} = {}", operand.name,
              down.count, along.count, operand.step_name, down.step);
  } else {
    text = tr("the call makes {} {} columns of {} elements, which start {} = {} apart",
              "按这次调用的参数，{} 有 {} 列，每列 {} 个元素，各列起点相距 {} = {}", operand.name,
              along.count, down.count, operand.step_name, along.step);
  }
  if (operand.step_name != nullptr && batch.count > 1) {
    text += tr(", {} times with a stride of {}", "，共 {} 批，跨度为 {}", batch.count, batch.step);
  }
  const bool by_columns = operand.step_name != nullptr && along.step != 0 && !by_rows;
  return text + (by_columns ? tr(". It goes by columns, so a C array of rows is its transpose, and "
                                 "the leading dimension is then the length of a row",
                                 "。矩阵按列存放，因此按行存放的 C 数组相当于它的转置，"
                                 "此时主维度是一行的长度")
                            : tr("; compare that with what was allocated and filled",
                                 "；请与分配和填充的范围对照"));
}

std::string use_of(const Operation& call, const Operand& operand, bool writes,
                   const std::string& place) {
  return writes
             ? tr("{0} writes {1} to {2}", "{0} 把 {1} 写入了 {2}", call.name, operand.name, place)
             : tr("{0} reads {1} from {2}", "{0} 读取 {1} 时访问了 {2}", call.name, operand.name,
                  place);
}

}  // namespace

Finding explain_wild_operand(const Operation& call, const Operand& operand, const ArrayPtr& nearest,
                             Host& host) {
  Finding finding{.kind = FindingKind::OutOfBounds, .where = host.line_of(call.site)};
  if (host.owns(operand.address)) {
    finding.kind = FindingKind::HostPointerOnDevice;
    finding.message =
        tr("{0} is given ordinary host memory as {1}, which the GPU cannot reach",
           "传给 {0} 的 {1} 是普通的主机内存，GPU 无法访问它", call.name, operand.name);
    finding.advice =
        tr("pass memory from cudaMalloc or cudaMallocManaged; that goes for a batch's array of "
           "pointers too, and in the device pointer mode for alpha, beta and results",
           "请传入 cudaMalloc 或 cudaMallocManaged 得到的内存；批处理的指针数组也是如此，"
           "在设备指针模式下 alpha、beta 和结果同样如此");
  } else if (nearest && nearest->freed && operand.address - nearest->address < nearest->size) {
    finding.kind = FindingKind::UseAfterFree;
    finding.message =
        tr("{0} is given {2} as {1}, which has been freed", "传给 {0} 的 {1} 是 {2}，而它已被释放",
           call.name, operand.name, name_of(*nearest, host));
    finding.advice = tr("free the memory only after the last call that uses it",
                        "请在最后一次用到它的调用之后再释放");
    finding = with_allocation(*nearest, host, std::move(finding));
  } else if (nearest) {
    return explain_stray_operand(call, operand, *nearest, host);
  } else {
    finding.message =
        tr("{} is given {} = {:#x}, which is in no allocation",
           "传给 {} 的 {} = {:#x} 不属于任何一块分配", call.name, operand.name, operand.address);
    finding.advice = tr("the pointer was never set, or its cudaMalloc failed",
                        "这个指针从未赋值，或者它的 cudaMalloc 失败了");
  }
  return finding;
}

Finding explain_stray_operand(const Operation& call, const Operand& operand, const Array& array,
                              Host& host) {
  const u32 bytes = operand.element_bytes;
  Finding finding{.kind = FindingKind::OutOfBounds, .where = host.line_of(call.site)};
  if (operand.address % bytes != 0) {
    finding.kind = FindingKind::Misaligned;
    finding.message =
        tr("{} is given {} at byte {} of {}, whose address is not a multiple of {}",
           "传给 {0} 的 {1} 位于 {3} 的第 {2} 字节，其地址不是 {4} 的倍数", call.name, operand.name,
           operand.address - array.address, name_of(array, host), bytes);
    finding.advice = tr("offset the pointer by whole elements", "请按整个元素来偏移指针");
  } else {
    const auto hull = operand.hull().value_or(Operand::Extent{array.address, array.size + bytes});
    const u64 stray = hull.first < array.address ? hull.first : hull.first + hull.size - bytes;
    finding.message =
        use_of(call, operand, operand.writes(), element_and_length(array, stray, bytes, host));
    finding.advice = shape_of(operand);
  }
  return with_allocation(array, host, std::move(finding));
}

Finding explain_shared_operand(const Operation& call, const Operand& operand, const Array& array,
                               u64 offset, Host& host) {
  const std::string place = element_of(array, array.address + offset, operand.element_bytes, host);
  Finding finding{
      .kind = FindingKind::Race,
      .where = host.line_of(call.site),
      .message =
          tr("{}, which the same call also uses as another matrix or vector",
             "{}，而同一次调用还把它用作另一个矩阵或向量", use_of(call, operand, true, place)),
      .advice = tr("a GPU writes some of the result while it still reads the rest: give {} memory "
                   "of its own",
                   "GPU 在写入一部分结果时还在读取其余部分：请为 {} 单独分配内存", operand.name)};
  return with_allocation(array, host, std::move(finding));
}

Finding explain_unset_operand(const Operation& call, const Operand& operand, const Array& array,
                              u64 offset, Host& host) {
  const u64 address = array.address + offset - offset % operand.element_bytes;
  const std::string place = element_of(array, address, operand.element_bytes, host);
  Finding finding{.kind = FindingKind::Uninitialized,
                  .where = host.line_of(call.site),
                  .message = tr("{}, which was never given a value", "{}，而它从未被赋值",
                                use_of(call, operand, false, place)),
                  .advice = shape_of(operand)};
  if (operand.access == Operand::Access::Accumulate) {
    finding.advice =
        tr("unless beta is 0, the result is added to what {0} holds, and cudaMalloc leaves junk "
           "there: pass a beta of 0, or fill {0} first",
           "只要 beta 不为 0，结果就会加到 {0} 原有的内容上，而 cudaMalloc 留下的是垃圾值："
           "请把 beta 设为 0，或者先填充 {0}",
           operand.name);
  } else if (operand.rows_in && address != operand.address) {
    finding.advice =
        tr("only a triangle or a band of {} is read: check that it is the one that was filled, "
           "counting by columns",
           "调用只读取 {} 的一个三角或一条带：请检查按列存放时它是否正是已填充的那一部分",
           operand.name);
  } else if (address == operand.address) {
    finding.advice = tr("cudaMalloc leaves junk: copy the data to the device before this call",
                        "cudaMalloc 留下的是垃圾值：请在这次调用之前把数据复制到设备");
  }
  return with_allocation(array, host, std::move(finding));
}

}  // namespace warplab::check
