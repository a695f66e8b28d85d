#include "jit/scalar_code.h"

#include <cstddef>
#include <limits>
#include <utility>

namespace warplab::jit {
namespace {

x86::Mem word_at(const x86::Gp& base, std::size_t offset) {
  return x86::qword_ptr(base, static_cast<i32>(offset));
}

u64 bits_of(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

}  // namespace

ScalarCode::ScalarCode(VectorCode& code, Piece& piece, u32 sink_slot)
    : arguments(code.as.newGpq()),
      give_up(code.as.newLabel()),
      code_(code),
      as_(code.as),
      piece_(piece),
      plan_(piece.plan),
      sink_slot_(sink_slot),
      nodes_(plan_.nodes),
      located_(plan_.groups.size()),
      origins_(plan_.groups.size()),
      movements_(plan_.groups.size()) {}

x86::Gp ScalarCode::immediate(u64 bits) {
  const x86::Gp value = as_.newGpq();
  as_.mov(value, bits);
  return value;
}

x86::Gp ScalarCode::address_of(const void* pointer) { return immediate(bits_of(pointer)); }

x86::Gp ScalarCode::argument(std::size_t offset) {
  const x86::Gp value = as_.newGpq();
  as_.mov(value, word_at(arguments, offset));
  return value;
}

// Always a new register, which the caller may change.
x86::Gp ScalarCode::base_of(const Symbol& symbol) {
  if (symbol.is_constant()) return immediate(symbol.addend);
  const auto addend = static_cast<i64>(symbol.addend);
  const x86::Gp base = as_.newGpq();
  as_.lea(base, std::in_range<i32>(addend)
                    ? x86::ptr(nodes_[symbol.node], static_cast<i32>(addend))
                    : x86::ptr(nodes_[symbol.node], immediate(symbol.addend)));
  return base;
}

x86::Mem ScalarCode::base_in_frame(const Symbol& symbol) {
  const auto [known, is_new] = in_frame_.try_emplace({symbol.node, symbol.addend});
  if (is_new) {
    known->second = code_.new_word(symbol.addend);
    if (!symbol.is_constant()) as_.mov(known->second, base_of(symbol));
  }
  return known->second;
}

void ScalarCode::require_equal(const x86::Gp& value, u64 expected, Width width) {
  if (width == Width::Narrow) {
    as_.cmp(value.r32(), static_cast<i32>(expected));
  } else if (expected == 0) {
    as_.test(value, value);
  } else {
    as_.cmp(value, immediate(expected));
  }
  as_.jne(give_up);
}

// Gives up if the function returns false.
void ScalarCode::call(const void* function, std::initializer_list<x86::Gp> parameters) {
  asmjit::FuncSignatureBuilder signature;
  signature.setRetT<u8>();
  for (std::size_t index = 0; index < parameters.size(); ++index) signature.addArgT<u64>();
  asmjit::InvokeNode* invocation = nullptr;
  as_.invoke(&invocation, asmjit::imm(function), signature);
  for (std::size_t index = 0; const x86::Gp& parameter : parameters)
    invocation->setArg(index++, parameter);
  const x86::Gp succeeded = as_.newGpb();
  invocation->setRet(0, succeeded);
  as_.test(succeeded, succeeded);
  as_.jz(give_up);
}

void ScalarCode::read_inputs() {
  const x86::Gp values = argument(offsetof(Arguments, values));
  for (const auto& [operand, symbol] : plan_.inputs) {
    const std::size_t at = operand.slot * sizeof(Value);
    const x86::Gp pattern = as_.newGpq();
    as_.mov(pattern, word_at(values, at + offsetof(Value, pattern)));
    require_equal(pattern, bits_of(symbol.pattern), Width::Wide);
  }
  for (const auto& [operand, symbol] : plan_.inputs) {
    if (symbol.is_varying()) continue;
    nodes_[symbol.node] = as_.newGpq();
    as_.mov(nodes_[symbol.node],
            word_at(values, operand.slot * sizeof(Value) + offsetof(Value, base)));
  }
}

// A source at the result's width. An affine one keeps its pattern only if no thread's value wraps.
x86::Gp ScalarCode::widened(const Step& step, std::size_t source) {
  const Symbol& symbol = step.sources[source];
  const x86::Gp base = base_of(symbol);
  if (symbol.width == step.results[0].width) return base;
  const bool has_sign = step.is_signed();
  const exec::Range range = symbol.is_uniform() ? exec::Range{} : symbol.pattern->range;
  if (range.lowest != 0) as_.add(base, immediate(range.lowest));
  has_sign ? as_.movsxd(base, base.r32()) : as_.mov(base.r32(), base.r32());
  if (symbol.is_uniform()) return base;
  const i64 largest =
      has_sign ? std::numeric_limits<i32>::max() : i64{std::numeric_limits<u32>::max()};
  as_.cmp(base, immediate(largest - (range.highest - range.lowest)));
  as_.jg(give_up);
  if (range.lowest != 0) as_.sub(base, immediate(range.lowest));
  return base;
}

void ScalarCode::arithmetic(const Step& step) {
  if (step.factor) {
    const Symbol& factor = step.sources[step.factor->first];
    require_equal(base_of(factor), step.factor->second, factor.width);
  }
  const x86::Gp result = nodes_[step.results[0].node] = widened(step, 0);
  const ScalarForm form = step.operation->scalar;
  if (form == ScalarForm::Add) as_.add(result, widened(step, 1));
  if (form == ScalarForm::Subtract) as_.sub(result, widened(step, 1));
  if (form == ScalarForm::ShiftLeft) as_.shl(result, step.sources[1].addend);
  if (form == ScalarForm::MultiplyAdd) as_.imul(result, widened(step, 1));
  if (step.sources.size() == 3) as_.add(result, widened(step, 2));
}

void ScalarCode::call_out(const Step& step) {
  CallOut& called = piece_.call_outs.emplace_back(step, sink_slot_);
  for (std::size_t index = 0; index < step.sources.size(); ++index) {
    if (step.sources[index].is_constant()) continue;
    as_.mov(word_at(address_of(&called.op.sources[index].constant.base), 0),
            base_of(step.sources[index]));
  }
  call(reinterpret_cast<const void*>(&CallOut::run),
       {address_of(&called), argument(offsetof(Arguments, context))});
  const x86::Gp result = nodes_[step.results[0].node] = address_of(&called.base);
  as_.mov(result, word_at(result, 0));
}

x86::Gp ScalarCode::group_base(const AccessGroup& group) {
  const x86::Gp base = base_of(group.address);
  if (group.address.width == Width::Narrow) as_.movsxd(base, base.r32());
  return base;
}

x86::Gp ScalarCode::locate(std::size_t group) {
  if (located_[group].isValid()) return located_[group];
  const x86::Gp base = group_base(plan_.groups[group]);
  as_.test(base.r32(), plan_.groups[group].bytes - 1);
  as_.jnz(give_up);
  const x86::Gp reach = address_of(&piece_.reaches[group]);
  const x86::Gp distance = as_.newGpq();
  as_.mov(distance, base);
  as_.sub(distance, word_at(reach, offsetof(Reach, first_base)));
  as_.cmp(distance, word_at(reach, offsetof(Reach, bases)));
  const asmjit::Label within = as_.newLabel();
  as_.jb(within);
  call(reinterpret_cast<const void*>(&Reach::extend),
       {reach, argument(offsetof(Arguments, context)), base});
  as_.bind(within);
  as_.add(base, word_at(reach, offsetof(Reach, to_host)));
  return located_[group] = base;
}

void ScalarCode::locate_indices(std::size_t group) {
  const x86::Gp base = base_of(plan_.groups[group].address);
  const x86::Gp reach = address_of(&piece_.reaches[group]);
  const asmjit::Label unknown = as_.newLabel();
  const asmjit::Label known = as_.newLabel();
  as_.cmp(base, word_at(reach, offsetof(Reach, first_base)));
  as_.jne(unknown);
  as_.cmp(word_at(reach, offsetof(Reach, lowest_element)), 0);
  as_.jne(known);
  as_.bind(unknown);
  call(reinterpret_cast<const void*>(&Reach::find_indices),
       {reach, argument(offsetof(Arguments, context)), base});
  as_.bind(known);
}

void ScalarCode::uniform_load(const Step& step) {
  const x86::Gp origin = locate(step.group);
  const u32 bytes = step.type_bytes();
  x86::Mem element = x86::ptr(origin, static_cast<i32>(step.displacement), bytes);
  for (const Symbol& result : step.results) {
    const x86::Gp value = nodes_[result.node] = as_.newGpq();
    const auto load = bytes >= 4         ? x86::Inst::kIdMov
                      : step.is_signed() ? x86::Inst::kIdMovsx
                                         : x86::Inst::kIdMovzx;
    as_.emit(load, bytes == 8 ? value : x86::Gp(value.r32()), element);
    element.addOffset(bytes);
  }
}

// The host's addresses are compared, as two windows may show the same bytes.
void ScalarCode::keep_store_apart(std::size_t store) {
  const AccessGroup& written = plan_.groups[store];
  for (const std::size_t load : plan_.kept_apart) {
    const AccessGroup& read = plan_.groups[load];
    const x86::Gp gap = immediate(written.end() - read.begin() - 1);
    as_.add(gap, origins_[store]);
    as_.sub(gap, origins_[load]);
    as_.cmp(gap, immediate(written.end() - written.begin() + read.end() - read.begin() - 1));
    as_.jb(give_up);
  }
}

void ScalarCode::keep_for_observer(const Step& access) {
  const Symbol& address = access.sources[0];
  piece_.late_accesses.push_back(
      {.op = access.op,
       .kind = access.kind == Step::Kind::Store ? exec::AccessKind::Write : exec::AccessKind::Read,
       .bytes = plan_.groups[access.group].bytes,
       .pattern = address.pattern,
       .base_index = static_cast<std::size_t>(base_in_frame(address).offset()) / sizeof(u64)});
}

void ScalarCode::compute() {
  read_inputs();
  for (const Step& step : plan_.steps) {
    if (step.kind == Step::Kind::Arithmetic) arithmetic(step);
    if (step.kind == Step::Kind::CallOut) call_out(step);
    if (step.kind == Step::Kind::UniformLoad) uniform_load(step);
    if (step.op->observed && step.op->definition == nullptr) keep_for_observer(step);
    if (step.is_scalar()) continue;
    const bool is_affine_access = step.kind == Step::Kind::Load || step.kind == Step::Kind::Store;
    for (const Symbol& source : std::span(step.sources).subspan(is_affine_access ? 1 : 0)) {
      if (!source.is_varying()) base_in_frame(source);
    }
    if (is_affine_access && !located_[step.group].isValid()) {
      const x86::Gp origin = locate(step.group);
      const x86::Gp moved = as_.newGpq();
      origins_[step.group] = code_.new_word();
      movements_[step.group] = code_.new_word();
      as_.mov(moved, origin);
      as_.sub(moved, origins_[step.group]);
      as_.mov(movements_[step.group], moved);
      as_.mov(origins_[step.group], origin);
    }
    if (step.kind == Step::Kind::Gather && plan_.groups[step.group].index_scale != 0)
      locate_indices(step.group);
    if (step.kind == Step::Kind::Store) keep_store_apart(step.group);
  }
  for (const Binding& output : plan_.outputs) {
    if (!output.symbol.is_varying()) base_in_frame(output.symbol);
  }
}

void ScalarCode::finish() {
  const x86::Gp values = argument(offsetof(Arguments, values));
  for (const auto& [operand, symbol] : plan_.outputs) {
    const std::size_t at = operand.slot * sizeof(Value);
    const x86::Gp base = as_.newGpq();
    symbol.is_varying() ? as_.xor_(base, base) : as_.mov(base, base_in_frame(symbol));
    as_.mov(word_at(values, at + offsetof(Value, base)), base);
    as_.mov(word_at(values, at + offsetof(Value, pattern)), address_of(symbol.pattern));
  }
  as_.ret(immediate(1).r32());
  as_.bind(give_up);
  as_.ret(immediate(0).r32());
}

}  // namespace warplab::jit
