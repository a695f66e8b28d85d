// Calls and returns, the local stack, and functions that are not in the PTX.
#include <algorithm>

#include "exec/context.h"
#include "exec/device_library.h"
#include "exec/instructions/table.h"
#include "support/language.h"

namespace warplab::exec {
namespace {

// A GPU gives a thread at most 512 KB of stack. The other two bound the host memory that endless
// recursion can take.
constexpr u64 kMaxStackBytes = u64{512} << 10;
constexpr std::size_t kMaxCallDepth = 8192;
constexpr std::size_t kMaxRegisterLanes = std::size_t{1} << 25;

const Op* overflow(const Op* op, Context& context, const Group& group) {
  return context.fail(
      op, FaultKind::StackOverflow,
      tr("its stack overflowed, {} calls deep", "栈溢出，调用深度为 {}", group.calls.size()),
      group.threads.first());
}

const Op* bad_callee(const Op* op, Context& context, const Group& group, u64 address) {
  return context.fail(op, FaultKind::InvalidFunction,
                      tr("a call through {:#x}, which is not a device function of that type",
                         "通过 {:#x} 调用，但它不是该类型的设备函数", address),
                      group.threads.first(), address);
}

void pass(const Block& block, Group& group, const Operand& source, u32 source_frame, u32 to) {
  const u32 from = source_frame + source.slot;
  group.values[to] = source.is_constant ? source.constant : group.values[from];
  if (group.values[to].is_varying()) block.registers.copy(to, from, source.width, group.threads);
}

// The driver sizes a stack for calls that it can count, so only recursion meets the program's
// limit. Each call saves a return address at least; ptxas may add registers that are not counted
// here.
bool exceeds_stack_limit(const Op* op, const Group& group, const Frame& frame, u32 limit) {
  if (limit == 0 || group.calls.empty()) return false;
  const u64 bytes =
      frame.local_top - group.calls.front().caller.local_top + group.calls.size() * sizeof(u64);
  return bytes > limit && std::ranges::count(group.calls, op, &Call::op) != 0;
}

// Leaves `group` at the callee's first op, and returns that, or null after a fault.
const Op* push_frame(const Op* op, Context& context, Group& group, const lower::Function& callee,
                     std::span<const Operand> arguments) {
  if (arguments.size() < callee.parameters.size()) {
    return bad_callee(op, context, group, callee.address);
  }
  const Frame caller = group.frame;
  const Frame frame{static_cast<u32>(group.values.size()), caller.local_top,
                    caller.local_top + callee.frame_bytes};
  const std::size_t slots = frame.first_slot + callee.slot_count;
  if (frame.local_top > kMaxStackBytes || group.calls.size() == kMaxCallDepth ||
      exceeds_stack_limit(op, group, frame, context.config.stack_bytes) ||
      slots * round_up(context.workspace.threads(), kWarpSize) > kMaxRegisterLanes) {
    return overflow(op, context, group);
  }
  Block& block = *context.block;
  group.values.resize(slots);
  block.registers.reserve(slots);
  block.local.reserve(frame.local_top);
  for (std::size_t index = 0; index < callee.parameters.size(); ++index) {
    pass(block, group, arguments[index], caller.first_slot,
         frame.first_slot + callee.parameters[index].slot);
  }
  group.calls.push_back({op, caller});
  group.frame = frame;
  return group.pc = context.kernel.entry_of(callee);
}

const Op* run_call(const Op* op, Context& context) {
  Group& group = *context.group;
  const lower::Function& callee = context.kernel.program().functions[*op->instruction->callee];
  if (!push_frame(op, context, group, callee, op->sources)) return nullptr;
  context.enter(group);
  return group.pc;
}

const Op* run_indirect_call(const Op* op, Context& context) {
  Group& group = *context.group;
  const auto callable = std::span(context.kernel.program().functions).subspan(1);
  while (true) {
    const u64 address = context.read(op->sources.back(), group.threads.first());
    const auto callee = std::ranges::find(callable, address, &lower::Function::address);
    if (callee == callable.end()) return bad_callee(op, context, group, address);
    const ThreadSet alike = group.threads.where(
        [&](unsigned thread) { return context.read(op->sources.back(), thread) == address; });
    const bool is_last = alike == group.threads;
    Group& callers = is_last ? group : context.block->groups.split(group, alike);
    if (!push_frame(op, context, callers, *callee, op->sources.first(op->sources.size() - 1))) {
      return nullptr;
    }
    context.block->groups.make_runnable(callers);
    if (is_last) return nullptr;
  }
}

const Op* run_return(const Op* op, Context& context) {
  Group& group = *context.group;
  const Call call = group.calls.back();
  for (std::size_t index = 0; index < std::min(op->sources.size(), call.op->results.size());
       ++index) {
    pass(*context.block, group, op->sources[index], group.frame.first_slot,
         call.caller.first_slot + call.op->results[index].slot);
  }
  group.values.resize(group.frame.first_slot);
  group.frame = call.caller;
  group.calls.pop_back();
  context.enter(group);
  return context.go_to(call.op, call.op->targets[0]);
}

const Op* run_frame_address(const Op* op, Context& context) {
  context.set(op->results[0], {context.group->frame.local_base + op->sources[0].constant.base});
  return op + 1;
}

// Every thread gets as much as the one that asks for most, so the stack pointer stays uniform.
const Op* run_alloca(const Op* op, Context& context) {
  u64 size = 0;
  context.threads().for_each(
      [&](unsigned thread) { size = std::max(size, context.read(op->sources[0], thread)); });
  const u64 alignment = op->sources.size() > 1 ? op->sources[1].constant.base : 0;
  Frame& frame = context.group->frame;
  const u64 address = round_up(u64{frame.local_top}, std::clamp<u64>(alignment, 16, 1024));
  if (size > kMaxStackBytes || address + size > kMaxStackBytes) {
    return overflow(op, context, *context.group);
  }
  frame.local_top = static_cast<u32>(round_up(address + size, 16));
  context.block->local.reserve(frame.local_top);
  context.set(op->results[0], {address});
  return op + 1;
}

const Op* run_stack_save(const Op* op, Context& context) {
  context.set(op->results[0], {context.group->frame.local_top});
  return op + 1;
}

const Op* run_stack_restore(const Op* op, Context& context) {
  Frame& frame = context.group->frame;
  const u64 saved = context.read(op->sources[0], context.threads().first());
  frame.local_top = static_cast<u32>(std::clamp<u64>(saved, frame.local_base, frame.local_top));
  return op + 1;
}

class ThreadCaller final : public Caller {
 public:
  ThreadCaller(const Op* op, Context& context, unsigned thread)
      : op_(op), context_(context), thread_(thread) {}

