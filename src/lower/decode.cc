#include "lower/decode.h"

#include <algorithm>
#include <set>

#include "support/language.h"

namespace warplab::lower {
namespace {

using Syntax = ptx::Operand::Kind;

bool first_operand_is_result(const Instruction& instruction, const ptx::Operand& first) {
  if (first.kind == Syntax::Address || first.kind == Syntax::Integer) return false;
  return !instruction.has(ptx::kNoResult) || instruction.has(Mod::Red);
}

Builtin builtin_named(std::string_view name) {
  if (name == "vprintf") return Builtin::Printf;
  if (name == "__assertfail") return Builtin::AssertFail;
  return name == "free" ? Builtin::Free : Builtin::None;
}

template <class Edit>
void edit_modifiers(Form& form, Edit edit) {
  std::vector<Mod> modifiers(form.modifiers().begin(), form.modifiers().end());
  edit(modifiers);
  form = {form.opcode(), std::move(modifiers)};
}

// Sources have an instruction's last type, but for the two that slct chooses between.
std::optional<ptx::Type> literal_type(const Instruction& instruction, std::size_t position) {
  const bool is_choice = instruction.is(Opcode::Slct) && position < 3;
  return is_choice ? instruction.form.first_type() : instruction.type();
}

class Decoder {
 public:
  Decoder(const DecodeContext& context, const LinkedFunction& linked, Function& function)
      : context_(context),
        linked_(linked),
        syntax_(*linked.syntax),
        function_(function),
        scopes_(syntax_, function),
        builder_(function),
        operands_(context, linked, scopes_, builder_) {}

  void run() {
    const auto locations =
        context_.locations.add(context_.symbols.modules[linked_.module], syntax_);
    for (const ptx::Label& label : syntax_.labels) {
      if (!label.branch_targets.empty() || block_at_.contains(label.position)) continue;
      block_at_[label.position] = builder_.new_block();
    }
    if (!syntax_.is_kernel) receive_parameters();
    for (u32 position = 0; position <= syntax_.instructions.size(); ++position) {
      if (block_at_.contains(position)) builder_.fall_into(block_at_[position]);
      if (position == syntax_.instructions.size()) break;
      const ptx::Instruction& source = syntax_.instructions[position];
      operands_.scope = source.scope;
      builder_.set_location(locations[source.location]);
      statement(source);
    }
    leave();
  }

 private:
  void receive_parameters() {
    function_.parameters = scopes_.registers_of(syntax_.parameters);
    for (const ptx::Variable& parameter : syntax_.parameters) {
      const auto declared = scopes_.find(parameter.name, 0);
      if (!declared || !declared->offset) continue;
      Operand address = operands_.frame_address(*declared->offset);
      address.is_address = true;
      for (const Operand& word : declared->registers) {
        builder_.add({Opcode::St, {Mod::Local, bits_of(word.width)}}, {}, {address, word});
        address.bits += 8;
      }
    }
    for (const Operand& result : scopes_.registers_of(syntax_.results)) {
      builder_.move(result, Operand::immediate(0));
      written_parameters_.insert(result.reg);
    }
  }

  Instruction& leave() {
    if (syntax_.is_kernel) return builder_.add(Opcode::Exit, {}, {});
    return builder_.add(Opcode::Ret, {}, scopes_.registers_of(syntax_.results));
  }

  void complain_of_form(const std::string& mnemonic) {
    operands_.complain(
        tr("this form of the PTX instruction {}", "PTX 指令 {} 的这种写法", mnemonic));
  }

