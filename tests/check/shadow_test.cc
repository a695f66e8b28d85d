// The shadow's quick ways, against plain ones, on random accesses.
#include <gtest/gtest.h>

#include <random>
#include <set>

#include "check/shadow/access_history.h"
#include "check/shadow/unset_map.h"

namespace warplab::check {
namespace {

constexpr unsigned kThreads = 40;
// The accesses fall around the edge of a page, in every kind of shadow.
constexpr u64 kFirstByte = 16384 - 1024;
constexpr u64 kArrayBytes = 20000;

struct TestAccess {
  exec::ThreadSet threads = exec::ThreadSet::first_threads(kThreads);
  u32 size = 4;
  u64 base = 0;
  std::vector<i64> offsets = std::vector<i64>(kThreads);
  const Shape* shape = nullptr;

  Span bytes_of(unsigned thread) const {
    return {base + offsets[thread], base + offsets[thread] + size};
  }
  Footprint footprint() const {
    Footprint made{threads,
                   threads.count() == kThreads,
                   size,
                   {base, reinterpret_cast<const u64*>(offsets.data())},
                   shape};
    threads.for_each([&](unsigned thread) { made.span.cover(bytes_of(thread)); });
    return made;
  }
};

// Tiles of one layout, which mostly fit together, and now and then stray by an element or a byte.
class RandomAccesses {
 public:
  explicit RandomAccesses(unsigned seed) : random_(seed) {}

  unsigned below(unsigned limit) { return random_() % limit; }

  TestAccess next() {
    if (!made_.empty() && below(3) == 0) {
      TestAccess again = made_[made_.size() - 1 - below(made_.size()) / 4];
      if (below(2) == 0 && again.threads.lanes(1) != 0) again.threads.remove(0, random_());
      return again;
    }
    TestAccess access{.size = size_};
    const u64 tile = below(8) == 0 ? below(8) : made_.size() % 8;
    access.base = kFirstByte + tile * width_ * size_;
    if (below(8) == 0) access.base += below(2) == 0 ? size_ : 1;
    const bool broadcasts = below(12) == 0;
    for (unsigned thread = 0; thread < kThreads; ++thread) {
      access.offsets[thread] = (thread / width_ * 8 * width_ + (broadcasts ? 0 : thread % width_)) *
                               static_cast<i64>(size_);
    }
    if (below(4) == 0) access.threads.remove(0, random_());
    if (below(8) == 0) access.threads = exec::ThreadSet::first_threads(1);
    if (below(3) != 0) {
      access.shape = shapes_.intern(access.offsets);
    } else if (below(3) == 0) {
      std::swap(access.offsets[below(kThreads)], access.offsets[below(kThreads)]);
    }
    return made_.emplace_back(access);
  }

 private:
  std::mt19937 random_;
  u32 size_ = 1U << below(4);
  unsigned width_ = 1 + below(9);
  Shapes shapes_;
  std::vector<TestAccess> made_;
};

// Every thread that has touched each byte.
class PlainHistory {
 public:
  bool conflicts(const TestAccess& access, const Act& act) {
    bool found = false;
    access.threads.for_each([&](unsigned thread) {
      const Touch ours{act.horizon.turn * kThreads + thread, act.stamp.writes != 0};
      for (u64 byte = access.bytes_of(thread).begin; byte < access.bytes_of(thread).end; ++byte) {
        std::vector<Touch>& touches = touches_[byte];
        for (const Touch theirs : touches) {
          found |= theirs.thread != ours.thread && (theirs.writes || ours.writes);
        }
        touches.push_back(ours);
      }
    });
    return found;
  }

