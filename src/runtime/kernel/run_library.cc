#include <mutex>

#include "runtime/kernel/run.h"
#include "runtime/process.h"
#include "support/language.h"

namespace warplab::runtime {
namespace {

class RunningLibrary final : public LibraryRun {
 public:
  explicit RunningLibrary(Task& task)
      : task_(task), device_(*task.device), process_(device_.process) {}

  std::byte* use(const memory::Operand& operand) override {
    if (failed_ || operand.empty()) return nullptr;
    const std::lock_guard lock(process_.threads);
    process_.tools.tell(&Tool::library_uses, task_, operand);
    const auto mapping = process_.memory.page_table(device_.number).find(operand.address);
    const auto hull = operand.hull();
    if (const auto foreign = mapping ? nullptr : process_.memory.find(operand.address)) {
      refuse(operand, tr("{} is on device {}, and the call on device {}",
                         "{} 位于设备 {}，而调用在设备 {} 上", operand.name, foreign->device,
                         device_.number));
    } else if (!mapping) {
      fail(cudaErrorIllegalAddress,
           tr("{} is {:#x}, which is not device memory", "{} 为 {:#x}，它不是设备内存",
              operand.name, operand.address));
    } else if (operand.address % operand.element_bytes != 0) {
      fail(cudaErrorMisalignedAddress,
           tr("{} is not aligned to its elements of {} bytes", "{} 没有按 {} 字节的元素对齐",
              operand.name, operand.element_bytes));
    } else if (!hull || !mapping->contains(hull->first, hull->size)) {
      // With allocations apart, this may be an overrun that a GPU would not notice.
      failed_ = process_.tools.needs.allocations_apart;
      fail(cudaErrorIllegalAddress,
           tr("{} does not fit in its allocation", "{} 超出了它所在的分配", operand.name));
    }
    if (failed_) return nullptr;
    if (kept_.empty() || kept_.back() != mapping) kept_.push_back(mapping);
    const bool both_ways = operand.writes() && operand.access != memory::Operand::Access::Write;
    bytes += operand.bytes() * (both_ways ? 2 : 1);
    return mapping->at(operand.address);
  }

  void reject(const memory::Operand& operand, std::string reason) override {
    const std::lock_guard lock(process_.threads);
    refuse(operand, reason);
  }

  bool failed() const override { return failed_; }

  void share(u64 count, const std::function<void(u64)>& part) override {
    process_.threads.share_each(count, count, part);
  }

  void multiply_on_tensor_cores(const TensorCoreProduct& product) override {
    multiply_in_tiles(*this, product);
  }

  // Of all its operands, both ways.
  double bytes = 0;

 private:
  void refuse(const memory::Operand& operand, const std::string& reason) {
    if (!failed_) process_.tools.tell(&Tool::library_rejects, task_, operand, reason);
    fail(cudaErrorIllegalAddress, reason);
  }

  void fail(cudaError_t fault, const std::string& reason) {
    if (std::exchange(failed_, true) || device_.fault != cudaSuccess) return;
    device_.fault = fault;
    if (process_.tools.needs.own_errors) return;
    process_.say(report::Severity::Error,
                 tr("{}: {} ({}); `warplab check` shows the line",
                    "{}：{}（{}）；`warplab check` 可以指出所在的行",
                    std::get<LibraryWork>(task_.work).name, reason, error_name(fault)));
  }

  Task& task_;
  Device& device_;
  Process& process_;
  std::vector<std::shared_ptr<const memory::Mapping>> kept_;
  bool failed_ = false;
};

}  // namespace

void run_library(Task& task) {
  Process& process = task.device->process;
  RunningLibrary run(task);
  {
    const Unlocked unlocked(process);
    std::get<LibraryWork>(task.work).body(run);
  }
  if (!run.failed()) process.tools.tell(&Tool::library_ran, task, run, run.bytes);
}

}  // namespace warplab::runtime
