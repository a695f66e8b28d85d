#include "check/findings/finding_log.h"

#include "source/python.h"
#include "support/language.h"

namespace warplab::check {
namespace {

enum class Dialect : u8 { Other, Triton, Numba };

// A Python file may hold CUDA C++ in a string, so the kernel's own heading decides.
Dialect dialect_at(SourceLine at, Host& host) {
  for (; source::is_python_file(at.file) && at.line > 0; --at.line) {
    const std::string line = host.text_of(at);
    if (line.contains("__global__") || line.contains("__device__")) break;
    if (line.contains('@') && line.contains("triton")) return Dialect::Triton;
    if (line.contains('@') && line.contains("cuda.jit")) return Dialect::Numba;
  }
  return Dialect::Other;
}

void replace_words(std::string& text, std::string_view from, std::string_view to) {
  if (const std::size_t at = text.find(from); at != std::string::npos)
    text.replace(at, from.size(), to);
}

// Whether the line is PyTorch's host code or a Triton kernel, and not CUDA C++ in a string.
bool follows_pytorch(SourceLine at, Host& host) {
  if (!source::is_python_file(at.file) || host.text_of(at).ends_with(';')) return false;
  for (; at.line > 0; --at.line) {
    const std::string line = host.text_of(at);
    if (line.contains("import") && line.contains("torch")) return true;
  }
  return false;
}

void advise_for_triton(Finding& finding) {
  const bool is_between_streams = finding.advice.contains("cudaStreamWaitEvent");
  if (finding.kind == FindingKind::OutOfBounds) {
    finding.advice =
        tr("a block is often longer than what is left of the tensor: give tl.load and tl.store a "
           "mask, as in `mask=offsets < n`, and check the strides",
           "一个块常常比张量剩下的部分更长：请给 tl.load 和 tl.store 加上掩码，如 `mask=offsets < "
           "n`，并检查步长");
  } else if (finding.kind == FindingKind::Race && !is_between_streams) {
    finding.advice = tr(
        "programs run in any order: give each its own elements through tl.program_id, or combine "
        "their results with tl.atomic_add. Within one program, put tl.debug_barrier() between the "
        "two accesses",
        "各个 program 的执行顺序不确定：请用 tl.program_id 给它们分配各自的元素，或者用 "
        "tl.atomic_add 合并结果。若两次访问在同一个 program 内，请在它们之间加上 "
        "tl.debug_barrier()");
  }
}

}  // namespace

void advise_for_python(Finding& finding, Host& host) {
  const Dialect dialect = finding.culprit ? dialect_at(finding.where, host) : Dialect::Other;
  if (dialect == Dialect::Triton) advise_for_triton(finding);
  if (dialect == Dialect::Numba) {
    replace_words(finding.advice, "`if (i < n)`", "`if i < n:`");
    replace_words(finding.advice, "`if (x < width && y < height)`",
                  "`if x < width and y < height:`");
    replace_words(finding.advice, "__syncthreads()", "cuda.syncthreads()");
    replace_words(finding.message, "__syncthreads()", "cuda.syncthreads()");
    replace_words(finding.advice, "atomicAdd", "cuda.atomic.add");
  } else if (follows_pytorch(finding.where, host)) {
    replace_words(finding.advice, "cudaDeviceSynchronize()", "torch.cuda.synchronize()");
    replace_words(finding.advice, "cudaStreamWaitEvent", "Stream.wait_event");
  }
}

}  // namespace warplab::check
