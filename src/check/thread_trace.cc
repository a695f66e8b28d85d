#include "check/thread_trace.h"

#include <cstring>

#include "check/findings/names.h"
#include "exec/numeric/half.h"
#include "lower/search.h"
#include "support/language.h"
#include "support/text.h"

namespace warplab::check {
namespace {

constexpr std::size_t kLongestTrace = 10000;

unsigned element_bytes(ptx::Type type) { return std::min(ptx::byte_size(type), 8U); }

// Compilers move signed integers as unsigned ones, and often floats as bare bits.
std::string element_text(ptx::Type type, u64 bits) {
  const unsigned width = 8 * element_bytes(type);
  if (type == ptx::Type::F32)
    return fmt::format("{}", std::bit_cast<float>(static_cast<u32>(bits)));
  if (type == ptx::Type::F64) return fmt::format("{}", std::bit_cast<double>(bits));
  if (type == ptx::Type::F16)
    return tr("{} (as a half, {})", "{}（作为 half 是 {}）", bits,
              exec::numeric::Half::widen(bits));
  if (type == ptx::Type::BF16)
    return tr("{} (as a bfloat16, {})", "{}（作为 bfloat16 是 {}）", bits,
              exec::numeric::Bfloat::widen(bits));
  constexpr i64 kLargestLikelyInteger = i64{1} << 24;
  const i64 number = width < 32 && !ptx::is_signed(type) ? bits : sign_extend(bits, width);
  if (number > -kLargestLikelyInteger && number < kLargestLikelyInteger)
    return std::to_string(number);
  return tr("{} (as a float, {})", "{}（作为浮点数是 {}）", number,
            element_text(width == 32 ? ptx::Type::F32 : ptx::Type::F64, bits));
}

std::string value_text(ptx::Type type, std::span<const std::byte> value) {
  const unsigned bytes = element_bytes(type);
  std::string text;
  for (std::size_t at = 0; at + bytes <= value.size(); at += bytes) {
    u64 bits = 0;
    std::memcpy(&bits, &value[at], bytes);
    text += (at == 0 ? "" : ", ") + element_text(type, bits);
  }
  return value.size() > bytes ? "{" + text + "}" : text;
}

std::string verb_of(AccessKind kind) {
  if (kind == AccessKind::Atomic) return tr("atomic", "原子更新");
  return kind == AccessKind::Write ? tr("store", "写入") : tr("load", "读取");
}

}  // namespace

// Loads and stores do not say that their bits are a 16-bit float, but the arithmetic does.
ptx::Type ThreadTrace::find_16_bit_type() const {
  const auto has = [&](lower::Mod one, lower::Mod pair) {
    return any_instruction(kernel_.program(),
                           [&](const lower::Instruction& each) { return each.has(one, pair); });
  };
  if (has(lower::Mod::F16, lower::Mod::F16x2)) return ptx::Type::F16;
  return has(lower::Mod::BF16, lower::Mod::BF16x2) ? ptx::Type::BF16 : ptx::Type::U16;
}

void ThreadTrace::on_basic_block(const exec::View& context, const lower::BasicBlock& block) {
  pass_lines_up_to(nullptr);
  awaits_mark_ = has_marks_;
  for (const lower::Instruction& instruction : block.instructions) {
    // Parameters are loaded at the function's first line, whenever the compiler likes.
    if (instruction.synthetic ||
        (instruction.is(ptx::Opcode::Ld) && instruction.space() == ptx::Space::Parameter))
      continue;
    ahead_.emplace_back(&instruction, &context.location(instruction));
  }
}

void ThreadTrace::pass_lines_up_to(const lower::Instruction* last) {
  for (; !ahead_.empty() && (last == nullptr || ahead_.front().first <= last); ahead_.pop_front()) {
    const lower::Location* location = ahead_.front().second;
    const bool same = line_ != nullptr && line_->source.line == location->source.line &&
                      line_->source.file == location->source.file;
    if (same || awaits_mark_ || !location->in_user_code) continue;
    add({line_ = location});
    if (!inputs_.empty()) add({.note = tr("with {}", "此时 {}", std::exchange(inputs_, ""))});
  }
}

void ThreadTrace::on_variables(const lower::Instruction* at,
                               const std::vector<std::string>& changes, std::string inputs) {
  pass_lines_up_to(at);
  has_marks_ = true;
  awaits_mark_ = false;
  for (const std::string& change : changes) add({.note = change});
  inputs_ = std::move(inputs);
}

void ThreadTrace::add(Step step) {
  if (!focus_.keeps_line(line_ != nullptr ? line_->source.line : 0)) return;
  if (steps_.size() < kLongestTrace) {
    steps_.push_back(std::move(step));
  } else {
    ++steps_left_out_;
  }
}

void ThreadTrace::on_access(const exec::View& context, const exec::Access& access) {
  if (access.space == exec::Space::Parameter || access.space == exec::Space::Texture) return;
  if (access.space == exec::Space::Local && names_variables_) return;
  pass_lines_up_to(&access.instruction);
  ptx::Type type = access.instruction.type().value_or(ptx::Type::B32);
  if (ptx::byte_size(type) == 2 && !ptx::is_signed(type)) type = likely_16_bits_;
  add({.touch = Touch{access.kind, access.space, access.addresses[thread_], type,
                      value_of(context, access)}});
}

std::vector<std::byte> ThreadTrace::value_of(const exec::View& context,
                                             const exec::Access& access) const {
  const u64 address = access.addresses[thread_];
  const exec::Block& block = *context.block;
  std::vector<std::byte> value;
  if (access.kind == AccessKind::Write) {
    if (!access.instruction.is(ptx::Opcode::St)) return {};
    const unsigned bytes = element_bytes(access.instruction.type().value_or(ptx::Type::B8));
    for (u32 byte = 0; byte < access.size; ++byte) {
      value.push_back(stored_byte(context, access.instruction, bytes, thread_, byte));
    }
  } else if (access.space == exec::Space::Local) {
    if (!exec::Window{.size = context.group->frame.local_top}.holds(address, access.size))
      return {};
    for (u32 byte = 0; byte < access.size; ++byte) {
      value.push_back(*block.local.at(address + byte, thread_));
    }
  } else if (access.space == exec::Space::Shared) {
    if (!exec::Window{.size = block.shared.size()}.holds(address, access.size)) return {};
    value.assign(block.shared.data() + address, block.shared.data() + address + access.size);
  } else if (const auto mapping = memory_.find(address);
             mapping && mapping->contains(address, access.size)) {
    value.assign(mapping->at(address), mapping->at(address) + access.size);
  }
  return value;
}

std::string ThreadTrace::place_of(const Touch& touch, const Allocations& allocations,
                                  Host& host) const {
  if (touch.space == exec::Space::Local)
    return tr("local byte {}", "局部内存第 {} 字节", touch.address);
  std::optional<Array> array;
  if (touch.space == exec::Space::Shared) {
    const lower::SharedLayout& layout = kernel_.program().shared;
    const auto consider = [&](const lower::SharedVariable& variable, u32 size) {
      if (variable.name.empty() || touch.address < variable.address) return;
      array = {.storage = Storage::Shared,
               .address = variable.address,
               .size = size,
               .symbol = variable.name};
    };
    for (const auto& variable : layout.variables) consider(variable, variable.size);
    consider(layout.dynamic, dynamic_bytes_);
  } else if (const ArrayPtr nearest = allocations.nearest(touch.address)) {
    array = *nearest;
  }
  if (!array) return fmt::format("{:#x}", touch.address);
  const std::string name = name_of(*array, host);
  const auto offset = static_cast<i64>(touch.address - array->address);
  const i64 bytes = element_bytes(touch.type);
  if (name.contains(' ') || offset % bytes != 0)
    return element_of(*array, touch.address, bytes, host);
  return fmt::format("{}[{}]", name, offset / bytes);
}

std::string ThreadTrace::text(const Allocations& allocations, Host& host) const {
  std::string text;
  std::string file;
  for (const auto& [location, touch, note] : steps_) {
    if (!note.empty()) {
      text += "\n       |     " + note;
      continue;
    }
    if (touch) {
      text += fmt::format("\n       |     {} {}", verb_of(touch->kind),
                          place_of(*touch, allocations, host));
      if (touch->value.empty()) continue;
      const std::string value = value_text(touch->type, touch->value);
      text += touch->kind == AccessKind::Atomic ? tr(", which held {}", "，原值为 {}", value)
                                                : " = " + value;
      continue;
    }
    const SourceLine& line = location->source;
    if (!file.empty() && file != line.file) text += fmt::format("\n  {}:", line.file);
    file = line.file;
    text += fmt::format("\n{:>6} | {}", line.line, without_leading(host.text_of(line), " \t"));
  }
  if (steps_left_out_ != 0)
    text += tr("\n  and {} more steps", "\n  其后还有 {} 步", steps_left_out_);
  return text;
}

}  // namespace warplab::check