  // A guard becomes a branch around its instruction, so no handler has to know of guards.
  void statement(const ptx::Instruction& source) {
    Instruction instruction{.form = Form::decode(source.mnemonic)};
    const bool is_branch = instruction.is(Opcode::Bra);
    std::optional<u32> after_guard;
    if (source.guard && !is_branch) {
      const u32 guarded = builder_.new_block();
      after_guard = builder_.new_block();
      branch_on(*source.guard, guarded, *after_guard).synthetic = true;
      builder_.enter(guarded);
    }
    if (source.malformed) {
      complain_of_form(source.mnemonic);
    } else if (is_branch) {
      branch(source);
    } else if (instruction.is(Opcode::Brx)) {
      indexed_branch(source);
    } else if (instruction.is(Opcode::Ret, Opcode::Exit)) {
      (instruction.is(Opcode::Ret) ? leave() : builder_.add(Opcode::Exit, {}, {})).synthetic =
          false;
      builder_.enter(builder_.new_block());
    } else if (instruction.is(Opcode::Call)) {
      call(source);
    } else {
      operation(source, std::move(instruction));
    }
    if (!operands_.complaint.empty()) {
      builder_.add(Opcode::Unsupported, {}, {}).detail = std::exchange(operands_.complaint, {});
    }
    if (after_guard) builder_.fall_into(*after_guard);
  }

  Instruction& branch_on(ptx::Operand predicate, u32 if_true, u32 if_false) {
    if (std::exchange(predicate.negated, false)) std::swap(if_true, if_false);
    std::vector<Operand> sources;
    operands_.resolve(predicate, std::nullopt, sources);
    sources.resize(1);
    return builder_.emit(
        {.form = Opcode::Bra, .sources = std::move(sources), .targets = {if_true, if_false}});
  }

  std::optional<u32> block_of(std::string_view name, u32 scope) {
    const ptx::Label* label = scopes_.find_label(name, scope);
    if (label != nullptr && label->branch_targets.empty()) return block_at_[label->position];
    operands_.complain(tr("a branch to the unknown label {}", "跳转到未知标号 {}", name));
    return std::nullopt;
  }

  void branch(const ptx::Instruction& source) {
    const auto target =
        block_of(source.operands.empty() ? "" : source.operands[0].name, operands_.scope);
    if (!target) return;
    const u32 next = builder_.new_block();
    if (source.guard) {
      branch_on(*source.guard, *target, next);
    } else {
      builder_.emit({.form = Opcode::Bra, .targets = {*target}});
    }
    builder_.enter(next);
  }

  void indexed_branch(const ptx::Instruction& source) {
    const ptx::Label* list = source.operands.size() == 2
                                 ? scopes_.find_label(source.operands[1].name, operands_.scope)
                                 : nullptr;
    if (list == nullptr) return complain_of_form(source.mnemonic);
    Instruction instruction{.form = Opcode::Brx};
    operands_.resolve(source.operands[0], std::nullopt, instruction.sources);
    for (const std::string_view name : list->branch_targets) {
      instruction.targets.push_back(block_of(name, list->scope).value_or(0));
    }
    if (!operands_.complaint.empty()) return;
    builder_.emit(std::move(instruction));
    builder_.enter(builder_.new_block());
  }

  void call(const ptx::Instruction& source) {
    const ptx::Operand* target = call_target(source);
    if (target == nullptr) return complain_of_form(source.mnemonic);
    Instruction instruction{.form = Opcode::Call};
    for (const ptx::Operand& list : source.operands) {
      auto& side = &list < target ? instruction.results : instruction.sources;
      for (const ptx::Operand& item : list.items) {
        const auto declared = operands_.find(item.name);
        if (declared) {
          side.insert(side.end(), declared->registers.begin(), declared->registers.end());
        } else {
          operands_.resolve(item, std::nullopt, side);
        }
      }
    }
    const Symbol* symbol = context_.symbols.find(linked_.module, target->name);
    if (operands_.find(target->name)) {
      operands_.resolve(*target, std::nullopt, instruction.sources);
    } else if (symbol != nullptr && symbol->kind == Symbol::Kind::Function) {
      const auto& functions = context_.functions;
      instruction.callee =
          static_cast<u32>(std::ranges::find(functions, symbol->index) - functions.begin());
    } else {
      instruction.form = Opcode::External;
      instruction.builtin = builtin_named(target->name);
      instruction.detail = target->name;
    }
    if (!operands_.complaint.empty()) return;
    builder_.emit(std::move(instruction));
    builder_.fall_into(builder_.new_block());
  }

