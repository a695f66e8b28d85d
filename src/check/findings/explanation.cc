// What all explanations share, and those of bad addresses and unset values.
#include "check/findings/explanation.h"

#include <utility>

#include "check/findings/finding_log.h"
#include "check/findings/names.h"
#include "support/language.h"

namespace warplab::check {

std::string effect_of(Purpose purpose) {
  switch (purpose) {
    case Purpose::Branch:
      return tr("decides a branch", "决定了分支的走向");
    case Purpose::Address:
      return tr("decides an address", "决定了访问的地址");
    case Purpose::Atomic:
      return tr("goes into an atomic operation", "参与了原子操作");
    case Purpose::Argument:
      return tr("is passed to printf or another library call", "被传给 printf 等库函数");
    case Purpose::HostCopy:
      return tr("is copied to the host", "被复制到主机");
    case Purpose::Store:
      break;
  }
  return tr("goes into a result in global memory", "进入了全局内存中的结果");
}

const Site* Explainer::site_of(const Actor& actor) const {
  return actor.operation->is_kernel && sites_[actor.site].in_user_code ? &sites_[actor.site]
                                                                       : nullptr;
}

Finding Explainer::explain(const Suspect& suspect) const {
  Suspect named = suspect;
  if (const Site* site = site_of(suspect.actor))
    named.array = as_reached_at(suspect.array, site->where, site->writes(), host_);
  if (suspect.origin.array && suspect.origin.array->is_shared()) {
    named.origin.array =
        as_reached_at(suspect.origin.array, sites_[suspect.origin.read_at].where, false, host_);
  }
  Finding finding = explain_cause(named);
  std::vector<report::Related> notes;
  const auto add_callers = [&](std::span<const SourceLine> callers) {
    for (const SourceLine& caller : callers)
      notes.push_back({caller, tr("called from here", "从这里调用")});
  };
  add_callers(callers_of(suspect, finding));
  const Site* other = suspect.other ? site_of(*suspect.other) : nullptr;
  if (suspect.cause == Cause::UnsetUse && suspect.origin.read_at != kNoSite)
    other = &sites_[suspect.origin.read_at];
  for (report::Related& note : finding.related) {
    notes.push_back(note);
    if (other != nullptr && other->where == note.where)
      add_callers(std::exchange(other, nullptr)->callers);
  }
  finding.related = std::move(notes);
  return finding;
}

// A line in an accessor or a helper says little without the calls that led to it.
std::span<const SourceLine> Explainer::callers_of(const Suspect& suspect,
                                                  const Finding& finding) const {
  const std::optional<SiteId> computed_at = suspect.origin.computed_at;
  for (const Site* site : {computed_at ? &sites_[*computed_at] : nullptr, site_of(suspect.actor)}) {
    if (site != nullptr && site->where == finding.where) return site->callers;
  }
  return {};
}

Finding Explainer::explain_cause(const Suspect& suspect) const {
  switch (suspect.cause) {
    case Cause::StrayAccess:
      return stray_access(suspect);
    case Cause::Misaligned:
      return misaligned(suspect);
    case Cause::InvalidFree:
      return invalid_free(suspect);
    case Cause::UnsetUse:
      return suspect.origin.array ? unset_use(suspect) : absent_lane(suspect);
    case Cause::BadIndex:
      return bad_index(suspect);
    case Cause::ExitedBlock:
      return exited_block(suspect);
    case Cause::SharedAlias:
      return shared_alias(suspect);
    case Cause::NotANumber:
      return not_a_number(suspect);
    case Cause::ZeroDivisor:
      return zero_divisor(suspect);
    case Cause::EarlySums:
    case Cause::UnfencedProduct:
    case Cause::UnfencedStore:
      return missing_step(suspect);
    case Cause::MasksDiffer:
    case Cause::BadWidth:
    case Cause::NotInMask:
    case Cause::LaneNeverArrives:
      return wrong_mask(suspect);
    case Cause::DifferentBarriers:
      return different_barriers(suspect);
    case Cause::Hang:
      return hang(suspect, {}, suspect.actor.operation->grid.volume());
    case Cause::Race:
      break;
  }
  return race(suspect);
}

std::vector<std::string> Explainer::topics_of(const Suspect& suspect) const {
  const std::string& operation = suspect.actor.operation->name;
  std::vector<std::string> topics;
  if (suspect.cause == Cause::DifferentBarriers) topics.push_back(operation);
  if (const Site* other = suspect.other ? site_of(*suspect.other) : nullptr) {
    topics.push_back(FindingLog::topic_of(other->where, other->callers));
  } else if (suspect.other && line_of(*suspect.other).line != 0) {
    topics.push_back(FindingLog::topic_of(line_of(*suspect.other)));
  }
  if (suspect.array && suspect.array->storage == Storage::Register) {
    if (suspect.origin.read_at != kNoSite) {
      topics.push_back(FindingLog::topic_of(sites_[suspect.origin.read_at].where));
    }
  } else if (const ArrayPtr& array = suspect.array) {
    const bool by_kernel =
        suspect.cause == Cause::Race || array->is_shared() || array->storage == Storage::Local;
    topics.push_back(fmt::format("{} {:x}", by_kernel ? operation : "", array->address));
  }
  return topics;
}

SourceLine Explainer::line_of(const Actor& actor) const {
  const Site* site = site_of(actor);
  return site != nullptr ? site->where : host_.line_of(actor.operation->site);
}

std::string Explainer::name_of(const Actor& actor, bool with_kernel) const {
  const Operation& operation = *actor.operation;
  if (!operation.is_kernel) return operation.name;
  const std::string thread = tr("thread {0} of block {1}", "线程块 {1} 的线程 {0}",
                                report::position_text(operation.block.position(actor.thread)),
                                report::position_text(operation.grid.position(actor.block)));
  return with_kernel ? tr("{0} of kernel {1}", "核函数 {1} 中{0}", thread, operation.name) : thread;
}

std::string Explainer::verb_of(const Actor& actor) const {
  AccessKind kind = actor.writes ? AccessKind::Write : AccessKind::Read;
  if (actor.operation->is_kernel) kind = sites_[actor.site].kind;
  if (kind == AccessKind::Atomic) return tr("atomically updates", "原子更新");
  return kind == AccessKind::Write ? tr("writes", "写入") : tr("reads", "读取");
}

std::string Explainer::access_of(const Actor& actor) const {
  const AccessKind kind = sites_[actor.site].kind;
  if (kind == AccessKind::Atomic) return tr("atomic update of", "原子更新了");
  return kind == AccessKind::Write ? tr("write to", "写入了") : tr("read of", "读取了");
}

u32 Explainer::element_bytes(const Actor& actor) const {
  return actor.operation->is_kernel ? sites_[actor.site].element_bytes : 0;
}

Finding Explainer::start(const Suspect& suspect, FindingKind kind) const {
  const Operation& operation = *suspect.actor.operation;
  Finding finding{.kind = kind, .where = line_of(suspect.actor)};
  if (operation.is_kernel) {
    finding.culprit = {operation.name, operation.grid.position(suspect.actor.block),
                       operation.block.position(suspect.actor.thread), suspect.threads};
  }
  return finding;
}

Finding Explainer::stray_access(const Suspect& suspect) const {
  const ArrayPtr& array = suspect.array;
  const bool in_array_space = array && (array->is_shared() || array->storage == Storage::Local);
  if (!array || (!in_array_space && host_.owns(suspect.address))) return wild_access(suspect);
  const u32 bytes = element_bytes(suspect.actor);
  const u64 offset = suspect.address - array->address;
  Finding finding = start(suspect, FindingKind::OutOfBounds);
  if (array->freed && offset < array->size) {
    finding.kind = FindingKind::UseAfterFree;
    finding.message =
        tr("{} {}, which has been freed", "{} {}，而这块内存已被释放", access_of(suspect.actor),
           element_of(*array, suspect.address, bytes, host_));
    finding.advice =
        tr("free the memory only after the last kernel that uses it, and look for an old copy of "
           "the pointer",
           "请在最后一个用到它的核函数之后再释放，并检查是否还留有这个指针的旧副本");
  } else if (array->storage == Storage::Local && array->size == 0) {
    finding.message = tr("{} local memory that belongs to no running function",
                         "{}不属于任何正在运行的函数的局部内存", access_of(suspect.actor));
    finding.advice =
        tr("a local array ends with its function: let the caller declare it, and pass it in",
           "局部数组随所在函数的返回而消失：请由调用者声明它，再作为参数传入");
  } else {
    // A vector may start inside the array and end outside it.
    const u64 stray =
        offset < array->size ? array->address + array->size / bytes * bytes : suspect.address;
    finding.message = fmt::format("{} {}", access_of(suspect.actor),
                                  element_and_length(*array, stray, bytes, host_));
    finding.advice = overrun_advice(suspect);
  }
  finding = with_allocation(*array, host_, std::move(finding));
  if (array->storage == Storage::DynamicShared) {
    relate(finding, host_.line_of(suspect.actor.operation->site),
           tr("this launch gives it {} bytes", "这次启动为它分配了 {} 字节", array->size));
  }
  return finding;
}

std::string Explainer::overrun_advice(const Suspect& suspect) const {
  const Array& array = *suspect.array;
  const auto offset = static_cast<i64>(suspect.address - array.address);
  const Operation& launch = *suspect.actor.operation;
  const u64 bytes = element_bytes(suspect.actor);
  const u64 threads = launch.grid.volume() * launch.block.volume();
  if (offset < 0) {
    return tr(
        "the index is negative: look for an `i - 1` at the first element, or a product that "
        "overflows int",
        "下标为负：请检查第一个元素处的 `i - 1`，或者超出 int 范围的乘法");
  }
  if (array.storage == Storage::DynamicShared) {
    return tr(
        "the third value in <<<...>>> is the size of `extern __shared__` memory in bytes, so "
        "multiply the count by sizeof",
        "<<<...>>> 的第三个参数是 `extern __shared__` 内存的字节数，元素个数要乘以 sizeof");
  }
  if (array.storage != Storage::Global) {
    return tr(
        "indices run from 0 to the length minus 1: check the bounds of the loop, and that the "
        "array has room for every thread and any halo",
        "下标的范围是 0 到长度减 1：请检查循环边界，以及数组是否容得下所有线程和边缘元素");
  }
  // In two or three dimensions, so many sizes lie within a block of it that nearness says nothing.
  const bool is_flat = threads == u64{launch.grid.x} * launch.block.x;
  const u64 most_spare = is_flat ? launch.block.volume() - 1 : 0;
  if (bytes > 1 && array.size <= threads && threads - array.size <= most_spare) {
    return tr(
        "the allocation has one byte for each thread, not one element: multiply its size by "
        "sizeof",
        "分配的大小只够每个线程一个字节，而不是一个元素：请把大小乘以 sizeof");
  }
  if (static_cast<u64>(offset) / bytes < threads && array.size / bytes < threads) {
    if (!is_flat) {
      return tr(
          "the launch has {} threads for {} elements: guard each dimension, as in `if (x < width "
          "&& y < height)`, and check that the index multiplies y by the width",
          "这次启动有 {} 个线程，而元素只有 {} 个：每个维度都要做边界检查，"
          "如 `if (x < width && y < height)`，并确认下标中的 y 乘的是宽度",
          threads, array.size / bytes);
    }
    // Further off, the index is more likely a multiple of the thread's.
    constexpr u64 kWidestHalo = 16;
    const u64 thread = suspect.actor.block * launch.block.x + suspect.actor.thread;
    if (const u64 element = offset / bytes; element > thread && element - thread < kWidestHalo) {
      return tr(
          "thread {0} of the grid reaches {1} past its own element: guard the index that is used, "
          "as in `if (i + {1} < n)`",
          "网格中的线程 {0} 访问的位置比它自己的元素靠后 {1} 个："
          "请对实际使用的下标做边界检查，如 `if (i + {1} < n)`",
          thread, element - thread);
    }
    return tr(
        "the launch has {0} threads for {1} elements: stop the spare ones with `if (i < n)`, where "
        "n is {1} for this array",
        "这次启动有 {0} 个线程，而元素只有 {1} 个：请用 `if (i < n)` 挡住多余的线程，"
        "对这个数组而言 n 是 {1}",
        threads, array.size / bytes);
  }
  return tr(
      "compare the index with the size that was allocated; sizes and pitches count bytes, and "
      "indices count elements",
      "请对照分配的大小检查下标；大小和 pitch 以字节计，下标以元素计");
}

Finding Explainer::wild_access(const Suspect& suspect) const {
  constexpr u64 kNullPage = u64{1} << 20;
  Finding finding = start(suspect, FindingKind::OutOfBounds);
  const std::string access = access_of(suspect.actor);
  if (host_.owns(suspect.address)) {
    finding.kind = FindingKind::HostPointerOnDevice;
    finding.message = tr("{} ordinary host memory, which a kernel cannot reach",
                         "{}普通的主机内存，而核函数无法访问它", access);
    finding.advice =
        tr("pass memory from cudaMalloc or cudaMallocManaged; copying a struct to the device does "
           "not copy what its pointers point to",
           "请传入 cudaMalloc 或 cudaMallocManaged "
           "得到的内存；把结构体复制到设备并不会复制其中指针所指的数据");
  } else if (suspect.address < kNullPage) {
    finding.message =
        tr("{} byte {} from a null pointer", "{}空指针之后的第 {} 字节", access, suspect.address);
    finding.advice = tr("the pointer was never allocated, or its cudaMalloc failed or got size 0",
                        "这个指针从未分配过，或者它的 cudaMalloc 失败了、大小为 0");
  } else {
    finding.message = tr("{} address {:#x}, which is in no allocation",
                         "{}地址 {:#x}，它不属于任何一块分配", access, suspect.address);
    finding.advice = tr("the pointer was never set, or the index is far too large",
                        "指针从未赋值，或者下标大得离谱");
  }
  const SourceLine launch = host_.line_of(suspect.actor.operation->site);
  if (launch != finding.where)
    relate(finding, launch, tr("the kernel was launched here", "核函数在这里启动"));
  return finding;
}

Finding Explainer::misaligned(const Suspect& suspect) const {
  const u32 size = sites_[suspect.actor.site].size;
  const Array& array = *suspect.array;
  Finding finding = start(suspect, FindingKind::Misaligned);
  finding.message =
      tr("{0}-byte {1} byte {2} of {3}, whose address is not a multiple of {0}",
         "以 {0} 字节为单位{1} {3} 的第 {2} 字节，其地址不是 {0} 的倍数", size,
         access_of(suspect.actor), suspect.address - array.address, check::name_of(array, host_));
  finding.advice =
      tr("a pointer cast to a {0}-byte type must be a multiple of {0}: pad rows and "
         "offsets to that, or use smaller accesses",
         "转换成 {0} 字节类型的指针必须是 {0} 的倍数：请把行长和偏移补齐，或改用更小的访问", size);
  return with_allocation(array, host_, std::move(finding));
}

Finding Explainer::invalid_free(const Suspect& suspect) const {
  Finding finding = start(suspect, FindingKind::InvalidFree);
  finding.message = tr("free of memory that is not a live allocation from a kernel's malloc or new",
                       "释放的不是核函数中 malloc 或 new 得到且尚未释放的内存");
  finding.advice =
      tr("let exactly one thread free each allocation, once", "每块内存只能由一个线程释放一次");
  return finding;
}

Finding Explainer::unset_use(const Suspect& suspect) const {
  const Origin& origin = suspect.origin;
  const Array& array = *origin.array;
  Finding finding = start(suspect, FindingKind::Uninitialized);
  const SourceLine effect = finding.where;
  if (origin.computed_at && sites_[*origin.computed_at].in_user_code) {
    finding.where = sites_[*origin.computed_at].where;
  }
  if (array.storage == Storage::Register) {
    finding.message =
        tr("use of a local variable that was never given a value", "使用了从未赋值的局部变量");
    if (origin.read_at != kNoSite && sites_[origin.read_at].where != finding.where) {
      finding.related.push_back(
          {sites_[origin.read_at].where, tr("it has no value here", "它在这里还没有值")});
    }
  } else {
    finding.message = tr("use of a value from {} that nothing has written",
                         "使用了 {} 中从未写入过的值", check::name_of(array, host_));
    if (const Site& read = sites_[origin.read_at]; read.in_user_code && !array.is_private()) {
      finding.related.push_back(
          {read.where,
           tr("{} is read here while it is unset", "{}在尚未赋值时就在这里被读取",
              element_of(array, array.address + origin.offset, read.element_bytes, host_))});
    }
  }
  if (effect != finding.where) {
    finding.related.push_back(
        {effect, tr("here the value {}", "这个值在这里{}", effect_of(suspect.purpose))});
  }
  finding = with_allocation(array, host_, std::move(finding));
  if (array.is_private()) {
    finding.advice =
        tr("a local variable or array starts as junk: give it a value where it is declared, as in "
           "`float sum = 0;` or `int counts[8] = {{}};`",
           "局部变量和局部数组一开始都是垃圾值：请在声明时赋初值，如 `float sum = 0;` 或 `int "
           "counts[8] = {{}};`");
  } else if (array.unset_source) {
    finding = with_allocation(*array.unset_source, host_, std::move(finding));
    finding.advice = tr("it was copied from {0}, which was unset too: fill {0} before the copy",
                        "它复制自 {0}，而 {0} 也未赋值：请在复制之前先填好 {0}",
                        check::name_of(*array.unset_source, host_));
  } else if (array.host_visible()) {
    finding.advice = tr(
        "new pinned or managed memory may hold old contents: fill all of it first, on the host or "
        "with cudaMemset",
        "新分配的锁页内存或托管内存里可能留有旧内容：请先在主机上或用 cudaMemset 把它全部填好");
  } else if (array.is_shared()) {
    finding.advice =
        tr("shared memory starts out as junk in every block: write each element that is read, "
           "then call __syncthreads()",
           "每个线程块的共享内存一开始都是垃圾值：请先写入所有要读的元素，再调用 "
           "__syncthreads()");
  } else {
    finding.advice =
        tr("new device memory is not zero: fill all of it with cudaMemset or cudaMemcpy, or "
           "write it before reading it",
           "新分配的设备内存并不是 0：请用 cudaMemset 或 cudaMemcpy 填满它，或者先写后读");
  }
  return finding;
}

}  // namespace warplab::check
