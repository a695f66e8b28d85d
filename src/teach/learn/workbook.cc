#include "teach/learn/workbook.h"

#include "report/source_file.h"
#include "support/language.h"
#include "teach/judge.h"
#include "teach/plain_text.h"
#include "teach/safe_files.h"

namespace warplab::teach {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kOwnFolder = ".warplab-learn";
constexpr std::size_t kCommentWidth = 96;

Path copied_set(const Path& folder) { return folder / kOwnFolder / "exercises"; }

bool is_workbook(const Path& folder) {
  return is_folder(folder / kOwnFolder) || is_file(folder / ProgressFile::kName);
}

// The starter under its task, in the learner's language.
Result<std::string> first_draft(const Exercise& exercise) {
  const Result<std::string> starter = read_file(exercise.starter());
  if (!starter) return starter;
  std::string text;
  const std::string heading = exercise.title.localised() + '\n' + exercise.task.localised();
  for (const std::string& line : split(wrapped(heading, kCommentWidth), "\n")) {
    if (exercise.is_in_python()) {
      text += "# " + line + '\n';
      continue;
    }
    // A backslash at the end would draw the next line into the comment.
    text += "// " + line + (line.ends_with('\\') ? " //\n" : "\n");
  }
  return text + '\n' + report::decode_source(*starter);
}

// What a public harness can need: the headers beside it and beside exercises.toml.
std::vector<Path> public_files(const Catalogue& catalogue) {
  std::vector<Path> files{catalogue.file};
  std::vector<Path> folders{catalogue.folder};
  for (const Exercise& exercise : catalogue.exercises) {
    files.insert(files.end(), {exercise.starter(), exercise.harness()});
    // The course's own solutions are no secret.
    if (is_within(catalogue.folder, real_path(Catalogue::built_in_folder())) &&
        exercise.is_in_python())
      files.push_back(exercise.solution());
    folders.push_back(exercise.folder);
  }
  for (const Path& folder : folders) {
    std::error_code unreadable;
    for (const Path& file : fs::directory_iterator(folder, unreadable)) {
      const std::string name = file.filename();
      if (name.ends_with(".h") && !name.starts_with("hidden") && !name.starts_with("solution"))
        files.push_back(file);
    }
  }
  return files;
}

Result<> copy_public_files(const Catalogue& catalogue, const Path& to) {
  for (const Path& file : public_files(catalogue)) {
    const Result<std::string> bytes = read_file(file);
    if (!bytes) return std::unexpected(bytes.error());
    const Path name = file == catalogue.file ? Path(Catalogue::kFileName)
                                             : file.lexically_relative(catalogue.folder);
    if (const Result<> written = replace_file(to / name, *bytes); !written) return written;
  }
  return {};
}

// Students do not get the solutions, so they get what their answers are compared with.
Result<> write_references(const Catalogue& catalogue, const Path& to) {
  std::vector<Exercise> exercises = catalogue.exercises;
  std::erase_if(exercises, [](const Exercise& exercise) {
    return !exercise.runs_host_code && exercise.near_solution.is_empty();
  });
  if (exercises.empty()) return {};
  const Result<Judge> judge = Judge::create(exercises, Tests::Public);
  if (!judge) return std::unexpected(judge.error());
  for (const Exercise& exercise : exercises) {
    if (!judge->can_judge(exercise)) continue;
    const Result<Reference> reference = judge->reference(exercise);
    if (!reference) return std::unexpected(reference.error());
    const Result<> written =
        replace_file(to / exercise.reference().lexically_relative(catalogue.folder),
                     to_json(reference->for_students()));
    if (!written) return written;
  }
  return {};
}

}  // namespace

Result<Workbook> Workbook::create(const Path& folder, const Path& set,
                                  ProgressFile::Notify notify) {
  if (!set.empty()) {
    if (is_workbook(folder) && !is_folder(copied_set(folder))) {
      return failure(tr("{} holds the course's own exercises; give --set a folder of its own",
                        "{} 中是课程自带的练习；使用 --set 时请另选一个目录", folder.string()));
    }
    const Result<Catalogue> catalogue = Catalogue::load(set);
    if (!catalogue) return std::unexpected(catalogue.error());
    Result<> copied = copy_public_files(*catalogue, copied_set(folder));
    if (copied) copied = write_references(*catalogue, copied_set(folder));
    if (!copied) return std::unexpected(copied.error());
  }
  std::error_code error;
  fs::create_directories(folder / kOwnFolder, error);
  if (error)
    return failure(tr("cannot create {}: {}", "无法创建 {}：{}", folder.string(), error.message()));
  return open(folder, {}, std::move(notify));
}

Result<Workbook> Workbook::open(const Path& folder, const Path& set, ProgressFile::Notify notify) {
  Path found = real_path(folder);
  for (; !is_workbook(found); found = found.parent_path()) {
    if (found.has_relative_path() && is_folder(found)) continue;
    return failure(tr("{} is not in a workspace; `warplab learn init DIR` makes one",
                      "{} 不在任何练习目录中；可以用 `warplab learn init 目录` 创建一个",
                      real_path(folder).string()));
  }
  const Path own = is_folder(copied_set(found)) ? copied_set(found) : Catalogue::built_in_folder();
  Result<Catalogue> catalogue = Catalogue::load(set.empty() ? own : set);
  if (!catalogue) return std::unexpected(catalogue.error());
  return Workbook(found, std::move(*catalogue), std::move(notify));
}

Result<unsigned> Workbook::add_missing_files() const {
  unsigned added = 0;
  for (const Exercise& exercise : catalogue_.exercises) {
    const Result<std::string> draft = first_draft(exercise);
    const Result<bool> created =
        draft ? create_file(file_of(exercise), *draft) : std::unexpected(draft.error());
    if (!created) return std::unexpected(created.error());
    if (*created) ++added;
  }
  return added;
}

Result<std::optional<Path>> Workbook::reset(const Exercise& exercise) const {
  const Result<std::string> draft = first_draft(exercise);
  if (!draft) return std::unexpected(draft.error());
  if (const Result<Progress> known = progress_.read(); !known)
    return std::unexpected(known.error());

  std::optional<Path> backup;
  if (std::error_code absent; fs::exists(file_of(exercise), absent)) {
    const Result<std::string> work = read_file(file_of(exercise));
    if (!work) return std::unexpected(work.error());
    if (*work == *draft) return backup;
    const Result<Path> copy = keep_copy(folder_ / "backups" / exercise.file_name(), *work);
    if (!copy) return std::unexpected(copy.error());
    backup = *copy;
  }
  if (const Result<> written = replace_file(file_of(exercise), *draft); !written)
    return std::unexpected(written.error());
  const Result<Progress> marked = progress_.update(
      [&](Progress& progress) { progress.exercises[exercise.name].passed = false; });
  if (!marked) return std::unexpected(marked.error());
  return backup;
}

}  // namespace warplab::teach
