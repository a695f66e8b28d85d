#pragma once

#include <memory>
#include <vector>

#include "exec/backend.h"
#include "lower/image.h"
#include "lower/instrumentation.h"
#include "support/spin_lock.h"

namespace warplab::exec {

class Workspace;

// A lowered kernel whose instructions are bound to handlers.
class Kernel {
 public:
  Kernel(std::shared_ptr<const lower::Image> image, lower::KernelInfo info, lower::Program program,
         const lower::Instrumentation& instrumentation);
  ~Kernel();

  const lower::Image& image() const { return *image_; }
  const lower::KernelInfo& info() const { return info_; }
  const lower::Program& program() const { return program_; }
  const lower::Instrumentation& instrumentation() const { return instrumentation_; }

  // In layout order.
  std::span<const Op> ops() const { return ops_; }
  // By Op::id: what to call on reaching the op.
  const Handler* handlers() const { return handlers_.data(); }
  // Null for the interpreter alone. Choose another before the first launch.
  Backend* backend() const { return backend_.get(); }
  void use(std::unique_ptr<Backend> backend) {
    backend_ = std::move(backend);
    backend_->intercept(handlers_);
  }

  bool uses_reserved_shared() const { return uses_reserved_shared_; }
  bool may_defer_adds() const { return may_defer_adds_; }

  const Op* start_of(u32 basic_block_id) const { return &ops_[block_starts_[basic_block_id]]; }
  const Op* entry_of(const lower::Function& function) const {
    return start_of(function.blocks[0].id);
  }

  // Workers keep what they learn about a kernel from one launch to the next.
  std::unique_ptr<Workspace> take_workspace(Dim3 block);
  void keep_workspace(std::unique_ptr<Workspace> workspace);

 private:
  void bind_function(const lower::Function& function);
  Op bind(const lower::Instruction& instruction);
  void append(Op op);
  void link_function(const lower::Function& function, std::span<Op> ops);

  std::shared_ptr<const lower::Image> image_;
  lower::KernelInfo info_;
  lower::Program program_;
  lower::Instrumentation instrumentation_;
  std::vector<Op> ops_;
  std::vector<Handler> handlers_;
  std::unique_ptr<Backend> backend_;
  std::vector<Operand> operands_;
  std::vector<std::size_t> block_starts_;
  bool uses_reserved_shared_ = false;
  bool may_defer_adds_ = false;

  SpinLock workspaces_lock_;
  std::vector<std::unique_ptr<Workspace>> workspaces_;
};

}  // namespace warplab::exec