  void operation(const ptx::Instruction& source, Instruction instruction) {
    if (instruction.has(ptx::kWholeWarp)) {
      builder_.add({Opcode::Bar, {Mod::Warp, Mod::Sync}}, {}, {Operand::immediate(~u64{0})});
      builder_.fall_into(builder_.new_block());
    }
    const auto parameter = call_parameter_accessed(source, instruction);
    for (std::size_t position = 0; position < source.operands.size(); ++position) {
      ptx::Operand operand = source.operands[position];
      if (parameter && operand.kind == Syntax::Address) continue;
      // The signs of vmad's operands change how it extends and saturates, so it must see them.
      if (instruction.is(Opcode::Vmad) && std::exchange(operand.negated, false)) {
        const Mod sign = position == 1 ? Mod::NegateA : position == 2 ? Mod::NegateB : Mod::NegateC;
        edit_modifiers(instruction.form, [&](auto& modifiers) { modifiers.push_back(sign); });
      }
      const bool is_result = position == 0 && first_operand_is_result(instruction, operand);
      auto& side = is_result ? instruction.results : instruction.sources;
      const std::size_t first = side.size();
      operands_.resolve(operand, literal_type(instruction, position), side);
      for (Operand& added : std::span(side).subspan(first))
        added.position = static_cast<u8>(position);
    }
    if (std::ranges::count(instruction.results, Operand::Kind::Immediate, &Operand::kind) != 0) {
      complain_of_form(source.mnemonic);
    }
    if (!operands_.complaint.empty()) return;

    // wgmma names its sums once, but reads them too.
    if (instruction.has(Mod::MmaAsync)) {
      for (Operand sum : instruction.results) {
        sum.position = static_cast<u8>(source.operands.size());
        instruction.sources.push_back(sum);
      }
    }
    const bool ends_products = instruction.is(Opcode::Wgmma) && instruction.has(Mod::WaitGroup);
    thread_carry(instruction);
    const std::vector<Instruction> widenings = match_register_widths(instruction);
    const bool waits = instruction.has(ptx::kSuspends);
    if (parameter) {
      access_call_parameter(instruction, parameter->first, parameter->second);
    } else {
      emit_operation(std::move(instruction));
    }
    for (const Instruction& widening : widenings) builder_.emit(widening);
    // Each warp computes its own rows, and a product has ended only when all four have.
    if (ends_products) builder_.add({Opcode::Bar, {Mod::Warpgroup}}, {}, {Operand::immediate(0)});
    if (waits || ends_products) builder_.fall_into(builder_.new_block());
  }

  void emit_operation(Instruction instruction) {
    if (instruction.form == Form{Opcode::Mov, {Mod::B128}} && instruction.results.size() == 2 &&
        instruction.sources.size() == 2) {
      for (const int half : {0, 1}) {
        if (instruction.results[half].is_register()) {
          builder_.move(instruction.results[half], instruction.sources[half]);
        }
      }
      return;
    }
    // A function's own parameters have addresses only as copies in its frame.
    if (!syntax_.is_kernel && instruction.space() == ptx::Space::Parameter) {
      edit_modifiers(instruction.form, [](auto& modifiers) {
        *std::ranges::find(modifiers, ptx::Space::Parameter, ptx::space_of) = Mod::Local;
      });
    }
    builder_.emit(std::move(instruction));
  }

  void thread_carry(Instruction& instruction) {
    const bool reads = instruction.has(ptx::kTakesCarry);
    const bool writes = instruction.has(Mod::Cc);
    if (!reads && !writes) return;
    if (!carry_) carry_ = builder_.new_register(Width::Narrow);
    if (reads) instruction.sources.push_back(*carry_);
    if (writes) instruction.results.push_back(*carry_);
  }

