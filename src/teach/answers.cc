#include "teach/answers.h"

#include "report/source_file.h"
#include "source/lexer.h"
#include "support/language.h"
#include "teach/toml_fields.h"

namespace warplab::teach {
namespace {

void replace_last_body(const toml::node& body, std::string& source) {
  const std::string code = source::code_only(source);
  const std::size_t end = code.rfind('}');
  int depth = 0;
  for (std::size_t at = end + 1; at-- > 0;) {
    if (code[at] == '}') ++depth;
    if (code[at] != '{' || --depth != 0) continue;
    source.replace(at + 1, end - at - 1, '\n' + fields::string_of(body) + '\n');
    return;
  }
  fields::refuse(body, tr("the file has no function", "文件中没有函数"));
}

void apply_edit(const toml::node& edit, std::string& source) {
  const toml::array& pair = fields::list_of(edit);
  if (pair.size() != 2 || !pair.is_homogeneous<std::string>())
    fields::refuse(edit, tr(R"(expected ["old", "new"])", R"(应为 ["原文", "新文本"])"));
  const std::string& old = **pair[0].as_string();
  if (old.empty() || !source.contains(old))
    fields::refuse(edit, tr("the file has no '{}'", "文件中没有“{}”", old));
  source = replace_all(source, old, **pair[1].as_string());
}

Answer changed_answer(std::string_view name, const toml::table& table, const Exercise& exercise) {
  for (const auto& [key, value] : table) {
    if (key != "outcome" && key != "from" && key != "body" && key != "edits")
      fields::refuse_key(value, key, "outcome, from, body, edits");
  }
  if (!table.contains("outcome"))
    fields::refuse(table, tr("this answer has no outcome", "这个答案缺少 outcome"));
  const toml::node* from = table.get("from");
  const bool from_starter =
      from != nullptr && fields::choice_of(*from, {"solution", "starter"}) == "starter";
  Result<Answer> answer = answer_in(from_starter ? exercise.starter() : exercise.solution(),
                                    fields::outcome_of(*table.get("outcome"), exercise));
  if (!answer) fields::refuse(table, answer.error().message);
  answer->name = name;
  if (const toml::node* body = table.get("body")) replace_last_body(*body, answer->source);
  if (const toml::node* edits = table.get("edits")) {
    for (const toml::node& edit : fields::list_of(*edits)) apply_edit(edit, answer->source);
  }
  return *answer;
}

}  // namespace

Result<Answer> answer_in(const Path& file, std::string outcome) {
  const Result<std::string> bytes = read_file(file);
  if (!bytes) return std::unexpected(bytes.error());
  return Answer{file.filename(), std::move(outcome), report::decode_source(*bytes)};
}

Result<std::vector<Answer>> other_answers(const Exercise& exercise) {
  std::vector<std::pair<Path, std::string>> files{{exercise.starter(), exercise.starter_fails}};
  for (const auto& [name, outcome] : exercise.answers)
    files.emplace_back(exercise.folder / name, outcome);
  std::vector<Answer> answers;
  for (const auto& [file, outcome] : files) {
    const Result<Answer> answer = answer_in(file, outcome);
    if (!answer) return std::unexpected(answer.error());
    answers.push_back(*answer);
  }
  if (!is_file(exercise.answers_file())) return answers;
  const Result<> read =
      fields::read_toml(exercise.answers_file(), [&](const toml::table& document) {
        for (const auto& [name, entry] : document) {
          if (name != "version")
            answers.push_back(changed_answer(name, fields::table_of(entry), exercise));
        }
      });
  if (!read) return std::unexpected(read.error());
  return answers;
}

}  // namespace warplab::teach
