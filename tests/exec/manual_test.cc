#include <gmock/gmock.h>

#include <algorithm>
#include <fstream>

#include "exec/instructions/table.h"

namespace warplab::exec {
namespace {

TEST(Manual, ListsExactlyTheSupportedOpcodes) {
  std::ifstream manual(WARPLAB_SOURCE_DIR "/docs/compatibility.md");
  std::string line;
  while (std::getline(manual, line) && line != "| Instructions | Opcodes |") {
  }
  std::vector<std::string> listed;
  while (std::getline(manual, line) && line.starts_with('|')) {
    for (std::size_t open = line.find('`'); open != std::string::npos;) {
      const std::size_t close = line.find('`', open + 1);
      listed.push_back(line.substr(open + 1, close - open - 1));
      open = line.find('`', close + 1);
    }
  }
  std::ranges::sort(listed);
  EXPECT_THAT(listed, testing::ElementsAreArray(supported_opcodes()));
}

}  // namespace
}  // namespace warplab::exec
