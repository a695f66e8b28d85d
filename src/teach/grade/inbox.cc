#include "teach/grade/inbox.h"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <clocale>
#include <fstream>
#include <memory>
#include <set>

#include "support/language.h"
#include "teach/grade/exports.h"
#include "teach/grade/name_encoding.h"
#include "teach/plain_text.h"
#include "teach/scoring.h"

namespace warplab::teach {
namespace {

namespace fs = std::filesystem;
using Kind = InboxItem::Kind;
using Archive = std::unique_ptr<archive, decltype(&archive_read_free)>;

constexpr std::size_t kBlockBytes = 65536;
constexpr std::size_t kMostInnerArchiveBytes = std::size_t{64} << 20;

// What a student's archive may unpack to, with all the archives in it.
struct Allowance {
  i64 bytes = i64{256} << 20;
  i64 entries = 20'000;
  int depth = 3;
};

// libarchive gives names in the locale's encoding, and drops those that it cannot spell there.
class Utf8Locale {
 public:
  Utf8Locale() : previous_(uselocale(locale_)) {}
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;
  ~Utf8Locale() {
    uselocale(previous_);
    if (locale_ != nullptr) freelocale(locale_);
  }

 private:
  locale_t locale_ = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  locale_t previous_;
};

bool is_clutter(const std::string& name) { return name.starts_with('.') || name == "__MACOSX"; }

std::string name_of(archive_entry* entry) {
  const char* name = archive_entry_pathname(entry);
  return name != nullptr ? name : "?";
}

Archive new_reader() {
  Archive reader(archive_read_new(), archive_read_free);
  for (const auto enable : {archive_read_support_format_zip, archive_read_support_format_tar,
                            archive_read_support_format_7zip, archive_read_support_format_rar,
                            archive_read_support_format_rar5, archive_read_support_filter_gzip,
                            archive_read_support_filter_xz}) {
    enable(reader.get());
  }
  return reader;
}

// Starts a reader on an archive, and returns libarchive's status.
using Open = std::function<int(archive*)>;

// libarchive converts from `charset` only the names that a zip does not mark as UTF-8.
Strings names_in_zip(const Open& open, const char* charset) {
  constexpr std::size_t kMostNames = 100'000;
  const Archive reader(archive_read_new(), archive_read_free);
  archive_read_support_format_zip_seekable(reader.get());
  if (charset != nullptr)
    archive_read_set_format_option(reader.get(), "zip", "hdrcharset", charset);
  Strings names;
  if (open(reader.get()) != ARCHIVE_OK) return names;
  for (archive_entry* entry = nullptr; names.size() < kMostNames;) {
    const int status = archive_read_next_header(reader.get(), &entry);
    if (status != ARCHIVE_OK && status != ARCHIVE_WARN) break;
    names.emplace_back(name_of(entry));
  }
  return names;
}

// The names, other than plain ASCII, whose encoding the archive does not state.
Strings unmarked_names(const Open& open) {
  const Strings converted = names_in_zip(open, "ISO-8859-1");
  const std::set<std::string> unchanged(converted.begin(), converted.end());
  Strings names = names_in_zip(open, nullptr);
  std::erase_if(names, [&](const std::string& name) { return unchanged.contains(name); });
  return names;
}

std::unexpected<Error> archive_failure(archive* reader) {
  const char* words = archive_error_string(reader);
  return failure(tr("the archive cannot be read: {}", "无法读取压缩包：{}",
                    on_one_line(words != nullptr ? words : "?")));
}

std::unexpected<Error> too_large() {
  return failure(tr("the archive is too large once unpacked", "压缩包解压后过大"));
}

Result<std::string> read_member(archive* reader, std::size_t most) {
  std::string bytes;
  std::array<char, kBlockBytes> block;
  while (bytes.size() <= most) {
    const la_ssize_t size = archive_read_data(reader, block.data(), block.size());
    if (size < 0) return archive_failure(reader);
    if (size == 0) break;
    bytes.append(block.data(), size);
  }
  return bytes;
}

Result<std::string> read_start_of(const Path& file) {
  std::string bytes(kMostSourceBytes + 1, '\0');
  std::ifstream stream(file, std::ios::binary);
  stream.read(bytes.data(), std::ssize(bytes));
  if (!stream && !stream.eof()) return failure(tr("the file cannot be read", "无法读取这个文件"));
  return bytes.substr(0, stream.gcount());
}

class InboxWalker {
 public:
  InboxWalker(const Inbox& inbox, const VisitItem& visit) : inbox_(inbox), visit_(visit) {}

  Result<> walk_folder(const Path& folder, const Strings& prefix) const {
    std::error_code error;
    std::vector<Path> entries;
    for (fs::directory_iterator at(folder, error), end; !error && at != end; at.increment(error))
      entries.push_back(at->path());
    if (error) return failure(error.message());
    std::ranges::sort(entries);
    Strings names;
    for (const Path& entry : entries) names.push_back(entry.filename());
    const std::string encoding = std::ranges::all_of(names, is_utf8) ? kUtf8 : encoding_for(names);
    for (const Path& entry : entries) {
      Strings path = prefix;
      path.push_back(in_utf8(entry.filename(), encoding));
      const bool is_ignored = std::ranges::find(inbox_.ignored, entry) != inbox_.ignored.end();
      if (!is_clutter(path.back()) && !is_ignored) visit_on_disk(entry, path);
    }
    return {};
  }

