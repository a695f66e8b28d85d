// The explanations of what the host does wrong with memory.
#include "check/findings/explanation.h"
#include "check/findings/names.h"
#include "support/language.h"

namespace warplab::check {
namespace {

std::string_view call_that_frees(memory::AllocationKind kind) {
  if (kind == memory::AllocationKind::Pinned) return "cudaFreeHost";
  if (kind == memory::AllocationKind::Array) return "cudaFreeArray";
  return kind == memory::AllocationKind::Heap ? "free" : "cudaFree";
}

// One line of a helper may have allocated for several variables.
std::string name_of_all(std::span<const ArrayPtr> arrays, Host& host) {
  constexpr std::size_t kMostNames = 4;
  std::map<HostSite, const Array*> by_site;
  for (const ArrayPtr& array : arrays) by_site.emplace(*array->allocated_at, array.get());
  std::vector<std::string> names;
  for (const auto& [site, array] : by_site) {
    std::string name = name_of(*array, host);
    if (std::ranges::count(names, name) == 0) names.push_back(std::move(name));
  }
  if (names.size() == 1) return names.front();
  std::string list = names.front();
  for (std::size_t index = 1; index < std::min(names.size(), kMostNames); ++index) {
    list += tr(", {}", "、{}", names[index]);
  }
  if (names.size() > kMostNames) list += tr(" and others", " 等");
  return tr("the memory of {}", "{} 的内存", list);
}

}  // namespace

Finding Explainer::freed_while_in_use(const Array& array, const Actor& user,
                                      const Operation& release) const {
  Finding finding{
      .kind = FindingKind::UseAfterFree,
      .where = line_of(user),
      .message =
          tr("{} {} {}, which {} may have freed by then", "{} {} {}，而那时 {} 可能已经释放了它",
             user.operation->name, verb_of(user), check::name_of(array, host_), release.name),
      .advice =
          tr("freeing a pool's memory waits for no other stream: free it with cudaFreeAsync in "
             "the stream that uses it, or first wait for that stream",
             "释放内存池中的内存不会等待其他流：请用 cudaFreeAsync "
             "在使用它的流中释放，或先等待那个流")};
  return with_allocation(array, host_, std::move(finding));
}

Finding Explainer::used_before_available(const Array& array, const Actor& user) const {
  Finding finding{
      .kind = FindingKind::UseAfterFree,
      .where = line_of(user),
      .message = tr("{} {} {}, which another stream may not have allocated yet",
                    "{} {} {}，而那时另一个流可能还没有分配它", user.operation->name, verb_of(user),
                    check::name_of(array, host_)),
      .advice =
          tr("cudaMallocAsync takes effect only when its stream gets there: allocate in the "
             "stream that uses the memory, or make that stream wait for an event",
             "cudaMallocAsync "
             "要等它所在的流执行到那里才生效：请在使用这块内存的流中分配，或让那个流等待一个事件")};
  return with_allocation(array, host_, std::move(finding));
}

Finding Explainer::missing_sync(const Array& array, const Actor& other, HostSite site) const {
  const Operation& operation = *other.operation;
  const std::string name = check::name_of(array, host_);
  const std::string work = check::name_of(operation);
  Finding finding{
      .kind = FindingKind::MissingSync,
      .where = host_.line_of(site),
      .message = other.writes ? tr("the host uses {} while {} may still be writing it",
                                   "主机访问 {} 时，{} 可能还在写入它", name, work)
                              : tr("the host changes {} while {} may still be reading it",
                                   "主机修改 {} 时，{} 可能还在读取它", name, work),
      .advice = tr("launches and asynchronous copies return before their work is done: first call "
                   "cudaDeviceSynchronize(), or wait for the stream or an event",
                   "启动和异步复制在完成之前就会返回：请先调用 "
                   "cudaDeviceSynchronize()，或等待相应的流或事件")};
  const SourceLine queued = host_.line_of(operation.site);
  if (finding.where.line == 0) finding.where = queued;
  finding.related.push_back({queued, tr("it was queued here, and nothing has waited for it since",
                                        "它在这里进入队列，此后没有任何调用等待它完成")});
  return with_allocation(array, host_, std::move(finding));
}

Finding Explainer::host_fault(const Array& array, u64 address, HostSite site) const {
  // free() first reads the header that malloc would have put before the memory.
  constexpr u64 kHeaderBytes = 16;
  const std::string name = check::name_of(array, host_);
  Finding finding{.where = host_.line_of(site)};
  const std::string line = host_.code_of(finding.where);
  if (array.address - address - 1 < kHeaderBytes &&
      (line.contains("free") || line.contains("delete"))) {
    finding.kind = FindingKind::InvalidFree;
    finding.message = tr("{} is given to free or delete, but CUDA allocated it",
                         "{} 被传给了 free 或 delete，但它是由 CUDA 分配的", name);
    finding.advice = tr("use cudaFree, or cudaFreeHost for memory from cudaMallocHost",
                        "请使用 cudaFree；cudaMallocHost 得到的内存则用 cudaFreeHost");
  } else if (!array.host_visible()) {
    finding.kind = FindingKind::DevicePointerOnHost;
    finding.message = tr("the host uses {}, which is device memory", "主机访问了设备内存 {}", name);
    finding.advice =
        tr("copy it to the host with cudaMemcpy first, or allocate it with cudaMallocManaged",
           "请先用 cudaMemcpy 把它复制到主机，或改用 cudaMallocManaged 分配");
  } else if (array.freed) {
    finding.kind = FindingKind::UseAfterFree;
    finding.message = tr("the host uses {}, which has been freed", "主机访问了已释放的 {}", name);
    finding.advice = tr("free the memory only after its last use", "请在最后一次使用之后再释放");
  } else {
    finding.kind = FindingKind::OutOfBounds;
    finding.message = tr("the host uses memory outside {}, which has {} bytes",
                         "主机访问了 {} 之外的内存，它只有 {} 字节", name, array.size);
    finding.advice = tr("compare the index with the size that was allocated, which counts bytes",
                        "请对照分配的大小（以字节计）检查下标");
  }
  return with_allocation(array, host_, std::move(finding));
}

Finding Explainer::leak(std::span<const ArrayPtr> arrays) const {
  const Array& first = *arrays.front();
  const std::string name = name_of_all(arrays, host_);
  u64 bytes = 0;
  for (const ArrayPtr& array : arrays) bytes += array->size;
  return {
      .kind = FindingKind::Leak,
      .where = host_.line_of(*first.allocated_at),
      .message = arrays.size() == 1
                     ? tr("{} is never freed ({} bytes)", "{} 从未释放（{} 字节）", name, bytes)
                     : tr("{} is never freed ({} allocations, {} bytes in all)",
                          "{} 从未释放（分配了 {} 次，共 {} 字节）", name, arrays.size(), bytes),
      .advice = tr("call {} once it is no longer needed", "不再需要时请调用 {}",
                   call_that_frees(first.kind))};
}

}  // namespace warplab::check
