#include <algorithm>
#include <memory>

#include "cli/options.h"
#include "cli/session.h"
#include "report/json_fields.h"
#include "report/profiles/html.h"
#include "report/profiles/json.h"
#include "report/profiles/log.h"
#include "report/profiles/text.h"
#include "report/source_file.h"
#include "source/lexer.h"
#include "storage/files.h"
#include "toolchain/card_peaks.h"

namespace warplab::cli {
namespace {

using report::ProfileSummary;
using Baselines = std::vector<report::Baseline>;

constexpr u32 kDefaultSampleBlocks = 256;
// Up to about a megabyte of them, a report may as well stay simple to read.
constexpr u64 kMostRepeatsInFull = 250;

struct ProfileOptions {
  ProgramOptions program{report::Command::Profile};
  bool samples = false;
  report::ProfileSettings settings;
  Strings baselines;

  const std::string& kernel() const { return program.settings.focus.kernel; }
};

Result<ProfileSummary> load_report(const std::string& file, const std::string& kernel_filter) {
  const Result<std::string> text = read_file(file);
  if (!text) return std::unexpected(text.error());
  Result<ProfileSummary> summary = report::read_saved_profile(*text, kernel_filter);
  if (!summary) {
    return failure(tr("cannot use {} as a saved profile: {}", "无法把 {} 用作已保存的性能报告：{}",
                      file, summary.error().message));
  }
  if (!text->contains("\"incomplete\"")) return summary;
  const report::Json why = report::Json::parse(*text).value("incomplete", report::Json());
  if (const std::string cause = report::read_text(why, "message"); !cause.empty())
    Terminal().warn(tr("{} is incomplete: {}", "{} 不完整：{}", file, cause));
  return summary;
}

Result<Baselines> load_reports(const Strings& files, const std::string& kernel_filter) {
  Baselines reports;
  for (const std::string& file : files) {
    Result<ProfileSummary> loaded = load_report(file, kernel_filter);
    if (!loaded) return std::unexpected(loaded.error());
    reports.push_back({file, std::move(*loaded)});
  }
  return reports;
}

std::string why_empty(const std::string& kernel_filter) {
  if (kernel_filter.empty()) {
    return tr("no kernel ran, so there is none to profile", "没有核函数运行，因此没有可分析的内容");
  }
  return tr("no kernel with '{}' in its name ran; leave out --kernel to see their names",
            "没有运行过名字包含“{}”的核函数；去掉 --kernel 即可看到所有名字", kernel_filter);
}

// Writes a profile as text and, if asked, as a page. The view gets its peaks and source here.
void present(report::ProfileView view, Outputs& outputs, bool explains_emptiness = true) {
  const ProfileSummary& summary = view.summary;
  view.peaks = toolchain::peaks_of(summary.gpu());
  view.source = outputs.source;
  const bool libraries_suffice = !summary.library_calls().empty() && view.kernel_filter.empty();
  if (summary.kernels().empty() && !libraries_suffice && explains_emptiness)
    outputs.show({report::Severity::Warning, why_empty(view.kernel_filter)});
  if (!summary.kernels().empty() || summary.activity_count() != 0) {
    outputs.terminal.print(report::profile_text(view, outputs.terminal.has_colour()));
  }
  if (outputs.html) outputs.write_page(report::profile_html(view, course_address()));
}

// The library's functions are inlined without a trace, so only the source can name them.
std::string culprit_of(const report::Estimate& estimate, const report::SourceLookup& lines_of) {
  if (!estimate.where) return "";
  const auto lines = lines_of(estimate.where->file);
  const u32 index = estimate.where->line - 1;
  if (index >= lines.size()) return "";
  return report::culprit_in(source::code_only(lines[index]), estimate.cause);
}

class ProfileReporter final : public Reporter {
 public:
  ProfileReporter(const gpu::Gpu& card, const report::ProfileLog& log, Baselines baselines,
                  report::Focus chosen)
      : card_(card), log_(log), baselines_(std::move(baselines)), chosen_(std::move(chosen)) {}

  int finish(int program_status, Outputs& outputs) override {
    ProfileSummary summary{std::string(card_.name)};
    const bool shortens = outputs.json.is_wanted() && log_.count_repeats() > kMostRepeatsInFull;
    if (shortens) outputs.json.set_schema(report::kSchemaWithRepeats);
    log_.read(
        [&](report::LoggedLaunch& logged, bool repeats) {
          auto& [launch, json, first] = logged;
          if (!repeats) launch.estimate.culprit = culprit_of(launch.estimate, outputs.source);
          if (!repeats && !launch.estimate.culprit.empty()) json = report::to_json(launch);
          summary.add(launch);
          outputs.json.add_launch(repeats && shortens ? report::repeat_json(launch, first) : json);
        },
        [&](const report::Activity& activity) { summary.add(activity); });
    // The session has said so if --launch matched nothing.
    present({.summary = summary, .baselines = baselines_, .kernel_filter = chosen_.kernel}, outputs,
            chosen_.launch == 0);
    if (outputs.json.is_wanted()) {
      outputs.json.set_field("metric_kinds", report::metric_kinds_json());
      outputs.json.set_field("program", report::program_json(summary));
      outputs.json.set_field("timeline", report::timeline_json(summary));
    }
    return program_status;
  }