  // `allowance` is null for the teacher's own archive.
  Result<> walk_archive_file(const Path& file, const Strings& prefix, Allowance* allowance) const {
    const auto open = [&](archive* reader) {
      return archive_read_open_filename(reader, file.c_str(), kBlockBytes);
    };
    return walk_archive(open, prefix, allowance);
  }

 private:
  std::string encoding_for(const Strings& names) const {
    return inbox_.name_encoding.empty() ? encoding_of(names) : inbox_.name_encoding;
  }

  void report(const Strings& path, const Result<>& outcome) const {
    if (!outcome) visit_({path, Kind::Unreadable, outcome.error().message}, {});
  }

  void report_link(const Strings& path) const {
    report(path, failure(tr("it is a link or a special file", "它是链接或特殊文件")));
  }

  void visit_on_disk(const Path& entry, Strings path) const {
    std::error_code gone;
    const fs::file_type type = fs::symlink_status(entry, gone).type();
    if (type == fs::file_type::directory) {
      visit_({path, Kind::Folder}, {});
      report(path, walk_folder(entry, path));
    } else if (type != fs::file_type::regular) {
      report_link(path);
    } else if (const auto stem = archive_stem(path.back())) {
      path.back() = *stem;
      visit_({path, Kind::Folder}, {});
      Allowance allowance;
      report(path, walk_archive_file(entry, path, &allowance));
    } else {
      visit_({path}, [&] { return read_start_of(entry); });
    }
  }

  Result<> walk_archive(const Open& open, const Strings& prefix, Allowance* allowance) const {
    const Archive owner = new_reader();
    archive* reader = owner.get();
    if (open(reader) != ARCHIVE_OK) return archive_failure(reader);
    Strings unmarked = unmarked_names(open);
    std::ranges::sort(unmarked);
    const std::string encoding = encoding_for(unmarked);
    for (archive_entry* entry = nullptr;;) {
      const int status = archive_read_next_header(reader, &entry);
      if (status == ARCHIVE_EOF) return {};
      if (status < ARCHIVE_WARN) return archive_failure(reader);
      if (allowance != nullptr) {
        const i64 size = std::max<i64>(archive_entry_size(entry), 0);
        if (size > allowance->bytes || --allowance->entries < 0) return too_large();
        allowance->bytes -= size;
      }
      std::string name = name_of(entry);
      if (std::ranges::binary_search(unmarked, name)) name = in_utf8(name, encoding);
      // A tar holds whatever bytes its maker's disk did.
      if (!is_utf8(name)) name = in_utf8(name, encoding_for({name}));
      Strings inner = split(name, "/\\");
      std::erase(inner, ".");
      // A path that climbs out with ".." counts as clutter.
      if (inner.empty() || std::ranges::any_of(inner, is_clutter)) continue;
      Strings path = prefix;
      append(path, inner);
      visit_member(reader, entry, std::move(path), allowance);
    }
  }

  void visit_member(archive* reader, archive_entry* entry, Strings path,
                    Allowance* allowance) const {
    if (archive_entry_filetype(entry) == AE_IFDIR) {
      visit_({path, Kind::Folder}, {});
    } else if (archive_entry_filetype(entry) != AE_IFREG ||
               archive_entry_hardlink(entry) != nullptr) {
      report_link(path);
    } else if (const auto stem = archive_stem(path.back())) {
      path.back() = *stem;
      visit_({path, Kind::Folder}, {});
      Allowance fresh;
      report(path, walk_inner_archive(reader, path, allowance != nullptr ? *allowance : fresh));
    } else {
      visit_({path}, [&] { return read_member(reader, kMostSourceBytes); });
    }
  }

  Result<> walk_inner_archive(archive* outer, const Strings& path, Allowance& allowance) const {
    if (allowance.depth == 0)
      return failure(tr("archives are nested too deeply", "压缩包嵌套过深"));
    const Result<std::string> bytes = read_member(outer, kMostInnerArchiveBytes);
    if (!bytes) return std::unexpected(bytes.error());
    // Its header may have lied about its size.
    allowance.bytes -= std::ssize(*bytes);
    if (bytes->size() > kMostInnerArchiveBytes || allowance.bytes < 0) return too_large();
    const auto open = [&](archive* reader) {
      return archive_read_open_memory(reader, bytes->data(), bytes->size());
    };
    --allowance.depth;
    Result<> walked = walk_archive(open, path, &allowance);
    ++allowance.depth;
    return walked;
  }

  const Inbox& inbox_;
  const VisitItem& visit_;
};

}  // namespace

std::string InboxItem::shown_path() const {
  return on_one_line(fmt::to_string(fmt::join(path, "/")));
}

std::optional<std::string> archive_stem(const std::string& name) {
  for (const std::string_view ending :
       {".zip", ".tar.gz", ".tar.xz", ".tgz", ".tar", ".7z", ".rar"}) {
    if (auto stem = stem_before(name, ending)) return stem;
  }
  return std::nullopt;
}

Result<> walk_inbox(const Inbox& inbox, const VisitItem& visit) {
  const Path& place = inbox.place;
  const Utf8Locale locale;
  const InboxWalker walker(inbox, visit);
  const Path real = real_path(place);
  Result<> walked;
  if (!is_file(real)) {
    walked = walker.walk_folder(real, {});
  } else if (lower_case(place.extension()) == ".cu") {
    visit({{in_utf8(place.filename(), kUtf8)}}, [&] { return read_start_of(real); });
  } else {
    walked = walker.walk_archive_file(real, {}, nullptr);
  }
  return walked ? walked : failure(fmt::format("{}: {}", place.string(), walked.error().message));
}

}  // namespace warplab::teach
