#include "toolchain/build.h"

#include "support/environment.h"
#include "support/language.h"
#include "toolchain/advice/diagnosis.h"
#include "toolchain/advice/remedies.h"
#include "toolchain/compilers/toolkit_libraries.h"
#include "toolchain/installation.h"
#include "toolchain/sources/workspace.h"

namespace warplab::toolchain {
namespace {

using report::Message;
using report::Severity;

// Everything that decides the result, except the headers that only the compiler can find. The cache
// checks those itself.
std::string key_of(const BuildRequest& request, const Sources& sources, const Compiler& compiler,
                   const Recipe& recipe) {
  Strings parts{"program 2", absolute_path(request.folder), compiler.facts().title(),
                recipe.target.wanted.name()};
  append(parts, request.inputs);
  append(parts, recipe.flags.nvcc_options);
  for (const char* variable : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH",
                               "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "NVCC_CCBIN"}) {
    parts.push_back(environment_variable(variable));
  }
  for (const SourceFile& file : sources.files()) {
    append(parts, {file.path, file.text});
    if (!file.kind) continue;
    for (const Invocation& step : compiler.compile({file.path, *file.kind}, recipe)) {
      append(parts, step.arguments);
    }
  }
  append(parts, recipe.flags.libraries);
  append(parts, compiler.link({}, {}, {}, recipe).arguments);
  return digest(parts);
}

// A thin archive only names them, and the linker does not list them.
Strings members_if_thin(const Path& file) {
  if (!read_file(file).value_or("").starts_with("!<thin>")) return {};
  return split(run_tool({{"ar", "t", absolute_path(file)}}).value_or(Outcome()).output, "\n");
}

// Everything that the linker says it read, one file on each line after the first.
void add_linked_files(const Path& listing, const Recipe& recipe, const Workspace& workspace,
                      Cache::Origin& origin) {
  for (const std::string& line : split(read_file(listing).value_or(""), "\n")) {
    if (!line.starts_with(' ')) continue;
    Path file = recipe.folder / trimmed(line, " \\");
    // Some linkers escape spaces, and some do not.
    if (!is_file(file)) file = replace_all(file, "\\ ", " ");
    file = workspace.outside(file);
    // warplab's own are loaded anew by each run.
    if (!is_file(file) || is_within(real_path(file), recipe.libraries)) continue;
    if (is_within(real_path(file), "/usr/lib")) {
      origin.tools.push_back(file);
      continue;
    }
    origin.inputs.push_back(file);
    for (const std::string& member : members_if_thin(file)) origin.inputs.emplace_back(member);
  }
}

// Build systems name these by path as well as with -l.
bool is_toolkit_library_file(const Path& file) {
  const std::string name = file.filename();
  return name.starts_with("lib") && is_toolkit_library(name.substr(3, name.find('.') - 3));
}

// In the cache, each message takes a line, and an empty one comes before the diagnostics.
std::string to_cached_text(const Build& result) {
  std::string text;
  for (const Message& message : result.messages) text += report::encode(message) + '\n';
  return text + '\n' + result.diagnostics;
}

Build from_cache(const Cache::Entry& entry, const BuildRequest& request) {
  Build result{Program{entry.file, Path(request.inputs.front()).replace_extension()}};
  std::string_view text = entry.text;
  while (text.contains('\n')) {
    const std::optional<report::Record> record = report::decode(take_until(text, "\n"));
    if (!record || !std::holds_alternative<Message>(*record)) break;
    result.messages.push_back(std::get<Message>(*record));
  }
  result.diagnostics = text;
  return result;
}

std::optional<Message> note_on_target(const BuildRequest& request, const Compiler& compiler,
                                      const Target& target) {
  if (request.flags.architectures.empty() || target.code == target.wanted) return std::nullopt;
  return Message{Severity::Note,
                 tr("{} cannot compile for sm_{} here, so this is compiled for sm_{}",
                    "{} 在这里无法为 sm_{} 编译，因此改用 sm_{}", compiler.facts().title(),
                    target.wanted.name(), target.code.name())};
}

Result<Outcome> compile_units(const std::vector<Unit>& units, const Compiler& compiler,
                              const Recipe& recipe, const Runner& runner) {
  std::vector<Invocation> jobs;
  std::vector<const Unit*> owners;
  for (const Unit& unit : units) {
    for (const Invocation& pass : compiler.compile(unit, recipe)) {
      jobs.push_back(pass);
      owners.push_back(&unit);
    }
  }
  const Result<std::vector<Outcome>> passes = run_all(jobs, runner);
  if (!passes) return std::unexpected(passes.error());

  Outcome all{.succeeded = true};
  // A unit's other passes would only repeat its errors.
  const Unit* failed = nullptr;
  for (std::size_t job = 0; job < jobs.size(); ++job) {
    if (owners[job] == failed) continue;
    all.output += (*passes)[job].output;
    if (!(*passes)[job].succeeded) failed = owners[job];
  }
  all.succeeded = failed == nullptr;
  for (const Unit& unit : units) {
    if (!all.succeeded) break;
    if (const std::string complaint = compiler.review(unit, recipe); !complaint.empty()) {
      return Outcome{false, all.output + complaint};
    }
    const Result<Steps> steps = compiler.finish(unit, recipe);
    if (!steps) return std::unexpected(steps.error());
    const Result<Outcome> finished = run_steps(*steps, runner);
    if (!finished) return finished;
    all = {finished->succeeded, all.output + finished->output};
  }
  return all;
}

Result<Outcome> link_objects(const Strings& objects, const Path& output, const Compiler& compiler,
                             const Recipe& recipe, const Runner& runner) {
  if (recipe.flags.phase == "lib") {
    Invocation archive{.arguments = {"ar", "rcs", output}};
    append(archive.arguments, objects);
    return runner(archive);
  }
  const Result<Path> written = compiler.write_for_link(objects, recipe);
  if (!written) return std::unexpected(written.error());
  return runner(compiler.link(objects, *written, output, recipe));
}

Result<Outcome> compile_and_link(const BuildRequest& request, const Compiler& compiler,
                                 const Recipe& recipe, const Cache& cache, Workspace& workspace,
                                 const Runner& runner) {
  const Path output = workspace.product(recipe.flags);
  Recipe local = workspace.localise(recipe);
  compiler.prepare(workspace.units(), local, cache);
  const Result<Outcome> compiled = compile_units(workspace.units(), compiler, local, runner);
  if (!compiled) return compiled;

  Strings objects;
  for (const Unit& unit : workspace.units()) objects.push_back(unit.object);
  for (const std::string& input : request.inputs) {
    if (is_linker_input_name(input) && !is_toolkit_library_file(input)) {
      objects.push_back(workspace.plain(input));
    }
  }
  Outcome all = *compiled;
  if (all.succeeded && recipe.flags.links()) {
    const Result<Outcome> linked = link_objects(objects, output, compiler, local, runner);
    if (!linked) return linked;
    all = {linked->succeeded, all.output + linked->output};
  }
  all.output = workspace.with_real_paths(all.output);
  return all;
}

Result<Sources> read_sources(const BuildRequest& request, const CompilerFacts& facts) {
  Result<Sources> sources = Sources::read(request.inputs, request.flags);
  if (sources && facts.kind == CompilerKind::Clang) sources->respell_for_clang();
  return sources;
}

Recipe recipe_for(const BuildRequest& request, const CompilerFacts& facts) {
  return {.flags = request.flags,
          .target = choose_target(request.flags.architectures, request.card, facts.architectures),
          .headers = include_folder(),
          .libraries = library_folder(),
          .folder = request.folder,
          .for_checking = request.for_checking,
          .device_only = request.device_only};
}

std::string could_not_compile(const CompilerFacts& facts) {
  return tr("{} could not compile the program", "{} 未能编译这个程序", facts.title());
}

// Leaves the result in the workspace.
Result<Build> make(const BuildRequest& request, const Sources& sources, const Compiler& compiler,
                   Recipe recipe, const Cache& cache, Workspace& workspace) {
  const CompilerFacts& facts = compiler.facts();
  Remedies remedies(sources, facts, recipe);
  if (facts.kind == CompilerKind::Clang) remedies.note_dropped_fields();
  const bool lacks_passes = facts.kind == CompilerKind::Clang && facts.passes.empty();
  if (lacks_passes && sources.find("__cluster_dims__")) {
    return failure(tr("__cluster_dims__ needs nvcc, or a plugin that this {} cannot load",
                      "__cluster_dims__ 需要 nvcc，或者一个插件，而这个 {} 无法加载它",
                      facts.title()));
  }
  Result<Outcome> outcome;
  do {
    outcome = compile_and_link(request, compiler, recipe, cache, workspace, run_tool);
    if (!outcome) return std::unexpected(outcome.error());
  } while (remedies.apply(outcome->output, !outcome->succeeded));

  if (!outcome->succeeded) {
    return Build{failure(explain_failure(outcome->output, sources, facts, recipe.target)
                             .value_or(could_not_compile(facts))),
                 outcome->output};
  }
  Build result{Program{workspace.product(recipe.flags)}, outcome->output, remedies.notes()};
  const bool made_code = !workspace.units().empty() && !recipe.flags.lists_dependencies_only();
  if (auto note = made_code ? note_on_target(request, compiler, recipe.target) : std::nullopt) {
    result.messages.push_back(*note);
  }
  if (made_code && lacks_passes) {
    result.messages.push_back(
        {Severity::Warning,
         tr("warplab has no plugin that this {} can load, so `check` finds less and `profile` may "
            "count more accesses than a GPU makes; use clang 19 from Debian, Ubuntu or conda-forge",
            "warplab 没有这个 {} 能加载的插件，因此 `check` 能发现的问题较少，`profile` "
            "统计的访问可能多于 GPU；请使用 Debian、Ubuntu 或 conda-forge 的 clang 19",
            facts.title())});
  }
  return result;
}

}  // namespace

Result<Build> build(const BuildRequest& request, const Compiler& compiler, const Cache& cache) {
  Cache::Origin origin{.tools = compiler.facts().tools};
  origin.tools.push_back(compiler.facts().passes);
  const Result<Sources> sources = read_sources(request, compiler.facts());
  if (!sources) return std::unexpected(sources.error());
  Recipe recipe = recipe_for(request, compiler.facts());
  const std::string key = key_of(request, *sources, compiler, recipe);
  // Notes are kept in the language that they were written in; a build without any serves both.
  const std::string key_with_notes = digest({key, tr("en", "zh")});
  for (const std::string& known : {key, key_with_notes}) {
    if (const std::optional<Cache::Entry> entry = cache.find(known))
      return from_cache(*entry, request);
  }

  Result<Workspace> workspace = Workspace::create(*sources);
  if (!workspace) return std::unexpected(workspace.error());
  const Path linked = workspace->folder() / "linked.d";
  recipe.flags.linker_options.push_back("--dependency-file=" + linked.native());
  Result<Build> made = make(request, *sources, compiler, recipe, cache, *workspace);
  if (!made || !made->program) return made;

  origin.inputs = workspace->dependencies();
  add_linked_files(linked, recipe, *workspace, origin);
  const Result<Cache::Entry> entry =
      cache.store(made->messages.empty() ? key : key_with_notes,
                  {to_cached_text(*made), made->program->executable}, origin);
  if (!entry) return std::unexpected(entry.error());
  return from_cache(*entry, request);
}

Result<Build> build_in_place(const BuildRequest& request, const Compiler& compiler,
                             const Cache& cache) {
  const CompilerFlags& flags = request.flags;
  const Result<Sources> sources = read_sources(request, compiler.facts());
  if (!sources) return std::unexpected(sources.error());
  Result<Workspace> workspace = Workspace::create(*sources);
  if (!workspace) return std::unexpected(workspace.error());
  if (!flags.links() && !flags.output.empty() && workspace->units().size() > 1) {
    return failure(tr("-o names one object, but there are several sources",
                      "-o 只能指定一个目标文件，而源文件有多个"));
  }
  if ((flags.phase == "cubin" || flags.phase == "fatbin") &&
      compiler.facts().kind == CompilerKind::Clang) {
    return failure(needs_nvcc('-' + flags.phase));
  }
  if (is_source_name(flags.output) && (flags.phase != "E" || is_file(flags.output))) {
    return failure(tr("not writing over the source file {}", "不会覆盖源文件 {}", flags.output));
  }

  Recipe recipe = recipe_for(request, compiler.facts());
  append(recipe.flags.linker_options, {"-rpath", recipe.libraries});
  Result<Build> made = make(request, *sources, compiler, recipe, cache, *workspace);
  if (!made || !made->program) return made;

  const Result<Path> delivered = deliver(flags, *sources, *workspace, made->program->executable);
  if (!delivered) return std::unexpected(delivered.error());
  made->program->executable = *delivered;
  return made;
}

Result<Build> build_alone(const BuildRequest& request, const Compiler& compiler, const Cache& cache,
                          const Runner& runner) {
  Workspace workspace(request.folder, request.inputs);
  Recipe recipe = recipe_for(request, compiler.facts());
  recipe.links_own_libraries = false;
  const Result<Outcome> outcome =
      compile_and_link(request, compiler, recipe, cache, workspace, runner);
  if (!outcome) return std::unexpected(outcome.error());
  Build result{Program{workspace.product(request.flags)}, outcome->output};
  if (!outcome->succeeded) result.program = failure(could_not_compile(compiler.facts()));
  for (const Unit& unit : workspace.units()) {
    for (const Path& file : included_files(unit)) result.included.push_back(request.folder / file);
  }
  return result;
}

}  // namespace warplab::toolchain
