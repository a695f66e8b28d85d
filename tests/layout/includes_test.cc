// Holds the table of folders in docs/architecture.md.
#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>
#include <regex>
#include <set>
#include <sstream>
#include <string>
#include <vector>

namespace {

namespace fs = std::filesystem;
using Names = std::set<std::string>;

const fs::path kRoot = WARPLAB_SOURCE_DIR;
const fs::path kSources = kRoot / "src";

struct Row {
  std::string folder;
  Names may_include;
};

Names quoted_names(const std::string& text) {
  const std::regex quoted("`(\\w+)`");
  return {std::sregex_token_iterator(text.begin(), text.end(), quoted, 1), {}};
}

std::vector<Row> table_of_folders() {
  std::vector<Row> rows{{"support"}};
  std::ifstream page(kRoot / "docs/architecture.md");
  bool in_section = false;
  for (std::string line; std::getline(page, line);) {
    if (line.starts_with('#')) in_section = line == "## Folders";
    if (!in_section || !line.starts_with("| `")) continue;
    Row& row = rows.emplace_back(line.substr(3, line.find('`', 3) - 3),
                                 quoted_names(line.substr(line.rfind('|', line.size() - 2))));
    row.may_include.insert("support");
  }
  return rows;
}

std::string folder_of(const fs::path& file) {
  return *file.lexically_normal().lexically_relative(kSources).begin();
}

// The folders of src/ that a file includes from, whichever way it spells their paths.
Names folders_included_by(const fs::path& file, std::istream&& text) {
  static const std::regex kInclude(R"(\s*#\s*include\s*["<]([^">]+)[">].*)");
  Names folders;
  for (std::string line; std::getline(text, line);) {
    std::smatch match;
    if (!line.contains("include") || !std::regex_match(line, match, kInclude)) continue;
    for (const fs::path& base : {file.parent_path(), kSources}) {
      if (fs::is_regular_file(base / match.str(1))) folders.insert(folder_of(base / match.str(1)));
    }
  }
  return folders;
}

TEST(Layout, EveryFolderHasOneRowWhichNamesOnlyRowsAboveIt) {
  Names above;
  for (const Row& row : table_of_folders()) {
    EXPECT_THAT(row.may_include, testing::IsSubsetOf(above)) << row.folder;
    EXPECT_TRUE(above.insert(row.folder).second) << row.folder;
  }
  Names folders;
  for (const auto& entry : fs::directory_iterator(kSources)) folders.insert(folder_of(entry));
  EXPECT_EQ(folders, above);
}

TEST(Layout, IncludesPointTheWayThatTheTableSays) {
  for (const Row& row : table_of_folders()) {
    for (const auto& file : fs::recursive_directory_iterator(kSources / row.folder)) {
      if (!file.is_regular_file()) continue;
      Names others = folders_included_by(file, std::ifstream(file.path()));
      others.erase(row.folder);
      EXPECT_THAT(others, testing::IsSubsetOf(row.may_include)) << file.path();
    }
  }
}

TEST(Layout, NoSpellingOfAnIncludeEscapes) {
  std::istringstream text(R"(#include "exec/launch.h"
#  include <runtime/tool.h>  // why
#include "../cli/command.h"
#include <memory>)");
  EXPECT_EQ(folders_included_by(kSources / "gpu/a.cc", std::move(text)),
            (Names{"cli", "exec", "runtime"}));
}

}  // namespace
