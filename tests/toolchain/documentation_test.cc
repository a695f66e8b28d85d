#include <gmock/gmock.h>

#include "storage/files.h"
#include "storage/text.h"
#include "toolchain/advice/book_code.h"

namespace warplab::toolchain {
namespace {

std::string project_file(const char* name) {
  return read_file(Path(WARPLAB_SOURCE_DIR) / name).value();
}

TEST(BookCode, EveryDroppedNameIsDocumentedAndEveryPromisedOneSupplied) {
  const std::string manual = project_file("docs/compatibility.md");
  const std::string header = project_file("include/warplab/book_code.h");
  for (const DroppedName& dropped : dropped_names()) {
    EXPECT_TRUE(has_word(manual, dropped.name)) << dropped.name;
    if (dropped.macro.empty()) continue;
    EXPECT_TRUE(has_word(header, dropped.name) && has_word(header, dropped.macro)) << dropped.name;
  }
}

TEST(PerThreadStream, ClangRenamesTheCallsThatTheRuntimeExportsTwice) {
  const auto stream_calls = [](const char* file) {
    Strings lines = split(project_file(file), "\n");
    std::erase_if(
        lines, [](const std::string& line) { return !line.starts_with("WARPLAB_STREAM_CALL("); });
    // What follows the suffix is the runtime's own business.
    for (std::string& line : lines) line.resize(line.find_first_of(",)", line.find(',') + 1));
    return lines;
  };
  EXPECT_THAT(stream_calls("include/warplab/per_thread_stream.h"),
              testing::UnorderedElementsAreArray(stream_calls("src/runtime/api/calls.def")));
}

}  // namespace
}  // namespace warplab::toolchain