 private:
  const gpu::Gpu& card_;
  const report::ProfileLog& log_;
  Baselines baselines_;
  report::Focus chosen_;
};

// The last is shown again, and compared with those before it.
Result<int> show_saved(const ProfileOptions& options, std::span<const report::Baseline> reports) {
  const ProgramOptions& program = options.program;
  if (!program.json.empty()) {
    return failure(tr("--json needs a program to run, not a saved report",
                      "--json 需要运行程序，不能用于已保存的报告"));
  }
  if (program.settings.focus.launch != 0) {
    return failure(tr("--launch needs a program to run, not a saved report",
                      "--launch 需要运行程序，不能用于已保存的报告"));
  }
  Outputs outputs;
  if (!program.html.empty()) {
    Result<OutputFile> page = OutputFile::open(program.html);
    if (!page) return std::unexpected(page.error());
    outputs.html = std::move(*page);
  }
  present({.summary = reports.back().summary,
           .baselines = reports.first(reports.size() - 1),
           .file = reports.back().file,
           .kernel_filter = options.kernel()},
          outputs);
  const Result<> closed = outputs.html ? outputs.html->close() : Result<>();
  return closed ? Result<int>(0) : std::unexpected(closed.error());
}

Option sample_blocks_option(u32& into) {
  return count_option(
      "--sample-blocks",
      tr("like --sample, with this many blocks", "同 --sample，但运行这么多个线程块"), into, 1);
}

// `--sample 64` is what many will type for `--sample-blocks 64`.
Result<> take_sample_size(ProfileOptions& options, Strings& words) {
  const auto is_number = [](const std::string& word) {
    return word.find_first_not_of("0123456789") == std::string::npos && !is_file(word);
  };
  if (options.settings.sample_blocks == 0) options.settings.sample_blocks = kDefaultSampleBlocks;
  const auto number = std::ranges::find_if(words, is_number);
  if (number == words.end()) return {};
  const Result<> taken = sample_blocks_option(options.settings.sample_blocks).apply(*number);
  if (!taken) return failure("--sample: " + taken.error().message);
  words.erase(number);
  return {};
}

Result<int> profile(ProfileOptions options, Arguments arguments) {
  report::ProfileSettings& settings = options.settings;
  if (options.samples) {
    const Result<> taken = take_sample_size(options, arguments.words);
    if (!taken) return std::unexpected(taken.error());
  }

  // A shell expands `--compare *.json` into further words.
  const auto is_report = [](const std::string& word) { return word.ends_with(".json"); };
  Strings& words = arguments.words;
  if (!options.baselines.empty() || std::ranges::all_of(words, is_report)) {
    std::ranges::copy_if(words, std::back_inserter(options.baselines), is_report);
    std::erase_if(words, is_report);
  }
  // Read first, since --json may name one of the same files.
  Result<Baselines> baselines = load_reports(options.baselines, options.kernel());
  if (!baselines) return std::unexpected(baselines.error());
  if (words.empty() && !baselines->empty()) return show_saved(options, *baselines);
  const Result<const gpu::Gpu*> card = card_named(options.program.settings.gpu);
  if (!card) return std::unexpected(card.error());
  const Result<report::ProfileLog> log = report::ProfileLog::create();
  if (!log) return std::unexpected(log.error());
  settings.log = log->path();
  settings.export_to_environment();
  ProfileReporter reporter(**card, *log, std::move(*baselines),
                           options.program.settings.watched_launches());
  return run_session(options.program, arguments, reporter);
}

}  // namespace

Command profile_command() {
  const auto options = std::make_shared<ProfileOptions>();
  Command command = program_command(
      options->program, tr("run a CUDA program, and show its counters and what limits each kernel",
                           "运行 CUDA 程序，给出计数器以及每个核函数的瓶颈"));
  command.options.insert(
      command.options.end(),
      {switch_option("--sample",
                     tr("run only {} blocks of a larger grid, and scale the figures",
                        "较大的网格只运行 {} 个线程块，再按比例放大数值", kDefaultSampleBlocks),
                     options->samples),
       sample_blocks_option(options->settings.sample_blocks),
       list_option("--compare", "FILE.json",
                   tr("show what changed since reports saved with --json; it takes several",
                      "与用 --json 保存的报告比较，显示变化；可以给出多份"),
                   options->baselines)});
  command.execute = [options](const Arguments& arguments) { return profile(*options, arguments); };
  return command;
}

}  // namespace warplab::cli
