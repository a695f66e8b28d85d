#include "report/suppressions.h"

#include <algorithm>
#include <charconv>

#include "source/lexer.h"
#include "support/language.h"
#include "support/text.h"

namespace warplab::report {
namespace {

constexpr std::string_view kBlanks = " \t\r";

bool matches(std::string_view pattern, std::string_view text) {
  if (!pattern.contains('*')) return pattern == text;
  const std::string_view head = take_until(pattern, "*");
  if (!text.starts_with(head)) return false;
  text.remove_prefix(head.size());
  while (pattern.contains('*')) {
    const std::string_view piece = take_until(pattern, "*");
    const std::size_t found = text.find(piece);
    if (found == std::string_view::npos) return false;
    text.remove_prefix(found + piece.size());
  }
  return text.ends_with(pattern);
}

std::string kind_names() {
  std::string names;
  for (const FindingKind kind : all_finding_kinds()) names += fmt::format("{}, ", name_of(kind));
  return names + "*";
}

}  // namespace

Result<Suppressions> Suppressions::parse(std::string_view text) {
  constexpr std::string_view kKernel = "kernel:";
  Suppressions parsed;
  for (u32 number = 1; !text.empty(); ++number) {
    std::string_view line = take_until(text, "\n");
    line = trimmed(take_until(line, "#"), kBlanks);
    if (line.empty()) continue;
    const std::string_view kind = take_until(line, kBlanks);
    // A file that states none is of version 1.
    if (kind == "version") {
      if (trimmed(line, kBlanks) == "1") continue;
      return failure(tr("{}: this warplab reads version 1 of suppressions, not version {}",
                        "{}: 这个 warplab 只能读取第 1 版的忽略规则文件，无法读取第 {} 版", number,
                        trimmed(line, kBlanks)));
    }
    Rule rule{.kind = finding_kind_named(kind)};
    if (!rule.kind && kind != "*") {
      return failure(tr("{}: '{}' is not a kind of finding; use one of {}",
                        "{}: “{}”不是检查结果的类别；可用的有 {}", number, kind, kind_names()));
    }
    line = trimmed(line, kBlanks);
    if (line.starts_with(kKernel)) {
      rule.kernel = trimmed(line.substr(kKernel.size()), kBlanks);
      if (rule.kernel.empty()) {
        return failure(tr("{}: a name must follow kernel:", "{}: kernel: 后面应跟名称", number));
      }
    } else if (const std::size_t colon = line.rfind(':'); colon != std::string_view::npos) {
      const char* end = line.data() + line.size();
      if (std::from_chars(line.data() + colon + 1, end, rule.line).ptr != end || rule.line == 0) {
        return failure(
            tr("{}: a line number must follow the colon", "{}: 冒号后面应跟行号", number));
      }
      rule.file = line.substr(0, colon);
    } else {
      rule.file = line;
    }
    if (rule.file.starts_with("./")) rule.file.erase(0, 2);
    parsed.rules_.push_back(std::move(rule));
  }
  return parsed;
}

bool Suppressions::Rule::covers(const SourceLine& where) const {
  return (line == 0 || line == where.line) &&
         (file.empty() || matches(file, where.file) || matches("*/" + file, where.file));
}

bool Suppressions::accepts(const Finding& finding) const {
  return std::ranges::any_of(rules_, [&](const Rule& rule) {
    if (rule.kind && rule.kind != finding.kind) return false;
    if (!rule.kernel.empty()) {
      return finding.culprit && (matches(rule.kernel, finding.culprit->kernel) ||
                                 matches(rule.kernel + "<*", finding.culprit->kernel));
    }
    // Naming a whole file must not accept findings elsewhere that merely allocate in it.
    return rule.covers(finding.where) ||
           (rule.line != 0 && std::ranges::any_of(finding.related, [&](const Related& related) {
              return rule.covers(related.where);
            }));
  });
}

bool comment_allows(std::string_view source_line, FindingKind kind) {
  constexpr std::string_view kMarker = "warplab:";
  std::string_view words;
  for (const auto& [type, text] : source::tokens_of(source_line)) {
    if (type != source::Token::Kind::Comment || !text.contains(kMarker)) continue;
    words = trimmed(text.substr(text.find(kMarker) + kMarker.size()), kBlanks);
  }
  if (take_until(words, kBlanks) != "allow") return false;
  while (!words.empty()) {
    const std::string_view word = take_until(words, " \t,:;.(*");
    if (word == name_of(kind)) return true;
    if (!word.empty() && !finding_kind_named(word)) break;
  }
  return false;
}

}  // namespace warplab::report