  Dim3 block() const override { return context_.block->index; }
  Dim3 thread() const override { return context_.config.block.position(thread_); }
  bool can_read(u64 address, u64 size) override {
    const Place place = locate(Space::Generic, address);
    if (place.space == Space::Local) return place.address + size <= context_.group->frame.local_top;
    return context_.window(op_, Space::Generic, address).holds(address, size);
  }
  bool read(u64 address, std::span<std::byte> into) override {
    return context_.load(op_, Space::Generic, address, thread_, into, 1);
  }
  bool write(u64 address, std::span<const std::byte> from) override {
    return context_.store(op_, Space::Generic, address, thread_, from, 1);
  }
  void fail(FaultKind kind, std::string what) override {
    context_.fail(op_, kind, std::move(what), thread_);
  }

 private:
  const Op* op_;
  Context& context_;
  unsigned thread_;
};

template <class Function>
const Op* call_in_each_thread(const Op* op, Context& context, const Function& function) {
  std::vector<u64> arguments(op->sources.size());
  const bool returned = context.threads().all_of([&](unsigned thread) {
    std::ranges::transform(op->sources, arguments.begin(),
                           [&](const Operand& source) { return context.read(source, thread); });
    ThreadCaller caller(op, context, thread);
    u64 result = function(caller, arguments);
    for (const Operand& word : op->results) context.write(word, thread, std::exchange(result, 0));
    return !context.fault;
  });
  context.note_progress();
  return returned ? context.finish(op) : nullptr;
}

const Op* run_printf(const Op* op, Context& context) {
  return call_in_each_thread(op, context, [&](Caller& caller, std::span<const u64> arguments) {
    std::string text;
    const i32 returned = format_printf(caller, arguments[0], arguments[1], text);
    const auto thread = static_cast<unsigned>(context.config.block.index_of(caller.thread()));
    const bool kept =
        context.observer == nullptr || context.observer->keeps_output_of(context, thread);
    if (kept && !context.fault) context.environment.print(context.block->linear_index, text);
    return static_cast<u32>(returned);
  });
}

const Op* run_failed_assertion(const Op* op, Context& context) {
  std::string condition;
  call_in_each_thread(op, context, [&](Caller& caller, std::span<const u64> arguments) {
    if (condition.empty()) condition = read_string(caller, arguments[0]);
    context.environment.print_assertion(format_assertion(caller, arguments));
    return 0U;
  });
  return context.fail(op, FaultKind::Assert,
                      tr("the assertion `{}` failed", "断言 `{}` 失败", condition),
                      context.threads().first());
}

const Op* run_external(const Op* op, Context& context) {
  const std::string& name = op->instruction->detail;
  if (const ExternalFunction* function = context.environment.external(name)) {
    return call_in_each_thread(op, context, *function);
  }
  return context.fail(op, FaultKind::Unsupported, tr("the device function {}", "设备函数 {}", name),
                      context.threads().first());
}

bool bind_external(Binder& binder) {
  const lower::Builtin builtin = binder.instruction.builtin;
  const std::size_t arguments = binder.sources().size();
  if (builtin == lower::Builtin::Printf && arguments == 2) return binder.use(run_printf);
  if (builtin == lower::Builtin::AssertFail && arguments >= 4)
    return binder.use(run_failed_assertion);
  return binder.use(run_external);
}

template <Handler kHandler, std::size_t kResults, std::size_t kSources>
bool bind_stack_operation(Binder& binder) {
  return binder.take_one_of({Mod::U32, Mod::U64}) && binder.results().size() == kResults &&
         binder.sources().size() >= kSources && binder.use(kHandler);
}

}  // namespace

constinit const InstructionRows kCallInstructions{
    {Opcode::External, bind_external},
    {Opcode::Frame, bind_handler<run_frame_address>},
    {Opcode::Alloca, bind_stack_operation<run_alloca, 1, 1>},
    {Opcode::Call,
     [](Binder& binder) {
       return binder.use(binder.instruction.callee ? run_call : run_indirect_call);
     }},
    {Opcode::Ret, bind_handler<run_return>},
    {Opcode::Stackrestore, bind_stack_operation<run_stack_restore, 0, 1>},
    {Opcode::Stacksave, bind_stack_operation<run_stack_save, 1, 0>},
};

}  // namespace warplab::exec
