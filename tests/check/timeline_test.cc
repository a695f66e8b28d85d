#include "check/order/timeline.h"

#include <gtest/gtest.h>

namespace warplab::check {
namespace {

TEST(Timeline, ForgetsOnlyTheOldestOperationsAndCountsThemAsOrdered) {
  Timeline timeline;
  const auto run = [&](u64 id, std::vector<u64> after) {
    timeline.submit({.id = id, .after = std::move(after)});
    OperationPtr operation = timeline.start(id);
    timeline.finish(id);
    return operation;
  };
  const OperationPtr first = run(1, {});
  const OperationPtr second = run(2, {1});
  u64 id = 3;
  for (; id <= Timeline::kMostOperations; ++id) run(id, {id - 1});
  const OperationPtr in_another_stream = run(id, {});

  EXPECT_FALSE(timeline.find(1));
  EXPECT_TRUE(timeline.orders(*first, *in_another_stream));
  EXPECT_FALSE(timeline.orders(*second, *in_another_stream));
}

}  // namespace
}  // namespace warplab::check
