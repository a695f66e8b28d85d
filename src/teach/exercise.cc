#include "teach/exercise.h"

#include "support/language.h"

namespace warplab::teach {

const std::string& Text::localised() const {
  const bool in_chinese = language() == Language::Chinese ? !chinese.empty() : english.empty();
  return in_chinese ? chinese : english;
}

std::string_view name_of(Sort sort) {
  if (sort == Sort::Write) return "write";
  return sort == Sort::Fix ? "fix" : "tune";
}

std::string describe(Sort sort) {
  if (sort == Sort::Write) return tr("write the code", "编写代码");
  return sort == Sort::Fix ? tr("find the bug", "找出错误")
                           : tr("remove the bottleneck", "消除瓶颈");
}

}  // namespace warplab::teach
