#include "storage/cache.h"

#include <gtest/gtest.h>

namespace warplab::toolchain {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

class CacheTest : public testing::Test {
 protected:
  Path write(const std::string& name, const std::string& text) {
    EXPECT_TRUE(write_file(folder_.path() / name, text));
    return folder_.path() / name;
  }

  TemporaryFolder folder_ = TemporaryFolder::create().value();
  Cache cache_{folder_.path() / "cache", /*capacity=*/1000};
};

TEST(Digest, DependsOnWhereEachPartEnds) { EXPECT_NE(digest({"ab", "c"}), digest({"a", "bc"})); }

TEST_F(CacheTest, ARelativeFolderIsFixedWhenItIsOpened) {
  setenv("WARPLAB_CACHE_DIR", fs::relative(folder_.path()).c_str(), 1);
  EXPECT_EQ(Cache::open()->folder(), real_path(folder_.path() / "v1"));
  unsetenv("WARPLAB_CACHE_DIR");
}

TEST_F(CacheTest, ReturnsWhatWasStored) {
  EXPECT_FALSE(cache_.find("key"));
  ASSERT_TRUE(cache_.store("key", {"two\n\nparts", write("program", "bytes")}, {}));
  const Cache::Entry entry = cache_.find("key").value();
  EXPECT_EQ(entry.text, "two\n\nparts");
  EXPECT_EQ(read_file(entry.file).value(), "bytes");
  EXPECT_TRUE(is_executable(entry.file));
}

TEST_F(CacheTest, AnInputCountsByItsContents) {
  ASSERT_TRUE(cache_.store("key", {}, {.inputs = {write("a b.h", "one")}}));
  fs::rename(write("copy", "one"), folder_.path() / "a b.h");
  EXPECT_TRUE(cache_.find("key"));
  fs::rename(write("copy", "two"), folder_.path() / "a b.h");
  EXPECT_FALSE(cache_.find("key"));
}

TEST_F(CacheTest, AReplacedToolOutdatesItsWork) {
  ASSERT_TRUE(cache_.store("key", {}, {.tools = {write("cc", "old")}}));
  EXPECT_TRUE(cache_.find("key"));
  write("cc", "newer");
  EXPECT_FALSE(cache_.find("key"));
}

TEST_F(CacheTest, WorkOnAnInputThatChangedMeanwhileIsNotReused) {
  const auto started = std::chrono::system_clock::now() - 1min;
  ASSERT_TRUE(cache_.store("key", {}, {.inputs = {write("a.h", "")}, .started = started}));
  EXPECT_FALSE(cache_.find("key"));
}

TEST_F(CacheTest, ADamagedEntryIsAMiss) {
  const Cache::Entry entry = cache_.store("key", {"", write("program", "bytes")}, {}).value();
  fs::resize_file(entry.file, 2);
  EXPECT_FALSE(cache_.find("key"));
  write("cache/key.entry", "-\n1:2");
  EXPECT_FALSE(cache_.find("key"));
}

TEST_F(CacheTest, TheLeastRecentlyUsedMakeRoom) {
  ASSERT_TRUE(cache_.store("unused", {std::string(600, 'a')}, {}));
  ASSERT_TRUE(cache_.store("used", {std::string(600, 'b')}, {}));
  for (const auto& file : fs::directory_iterator(cache_.folder())) {
    fs::last_write_time(file, fs::file_time_type::clock::now() - 1h);
  }
  EXPECT_TRUE(cache_.find("used"));
  ASSERT_TRUE(cache_.store("new", {}, {}));
  EXPECT_FALSE(cache_.find("unused"));
  EXPECT_TRUE(cache_.find("used"));
}

}  // namespace
}  // namespace warplab::toolchain
