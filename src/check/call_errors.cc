#include "check/call_errors.h"

#include "check/findings/explanation.h"
#include "check/findings/names.h"
#include "source/statements.h"
#include "support/language.h"

namespace warplab::check {
namespace {

using Problem = FailedCall::Problem;

// Users know a pointer by its name, and its address differs between runs.
std::string reason_of(const FailedCall& call, const ArrayPtr& array, Host& host) {
  if (!call.about_pointer) return call.reason.empty() ? call.status : call.reason;
  const bool named = array && array->address == call.address;
  return (named ? name_of(*array, host) : tr("the pointer", "这个指针")) + ' ' + call.reason;
}

}  // namespace

bool CallErrors::failed(const FailedCall& call, const Allocations& allocations) {
  const bool copies = call.problem == Problem::BadCopy;
  if (copies || call.problem == Problem::BadFree) {
    if (call.address == 0 && explains_null_pointer()) return true;
    ArrayPtr array = allocations.nearest(call.address);
    if (array && host_.owns(call.address) && !array->host_visible()) array = nullptr;
    Finding finding = copies ? invalid_copy(call, array) : invalid_free(call, array);
    if (array) finding = with_allocation(*array, host_, std::move(finding));
    if (const RegionPtr meant = allocations.find(host_.pointer_at(call.address).value_or(0))) {
      finding.advice = advice_to_drop_ampersand(*meant->array, host_);
    }
    log_.add(std::move(finding));
    return true;
  }

  const SourceLine where = host_.line_of(call.site);
  const std::string reason = call.reason.empty() ? "" : tr(": {}", "：{}", call.reason);
  if (call.problem == Problem::WrongDevice) {
    log_.add(
        {.kind = FindingKind::WrongDevice,
         .where = where,
         .message = tr("this does nothing ({}){}", "这一行没有执行（{}）{}", call.status, reason),
         .advice = tr("streams and events belong to the device that was current when they were "
                      "made: call cudaSetDevice before making each, and again before using it",
                      "流和事件属于创建它们时的当前设备：请在创建之前调用 "
                      "cudaSetDevice，使用之前也要再次调用")});
    return true;
  }
  if (is_chevron_launch(call, where)) {
    await_look({.where = where,
                .message = tr("the kernel was not launched ({}){}", "核函数未能启动（{}）{}",
                              call.status, reason),
                .advice = tr(
                    "the program never looks at this error: a launch returns nothing, so "
                    "check cudaGetLastError() right after it",
                    "程序从未检查这个错误：启动语句没有返回值，请紧接着检查 cudaGetLastError()")});
    return true;
  }
  if (!drops_status(call.name, false, call.site)) return false;
  if (call.problem == Problem::InLibrary) {
    // cudaGetLastError will never tell of it.
    log_.add({.kind = FindingKind::UncheckedError,
              .where = where,
              .message = tr("{} failed ({}){}", "{} 失败（{}）{}", call.name, call.status, reason),
              .advice = tr(
                  "the call did nothing, and only its status says so: test what each "
                  "library call returns",
                  "这次调用什么也没做，而只有它的返回值能说明这一点：请检查每个库调用的返回值")});
    return true;
  }
  allocation_failed_ |= call.problem == Problem::NoMemory;
  await_look({.where = where,
              .message = tr("{} failed ({}){}", "{} 失败（{}）{}", call.name, call.status, reason),
              .advice = tr("the program never looks at this error: compare what each CUDA call "
                           "returns with cudaSuccess, as a CHECK macro does",
                           "程序从未检查这个错误：请把每个 CUDA 调用的返回值与 cudaSuccess "
                           "比较，例如使用 CHECK 宏")});
  return true;
}

bool CallErrors::drops_status(std::string_view call, bool launches, HostSite site) const {
  const SourceLine where = host_.line_of(site);
  const std::string line = host_.code_of(where);
  if (launches && line.contains("<<<")) return true;
  return source::drops_result(line, host_.code_of({where.file, where.line - 1}), call);
}

bool CallErrors::is_chevron_launch(const FailedCall& call, const SourceLine& where) const {
  return call.problem == Problem::NotLaunched && !call.name.starts_with("cuLaunch") &&
         (host_.code_of(where).contains("<<<") ||
          (!host_.code_of(where).contains("cudaLaunch") &&
           !host_.code_of({where.file, where.line - 1}).contains("cudaLaunch")));
}

void CallErrors::await_look(Finding finding) {
  finding.kind = FindingKind::UncheckedError;
  if (std::ranges::find(unchecked_, finding.where, &Finding::where) != unchecked_.end()) return;
  unchecked_.push_back(std::move(finding));
}

bool CallErrors::explains_null_pointer() {
  if (!allocation_failed_) return false;
  report_unchecked();
  return log_.has_errors();
}

void CallErrors::report_unchecked() {
  for (Finding& finding : looked()) log_.add(std::move(finding));
}

Finding CallErrors::invalid_copy(const FailedCall& call, const ArrayPtr& array) const {
  Finding finding{.kind = FindingKind::InvalidCopy, .where = host_.line_of(call.site)};
  if (array && array->freed && call.address - array->address < array->size) {
    finding.kind = FindingKind::UseAfterFree;
    finding.message = tr("{} is given {}, which has been freed", "传给 {} 的 {} 已被释放",
                         call.name, name_of(*array, host_));
    finding.advice = tr("free the memory only after the last copy that uses it",
                        "请在最后一次用到它的复制之后再释放");
  } else {
    finding.message =
        tr("{} does nothing: {}", "{} 没有执行：{}", call.name, reason_of(call, array, host_));
    finding.advice =
        tr("the destination comes first and the source second; the direction must "
           "match them, and the size, in bytes, must fit in both",
           "第一个参数是目标，第二个是来源；方向必须与它们相符，字节数不能超过其中任何一方");
  }
  return finding;
}

Finding CallErrors::invalid_free(const FailedCall& call, const ArrayPtr& array) const {
  Finding finding{.kind = FindingKind::InvalidFree, .where = host_.line_of(call.site)};
  if (array && array->freed && array->address == call.address) {
    finding.message = tr("{} is freed a second time", "{} 被释放了两次", name_of(*array, host_));
    finding.advice =
        tr("give each allocation one owner, and set a pointer to nullptr once it is freed",
           "每块内存只应有一个所有者；释放后请把指针置为 nullptr");
  } else {
    finding.message = tr("{} frees nothing: {}", "{} 没有释放任何内存：{}", call.name,
                         reason_of(call, array, host_));
    finding.advice =
        tr("pass the very pointer that was allocated: cudaFree goes with cudaMalloc, "
           "cudaFreeHost with cudaMallocHost, and free with malloc",
           "请传入分配时得到的那个指针：cudaFree 对应 cudaMalloc，cudaFreeHost 对应 "
           "cudaMallocHost，free 对应 malloc");
  }
  return finding;
}

}  // namespace warplab::check
