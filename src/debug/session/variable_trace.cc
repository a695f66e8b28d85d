#include "debug/session/variable_trace.h"

#include <fmt/format.h>

#include "debug/session/recorder.h"
#include "debug/values/display.h"
#include "source/lexer.h"
#include "support/attempt.h"

namespace warplab::debug {

void VariableTrace::on_access(const exec::Access& access) {
  if (access.space != Space::Local || access.kind == exec::AccessKind::Read) return;
  for (u32 byte = 0; byte < access.size; ++byte)
    changed_.insert(exec::kLocalWindow + access.addresses[thread_] + byte);
}

void VariableTrace::add_changes(const std::string& path, const Value& value, const Viewpoint& from,
                                std::vector<std::string>& changes) {
  if (!value.address) return;
  const auto first = changed_.lower_bound(*value.address);
  const auto end = changed_.lower_bound(*value.address + value.plain().size);
  if (first == end) return;
  if (!value.plain().is_aggregate()) {
    const std::string change = fmt::format("{} = {}", path, text_of(value, from));
    // See Cell::is_copy.
    if (std::exchange(told_[*value.address], change) != change || !symbols_.copies_variables)
      changes.push_back(change);
    if (value.bit_field == nullptr) changed_.erase(first, end);
    return;
  }
  for (u64 index = 0; index < count_children(value, from); ++index) {
    add_changes(path_of_child(path, child_name(value, index)), child_of(value, index, from), from,
                changes);
  }
}

std::vector<std::string> VariableTrace::pass(const exec::View& view, const Point* next) {
  if (!block_) block_.emplace(launch_, *view.block);
  block_->local_top = std::max(block_->local_top, view.group->frame.local_top);
  std::vector<std::string> rows;
  const auto name_changes = [&](const SourceFrame& frame, bool only_parameters) {
    const Viewpoint from{symbols_, *block_, thread_, frame};
    for (const Variable* variable : from.locals()) {
      if (changed_.empty() || (only_parameters && !variable->is_parameter)) continue;
      std::vector<std::string> changes;
      std::ignore = attempt([&] {
        const Value value = from.value_of(*variable);
        // An address says little, and would differ from run to run.
        if (value.plain().kind != Type::Kind::Pointer || !variable->is_parameter)
          add_changes(variable->name, value, from, changes);
        return value;
      });
      if (!changes.empty()) rows.push_back(fmt::format("{}", fmt::join(changes, ", ")));
    }
  };
  for (const SourceFrame& frame : source_frames(stack_)) name_changes(frame, false);
  if (next != nullptr) {
    read_stack(view, *launch_->kernel, *next, stack_);
    if (next->opens_function) name_changes(source_frames(stack_)[0], true);
  }
  changed_.clear();
  return rows;
}

std::string VariableTrace::inputs() {
  const Viewpoint from{symbols_, *block_, thread_, source_frames(stack_)[0]};
  const std::vector<std::string>& code = symbols_.code_of(from.at.where.file);
  if (from.at.where.line > code.size()) return "";
  std::vector<std::string> known;
  bool is_member = false;
  for (const source::Token& token : source::tokens_of(code[from.at.where.line - 1])) {
    const Variable* variable = from.find_variable(token.text);
    if (std::exchange(is_member, token == "." || token == "->") || variable == nullptr) continue;
    std::ignore = attempt([&] {
      const Value value = from.value_of(*variable);
      const bool is_set = variable->is_parameter || (variable->line < from.at.where.line &&
                                                     told_.contains(value.address.value_or(0)));
      if (!is_set || value.plain().is_aggregate() || has_elements(value)) return value;
      const std::string text = fmt::format("{} = {}", variable->name, text_of(value, from));
      if (std::ranges::count(known, text) == 0) known.push_back(text);
      return value;
    });
  }
  return fmt::format("{}", fmt::join(known, ", "));
}

}  // namespace warplab::debug