 private:
  struct Touch {
    u64 thread;
    bool writes;
  };
  std::map<u64, std::vector<Touch>> touches_;
};

// The threads and words that the cells suspect.
using Suspects = std::set<std::pair<unsigned, u64>>;

Suspects record_in_cells(AccessHistory& history, const TestAccess& access, const Act& act) {
  Suspects found;
  history.cells().record(access.footprint(), act,
                         [&](unsigned thread, Stamp, u64 byte, const Cell&) {
                           found.emplace(thread, byte / kWordBytes);
                         });
  return found;
}

Act act_of(const TestAccess& access, bool writes, Tick period, Tick turn) {
  return {{.tick = turn, .thread = access.threads.first(), .writes = writes}, {period, turn}};
}

TEST(AccessHistory, LogsNoConflictAndThenSuspectsWhatTheCellsWould) {
  int logged = 0;
  int conflicts = 0;
  for (unsigned seed = 0; seed < 400; ++seed) {
    SCOPED_TRACE(seed);
    RandomAccesses random(seed);
    AccessHistory quick(kArrayBytes);
    AccessHistory slow(kArrayBytes);
    Tick turn = 1;
    for (int launch = 0; launch < 2; ++launch) {
      const Tick period = ++turn;
      quick.begin_period(period, false);
      slow.begin_period(period, false);
      PlainHistory plain;
      for (int step = 0; step < 12; ++step, ++logged) {
        if (random.below(4) == 0) ++turn;
        const TestAccess access = random.next();
        const Act act = act_of(access, random.below(2) == 0, period, turn);
        const bool conflict = plain.conflicts(access, act);
        const Suspects expected = record_in_cells(slow, access, act);
        if (quick.try_log(access.footprint(), act)) {
          ASSERT_FALSE(conflict);
          continue;
        }
        if (!conflict) break;
        ++conflicts;
        ASSERT_EQ(record_in_cells(quick, access, act), expected);
        break;
      }
    }
  }
  EXPECT_GT(logged, 2000);
  EXPECT_GT(conflicts, 400);
}

TestAccess words_from(u64 first, i64 step, Shapes* shapes = nullptr) {
  TestAccess access{.base = first * kWordBytes};
  for (unsigned thread = 0; thread < kThreads; ++thread) {
    access.offsets[thread] = thread * step * kWordBytes;
  }
  if (shapes != nullptr) access.shape = shapes->intern(access.offsets);
  return access;
}

TEST(AccessHistory, LogsColumnsThatAreUpdatedInPlace) {
  Shapes shapes;
  AccessHistory history(kArrayBytes);
  for (Tick column = 0; column < 100; ++column) {
    const TestAccess access = words_from(column, 100, column % 2 == 0 ? &shapes : nullptr);
    for (const bool writes : {false, true, false, true}) {
      ASSERT_TRUE(history.try_log(access.footprint(), act_of(access, writes, 0, 1 + column)));
    }
  }
}

TEST(AccessHistory, LogsAStoreBySomeOfTheThreadsThatHaveRead) {
  Shapes shapes;
  for (Shapes* known : {&shapes, static_cast<Shapes*>(nullptr)}) {
    AccessHistory history(kArrayBytes);
    for (const bool writes : {false, true}) {
      for (const u64 first : {0, 1}) {
        TestAccess access = words_from(first, 2, known);
        if (writes) access.threads.remove(0, 0x0f0f'0f0f);
        EXPECT_TRUE(history.try_log(access.footprint(), act_of(access, writes, 0, 1)));
      }
    }
  }
}

TEST(AccessHistory, LoggedUpdatesMeetWhatComesAfterThem) {
  for (unsigned seed = 0; seed < 100; ++seed) {
    RandomAccesses random(seed);
    AccessHistory quick(kArrayBytes);
    AccessHistory slow(kArrayBytes);
    for (int step = 0; step < 5; ++step) {
      const TestAccess access = random.next();
      Act act = act_of(access, true, 0, 1);
      act.updates = true;
      ASSERT_TRUE(quick.try_log_update(access.footprint(), act));
      slow.cells().record_harmless(access.footprint(), act);
    }
    const TestAccess plain = random.next();
    const Act act = act_of(plain, seed % 2 == 0, 0, 1);
    ASSERT_FALSE(quick.try_log(plain.footprint(), act));
    ASSERT_EQ(record_in_cells(quick, plain, act), record_in_cells(slow, plain, act));
    ASSERT_FALSE(quick.try_log_update(plain.footprint(), act));
  }
}

TEST(AccessHistory, KeepsTheLatestWritesBehindManyLaunchesThatRead) {
  Shapes shapes;
  AccessHistory history(kArrayBytes);
  Tick now = 1;
  for (; now < 4000; ++now) {
    const TestAccess access = words_from(now, 2, &shapes);
    history.begin_period(now, false);
    ASSERT_TRUE(history.try_log(access.footprint(), act_of(access, now == 1, now, now)));
  }
  history.merge_periods();
  const TestAccess read = words_from(1, 2);
  EXPECT_EQ(record_in_cells(history, read, act_of(read, false, 0, now)).size(), kThreads);
}

TEST(AccessHistory, KeepsALaunchThatTheNextOnlyNearlyRepeats) {
  AccessHistory history(kArrayBytes);
  const TestAccess first = words_from(0, 2);
  TestAccess second = first;
  second.offsets[7] += kWordBytes;
  for (Tick now = 1; now < 5; ++now) {
    const TestAccess& access = now == 1 ? first : second;
    history.begin_period(now, false);
    ASSERT_TRUE(history.try_log(access.footprint(), act_of(access, true, now, now)));
  }
  history.merge_periods();
  EXPECT_EQ(record_in_cells(history, first, act_of(first, false, 0, 5)).size(), kThreads);
}

TEST(Cells, LeaveOutOnlyReadsOfWhatTwoBlocksHaveRead) {
  const TestAccess table = words_from(0, 1);
  Cells cells(kThreads * kWordBytes);
  const auto readers_of_first_word = [&] {
    std::set<Tick> turns;
    cells.any_stamp({0, 1}, [&](Stamp stamp, u64) {
      turns.insert(stamp.tick);
      return false;
    });
    return turns;
  };
  for (const Tick turn : {1, 1, 1, 2, 3}) {
    cells.record_read_unless_known(table.footprint(), act_of(table, false, 1, turn));
  }
  EXPECT_EQ(readers_of_first_word(), (std::set<Tick>{1, 2}));

  cells.begin_period();
  for (const Tick turn : {4, 5, 6}) {
    cells.record_read_unless_known(table.footprint(), act_of(table, false, 4, turn));
  }
  EXPECT_EQ(readers_of_first_word(), (std::set<Tick>{4, 5}));
}

TEST(UnsetMap, SetsExactlyTheBytesOfAFootprint) {
  for (unsigned seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    RandomAccesses random(seed);
    UnsetMap map(kArrayBytes, true);
    std::vector<char> is_set(kArrayBytes);
    Span touched;
    for (int step = 0; step < 12; ++step) {
      const TestAccess access = random.next();
      const bool writes = random.below(3) != 0;
      bool all_set = true;
      access.threads.for_each([&](unsigned thread) {
        const Span bytes = access.bytes_of(thread);
        touched.cover(bytes);
        for (u64 byte = bytes.begin; byte < bytes.end; ++byte) {
          if (writes) is_set[byte] = 1;
          all_set &= is_set[byte] != 0;
        }
      });
      if (writes) map.set(access.footprint());
      ASSERT_EQ(map.all_set(access.footprint()), all_set);
    }
    for (u64 byte = touched.begin - 1; byte <= touched.end; ++byte) {
      ASSERT_EQ(map.get(byte, 1) == kSet, is_set[byte] != 0) << byte;
    }
  }
}

}  // namespace
}  // namespace warplab::check