  // ld, st and cvt accept 64-bit registers for narrower types. Returns what must follow.
  std::vector<Instruction> match_register_widths(Instruction& instruction) {
    if (!instruction.is(Opcode::Ld, Opcode::Ldu, Opcode::St, Opcode::Cvt)) return {};
    const auto modifiers = instruction.form.modifiers();
    const auto source_type = instruction.type();
    const bool converts = instruction.is(Opcode::Cvt) && modifiers.size() >= 2;
    const auto result_type = converts ? ptx::type_of(modifiers.end()[-2]) : source_type;
    const auto too_wide = [](const Operand& operand, std::optional<ptx::Type> type) {
      return operand.is_register() && operand.width == Width::Wide && !operand.is_address && type &&
             ptx::bit_width(*type) <= 32;
    };
    for (Operand& source : instruction.sources) {
      // Later operands of ld and st are cache policies.
      if (source.position == 1 && too_wide(source, source_type)) {
        source.reg =
            builder_.compute({Opcode::Cvt, {Mod::U32, Mod::U64}}, Width::Narrow, {source}).reg;
        source.width = Width::Narrow;
      }
    }
    std::vector<Instruction> widenings;
    for (Operand& result : instruction.results) {
      if (!result_type || !too_wide(result, result_type)) continue;
      const Operand narrow = builder_.new_register(Width::Narrow);
      const Form widen = ptx::is_signed(*result_type) ? Form{Opcode::Cvt, {Mod::S64, Mod::S32}}
                                                      : Form{Opcode::Cvt, {Mod::U64, Mod::U32}};
      widenings.push_back(synthesize(widen, {std::exchange(result, narrow)}, {narrow}));
    }
    return widenings;
  }

  // The words and the offset, if this is an ld.param or st.param of a call's parameter.
  std::optional<std::pair<std::vector<Operand>, u64>> call_parameter_accessed(
      const ptx::Instruction& source, const Instruction& instruction) const {
    if (instruction.space() != ptx::Space::Parameter) return std::nullopt;
    const auto address = std::ranges::find(source.operands, Syntax::Address, &ptx::Operand::kind);
    if (address == source.operands.end() || address->items.empty()) return std::nullopt;
    auto declared = operands_.find(address->items[0].name);
    if (!declared || declared->variable->space != ptx::Space::Parameter ||
        declared->registers.empty()) {
      return std::nullopt;
    }
    return std::pair(std::move(declared->registers), address->items[0].bits);
  }

  void access_call_parameter(const Instruction& access, std::span<const Operand> words,
                             u64 offset) {
    const ptx::Type type = access.type().value_or(ptx::Type::B64);
    const bool writes = access.is(Opcode::St);
    // Without a first whole write, the words would count as live from the function's entry.
    if (writes && written_parameters_.insert(words[0].reg).second) {
      for (const Operand& word : words) builder_.move(word, Operand::immediate(0));
    }
    for (const Operand& element : writes ? access.sources : access.results) {
      const auto transfer = writes ? write_parameter : read_parameter;
      if (!transfer(builder_, words, offset, type, element))
        complain_of_form(access.form.spelling());
      offset += std::min(ptx::byte_size(type), 8U);
    }
  }

  const DecodeContext& context_;
  const LinkedFunction& linked_;
  const ptx::Function& syntax_;
  Function& function_;
  Scopes scopes_;
  Builder builder_;
  OperandResolver operands_;
  // The basic block that starts at each labelled instruction.
  std::map<u32, u32> block_at_;
  std::set<u32> written_parameters_;
  std::optional<Operand> carry_;
};

}  // namespace

Function decode(const DecodeContext& context, u32 function) {
  const LinkedFunction& linked = context.symbols.functions[function];
  Function decoded{.name = std::string(linked.syntax->name),
                   .address = SymbolTable::function_address(function)};
  Decoder(context, linked, decoded).run();
  return decoded;
}

}  // namespace warplab::lower
