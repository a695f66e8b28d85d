#include "jit/jit.h"

#include "jit/runner.h"
#include "jit/versions.h"

namespace warplab::jit {
namespace {

using exec::Context;
using exec::Op;
using Clock = std::chrono::steady_clock;

// Times the interpreter until there is code, and then runs that for as long as it pays.
class CompilingWorker final : public exec::BackendWorker {
 public:
  CompilingWorker(Versions& versions, Context& context)
      : versions_(versions), context_(context), version_(versions.choose(context.config)) {
    look_for_code();
  }
  ~CompilingWorker() override {
    if (!runner_) add_heat();
  }

  bool takes_block() override { return has_code(); }
  const Op* run_block(bool follows_one) override { return runner_->start(follows_one); }

  const Op* run_at(const Op* op) {
    // The interpreter must do something between two tries.
    if (has_code() && std::exchange(left_at_, nullptr) != op) {
      if (const std::optional<const Op*> next = runner_->take_over(op)) return left_at_ = *next;
    }
    return op->run(op, context_);
  }

 private:
  static constexpr unsigned kVisitsBetweenLooks = 128;

  bool has_code() {
    if (++visits_ % kVisitsBetweenLooks == 0) [[unlikely]]
      look_for_code();
    return runner_.has_value();
  }

  void add_heat() {
    if (version_->stage >= Version::Stage::Compiling) return;
    const Clock::time_point now = Clock::now();
    versions_.add_heat(version_, now - std::exchange(heated_until_, now));
  }

  void look_for_code() {
    if (runner_) {
      if (versions_.waits() || !runner_->keeps_missing()) return;
      versions_.give_up(*version_);
      runner_.reset();
      version_ = versions_.choose(context_.config);
      heated_until_ = Clock::now();
    }
    add_heat();
    if (version_->stage == Version::Stage::Ready)
      runner_.emplace(context_, versions_.outline(), version_->code);
  }

  Versions& versions_;
  Context& context_;
  std::shared_ptr<Version> version_;
  std::optional<Runner> runner_;
  Clock::time_point heated_until_ = Clock::now();
  unsigned visits_ = 0;
  const Op* left_at_ = nullptr;
};

const Op* run_at_entry(const Op* op, Context& context) {
  if (!context.backend) return op->run(op, context);
  return static_cast<CompilingWorker&>(*context.backend).run_at(op);
}

class CompilingBackend final : public exec::Backend {
 public:
  CompilingBackend(const exec::Kernel& kernel, Options options)
      : kernel_(kernel), versions_(kernel, options) {}

  void intercept(std::span<exec::Handler> handlers) const override {
    const lower::Function& function = kernel_.program().functions[0];
    for (const u32 block : entry_blocks(function))
      handlers[kernel_.start_of(function.blocks[block].id)->id] = run_at_entry;
  }
  std::unique_ptr<exec::BackendWorker> join(Context& context) override {
    if (context.config.parameters.size() < kernel_.info().parameter_bytes) return nullptr;
    return std::make_unique<CompilingWorker>(versions_, context);
  }

 private:
  const exec::Kernel& kernel_;
  Versions versions_;
};

}  // namespace

void enable(exec::Kernel& kernel, Options options) {
#ifdef __x86_64__
  // Without a fused multiply-add, the code would need the C library.
  if (exec::simd_level() < exec::SimdLevel::Avx2) return;
#endif
  if (kernel.instrumentation().may_be_compiled())
    kernel.use(std::make_unique<CompilingBackend>(kernel, options));
}

}  // namespace warplab::jit
