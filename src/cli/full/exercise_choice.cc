#include "cli/full/exercise_choice.h"

#include "cli/options.h"
#include "cli/suggestion.h"
#include "support/language.h"

namespace warplab::cli {

Option set_option(std::string& into) {
  return text_option(
      "--set", "DIR",
      tr("a folder with an exercises.toml, or python (default: the course's exercises)",
         "含有 exercises.toml 的目录，或 python（默认使用课程自带的练习）"),
      into);
}

Result<teach::Catalogue> load_set(const std::string& set) {
  return teach::Catalogue::load(set.empty() ? teach::Catalogue::built_in_folder() : Path(set));
}

Result<const teach::Exercise*> exercise_named(const teach::Catalogue& catalogue,
                                              const std::string& word) {
  const std::string name =
      word.ends_with(".cu") || word.ends_with(".py") ? Path(word).stem().native() : word;
  if (const teach::Exercise* exercise = catalogue.find(name)) return exercise;
  return failure(with_suggestion(tr("there is no exercise '{}'", "没有名为“{}”的练习", name), name,
                                 catalogue.names()));
}

}  // namespace warplab::cli
