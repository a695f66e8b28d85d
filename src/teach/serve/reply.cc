#include "teach/serve/reply.h"

#include <algorithm>
#include <filesystem>
#include <ranges>

#include "report/profiles/html.h"
#include "report/profiles/json.h"
#include "storage/text.h"
#include "support/language.h"
#include "teach/plain_text.h"
#include "teach/verdict_json.h"
#include "toolchain/card_peaks.h"

namespace warplab::teach {
namespace {

using report::Json;

// Of each end of the output.
constexpr std::size_t kShownBytes = 32 << 10;

// The report comes last, so the end is kept too.
std::string both_ends(std::string_view text) {
  if (text.size() <= 2 * kShownBytes) return printable(text);
  return printable(text.substr(0, kShownBytes)) +
         tr("\n[{} bytes are left out]\n", "\n[此处省略了 {} 字节]\n",
            text.size() - 2 * kShownBytes) +
         printable(text.substr(text.size() - kShownBytes));
}

std::string base64_of(std::string_view bytes) {
  constexpr std::string_view kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    const std::size_t present = std::min<std::size_t>(bytes.size() - at, 3);
    u32 group = 0;
    for (std::size_t index = 0; index < present; ++index) {
      group |= u32{static_cast<u8>(bytes[at + index])} << (16 - 8 * index);
    }
    for (std::size_t index = 0; index < 4; ++index) {
      text += index <= present ? kDigits[(group >> (18 - 6 * index)) & 63] : '=';
    }
  }
  return text;
}

// Null if the command was stopped before it had written all of it.
Json report_in(const std::string& text) {
  Json report = Json::parse(text, nullptr, /*allow_exceptions=*/false);
  return report.is_object() ? report : Json();
}

Json unless_empty(std::string_view text) { return text.empty() ? Json() : Json(text); }

// Its links lead to the course's own root.
std::string profile_page(const Verdict& verdict, std::string_view source) {
  const Result<report::ProfileSummary> summary = report::read_saved_profile(verdict.profile, "");
  if (!summary) return "";
  std::vector<std::string> lines;
  for (const auto line : std::views::split(source, '\n')) {
    lines.push_back(printable(std::string_view(line.begin(), line.end())));
  }
  const std::string name = verdict.exercise + ".cu";
  std::string scratch_path = name;
  const auto lines_of = [&](const std::string& file) {
    if (std::filesystem::path(file).filename() != name) return std::span<const std::string>();
    scratch_path = file;
    return std::span<const std::string>(lines);
  };
  const report::ProfileView view{
      .summary = *summary, .peaks = toolchain::peaks_of(summary->gpu()), .source = lines_of};
  std::string page = report::to_html(report::profile_html(view, ""), "");
  return replace_all(std::move(page), report::escape_markup(scratch_path), name);
}

}  // namespace

std::string example_reply(const ProgramResults& results) {
  Json pictures = Json::array();
  for (const auto& [name, bytes] : results.pictures) {
    pictures.push_back({{"name", name}, {"png", base64_of(bytes)}});
  }
  return report::to_line({{"schema", 1},
                          {"status", results.status},
                          {"stopped", unless_empty(results.stopped)},
                          {"output", both_ends(results.output)},
                          {"report", report_in(results.report)},
                          {"html", unless_empty(results.html)},
                          {"ptx", unless_empty(results.ptx)},
                          {"pictures", pictures}});
}

std::string verdict_reply(const Verdict& verdict, std::string_view source) {
  return report::to_line({{"schema", 1},
                          {"output", both_ends(to_text(verdict, source, /*colour=*/false))},
                          {"report", report_in(verdict.profile)},
                          {"html", unless_empty(profile_page(verdict, source))},
                          {"verdict", verdict_json(verdict)}});
}

std::string stopped_reply(std::string_view why) {
  return report::to_line({{"schema", 1}, {"stopped", why}, {"output", ""}});
}

std::string refusal_reply(const Refusal& refusal) {
  return report::to_line({{"schema", 1}, {"error", refusal.code}, {"message", refusal.message}});
}

std::string printed_notice(std::string_view text) {
  return report::to_line({{"printed", printable(text)}});
}

}  // namespace warplab::teach
