#include "check/findings/names.h"

#include <gmock/gmock.h>

#include <sstream>

namespace warplab::check {
namespace {

using testing::ElementsAre;

// One file, and the lines on the stack of each allocation, innermost first.
class Program final : public Host {
 public:
  Program(const std::string& source, std::vector<std::vector<u32>> stacks)
      : stacks_(std::move(stacks)) {
    std::istringstream text(source);
    for (std::string line; std::getline(text, line);) source_.push_back(line);
  }

  std::vector<std::string> names() {
    std::set<HostSite> sites;
    for (HostSite site = 0; site < stacks_.size(); ++site) sites.insert(site);
    std::vector<std::string> found;
    for (const HostSite site : sites) {
      const AllocationName name = name_allocation(site, sites, *this);
      found.push_back(name.variable + ':' + std::to_string(name.where.line));
    }
    return found;
  }

  std::vector<SourceLine> lines_of(HostSite site) override {
    std::vector<SourceLine> lines;
    for (const u32 line : stacks_[site]) lines.push_back({"a.cu", line});
    return lines;
  }
  std::string text_of(const SourceLine& line) override {
    return line.line - 1 < source_.size() ? source_[line.line - 1] : "";
  }
  bool owns(u64 /*address*/) override { return false; }
  void report(const report::Finding& /*finding*/) override {}

 private:
  std::vector<std::string> source_;
  std::vector<std::vector<u32>> stacks_;
};

TEST(AllocationName, IsTheVariableOfTheCall) {
  Program program(R"(CHECK(cudaMalloc((void **) &d_in, n * sizeof(float)));
    cudaMallocPitch(reinterpret_cast<void**>(&(image.rows)), &pitch, w, h);
    cudaMalloc(&a, n); cudaMalloc(&b[i], n);
    thrust::device_vector<std::pair<int, int>> keys(n, {}), values(n);
    if (big) cudaMalloc(&x, n); else cudaMalloc(&y, n);
    thrust::sort(keys.begin(), keys.end());)",
                  {{1}, {2}, {3}, {3}, {4}, {4}, {5}, {6}});
  EXPECT_THAT(program.names(), ElementsAre("d_in:1", "image.rows:2", "a:3", "b[i]:3", "keys:4",
                                           "values:4", ":5", ":6"));
}

TEST(AllocationName, IsTheCallersWhereAHelperHandsThePointerOn) {
  Program program(R"(void pin(float** out) { cudaMallocHost(out, n); }
template <class T> T* make(int n) {
  cudaMalloc(&memory, n);
  return static_cast<T*>(memory);
}
float run() {
  cudaMalloc(&d_work, n);
  return sum(d_work);
}
  pin(&staged);
  float *left = make<float>(n), *right = make<float>(n);
  layer.bias = make<float>(n);
  const float total = run();)",
                  {{1, 10}, {3, 11}, {3, 11}, {3, 12}, {7, 13}});
  EXPECT_THAT(program.names(),
              ElementsAre("staged:10", "left:11", "right:11", "layer.bias:12", "d_work:7"));
}

TEST(AllocationName, IsTheObjectsWhereAClassOwnsTheMemory) {
  Program program(R"(explicit Buffer(int n) { cudaMalloc(&data_, n); }
  explicit Buffer(const Values& values) : Buffer(values.size()) { upload(values); }
  Layer(int n) {
    cudaMalloc(&weights, n);
  Model(int n) : first_(n), second_(n) {}
  const gpu::Buffer<int> ping(values), pong(n);
  Layer hidden{n};
  Model model(n);
  pool.emplace_back(n);
  fill<<<1, 32>>>(Buffer<int>(n).data());)",
                  {{1, 6}, {1, 6}, {1, 2, 9}, {4, 7}, {1, 5, 8}, {1, 5, 8}, {1, 10}});
  EXPECT_THAT(program.names(), ElementsAre("ping:6", "pong:6", "pool:9", "hidden.weights:7",
                                           "first_:5", "second_:5", ":10"));
}

TEST(AllocationName, TellsApartObjectsMadeByDifferentConstructors) {
  Program program(R"(explicit Buffer(int n) { cudaMalloc(&data_, n); }
  explicit Buffer(const Values& values) : Buffer(values.size()) { upload(values); }
  Buffer<float> ping(values), pong(values.size());)",
                  {{1, 2, 3}, {1, 3}});
  EXPECT_THAT(program.names(), ElementsAre("ping:3", "pong:3"));
}

}  // namespace
}  // namespace warplab::check
