// The explanations of the host's calls as a whole.
#include "check/findings/explanation.h"
#include "check/findings/names.h"
#include "support/language.h"

namespace warplab::check {

Finding explain_host_buffer(const BadHostBuffer& buffer, const ArrayPtr& pointee, Host& host) {
  const std::string name = buffer.variable.empty()
                               ? tr("a buffer on the host's heap", "主机堆上的一块缓冲区")
                               : buffer.variable;
  const std::string call =
      buffer.replayed_at ? tr("a graph's copy", "图中的一次复制") : buffer.call;
  Finding finding{.kind = FindingKind::InvalidCopy, .where = host.line_of(buffer.site)};
  if (buffer.gone) {
    finding.kind = FindingKind::UseAfterFree;
    finding.message = tr("{} uses {}, which no longer exists when the graph is launched",
                         "{}用到了{}，而启动图的时候它已经不存在了", call, name);
    finding.advice = tr(
        "a graph keeps the address and not the bytes, and copies at every launch: keep the buffer "
        "alive and in place for as long as the graph is used",
        "图只保存地址而不保存内容，每次启动都会重新复制：只要还在使用这个图，就要让缓冲区保持有效且"
        "不移动");
  } else {
    finding.message = buffer.written ? tr("{} would write {} bytes to {}, which has room for {}",
                                          "{} 要写入 {} 字节，而 {} 只能容纳 {} 字节", call,
                                          buffer.wanted, name, buffer.room)
                                     : tr("{} would read {} bytes from {}, which has only {}",
                                          "{} 要读取 {} 字节，而 {} 只有 {} 字节", call,
                                          buffer.wanted, name, buffer.room);
    finding.advice =
        pointee
            ? advice_to_drop_ampersand(*pointee, host)
            : tr("give the host's buffer the size of the copy, which counts bytes; for a pointer "
                 "p or a vector v, pass p or v.data() and not its address",
                 "请让主机缓冲区的大小与复制的字节数一致；对指针 p 或 vector v，应传入 p 或 "
                 "v.data()，而不是它的地址");
  }
  relate(finding, host.line_of(buffer.replayed_at.value_or(0)),
         tr("the graph is launched here", "图在这里启动"));
  return finding;
}

std::string advice_to_drop_ampersand(const Array& array, Host& host) {
  return tr("this is the address of the pointer to {}: drop the `&`, which only allocating needs",
            "这是指向 {} 的那个指针自己的地址：请去掉 `&`，只有分配时才需要它",
            name_of(array, host));
}

std::string advice_for_staged_copy() {
  return tr(
      "a copy from pageable memory may return before its bytes reach the device: put both in one "
      "stream with cudaMemcpyAsync, or call cudaDeviceSynchronize() between them",
      "从可分页内存发起的复制可能在数据到达设备之前就返回：请用 cudaMemcpyAsync "
      "把两者放进同一个流，或在两者之间调用 cudaDeviceSynchronize()");
}

Finding explain_freed_operand(const Operation& transfer, const Array& array, Host& host) {
  Finding finding{
      .kind = FindingKind::UseAfterFree,
      .where = host.line_of(transfer.site),
      .message = tr("{} copies or fills {}, which has been freed",
                    "{} 复制或填充了 {}，而它已被释放", transfer.name, name_of(array, host)),
      .advice =
          tr("a graph keeps the addresses that it was made with: free the memory only after the "
             "graph's last launch, or update the graph",
             "图保存的是创建时的地址：请在图最后一次启动之后再释放，或者更新这个图")};
  return with_allocation(array, host, std::move(finding));
}

Finding explain_overlap(const Operation& copy, u64 distance, u64 bytes, Host& host) {
  return {.kind = FindingKind::InvalidCopy,
          .where = host.line_of(copy.site),
          .message = tr("{} copies {} bytes between places that overlap, {} bytes apart",
                        "{} 复制 {} 字节，而来源和目标互相重叠，只相距 {} 字节", copy.name, bytes,
                        distance),
          .advice =
              tr("a GPU copies many parts at once, so some are overwritten before they are "
                 "read: copy by way of a second buffer",
                 "GPU 会同时复制许多部分，有些字节在读取之前就被覆盖了：请借助另一块缓冲区来复制")};
}

Finding explain_unwritten(const Operation& copy, const Region& from, u64 copied_bytes,
                          const Unwritten& unwritten, Host& host) {
  const Array& array = *from.array;
  Finding finding{.kind = FindingKind::UnwrittenOutput, .where = host.line_of(copy.site)};
  const std::string first =
      element_of(array, array.address + unwritten.first, from.widest_store, host);
  finding.message =
      tr("nothing has written {1} of the {2} bytes that {0} brings to the host, starting with {3}",
         "{0} 复制到主机的 {2} 字节中有 {1} 字节从未写入过，第一处是 {3}", copy.name,
         unwritten.bytes, copied_bytes, first);
  finding.advice = tr(
      "on a GPU these hold junk: check that the grid and the kernel's bounds reach every element, "
      "or copy only what was written",
      "在 GPU "
      "上它们是垃圾值：请检查网格大小和核函数的边界是否覆盖了每个元素，或者只复制写入过的部分");
  return with_allocation(array, host, std::move(finding));
}

Finding explain_escape(const Operation& operation, Host& host) {
  return {.kind = FindingKind::EscapedCapture,
          .where = host.line_of(operation.site),
          .message = tr("{} runs now, outside the capture that this thread has open, and will not "
                        "be in the graph",
                        "{} 现在就会运行，它不在本线程正在进行的捕获之内，因此不会进入图中",
                        name_of(operation)),
          .advice =
              tr("pass it the stream that is being captured; if it is to run only once, move it "
                 "before cudaStreamBeginCapture",
                 "请把正在捕获的流传给它；如果它只需运行一次，请移到 cudaStreamBeginCapture 之前")};
}

Finding explain_lost_output(const Operation& launch, Host& host) {
  return {
      .kind = FindingKind::LostOutput,
      .where = host.line_of(launch.site),
      .message = tr("the program ends without waiting for kernel {}, so what it prints can be lost",
                    "程序没有等待核函数 {} 就结束了，它的输出可能丢失", launch.name),
      .advice = tr("a kernel's printf appears only when the host fetches it: call "
                   "cudaDeviceSynchronize() before the program ends",
                   "核函数的 printf 要等主机取回之后才会显示：请在程序结束之前调用 "
                   "cudaDeviceSynchronize()")};
}

Finding explain_early_timing(HostSite site, Host& host) {
  return {.kind = FindingKind::MissingSync,
          .where = host.line_of(site),
          .message =
              tr("cudaEventElapsedTime gives no time (cudaErrorNotReady), since its events may not "
                 "have happened yet",
                 "cudaEventElapsedTime 没有给出时间（cudaErrorNotReady），因为事件可能还没有发生"),
          .advice = tr("this call never waits: first call cudaEventSynchronize on the later event",
                       "这个调用从不等待：请先对后一个事件调用 cudaEventSynchronize")};
}

}  // namespace warplab::check
