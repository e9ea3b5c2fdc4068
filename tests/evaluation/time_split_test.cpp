#include "nearkin/evaluation/time_split.hpp"

#include <algorithm>
#include <vector>

#include "evaluation/cells.hpp"
#include "support/catch.hpp"

namespace nearkin::test {
namespace {

/// User 0 rates item 0 twice, and one row has no time.
Rows timed_rows() {
  return rows_of(3, 3, {{0, 0, 5}, {1, 1, 2}, {0, 0, 1}, {0, 1, 3}, {1, 2, 4}, {2, 2, 0}},
                 {30, 20, 10, 15, -5, no_time});
}

}  // namespace

TEST_CASE("A cut in time tests that time and later, before repeats merge") {
  const RowSplit rows = split_after(timed_rows(), 20);
  CHECK(cells_of(rows.train) == Cells{{0, 0, 1}, {0, 1, 3}, {1, 2, 4}, {2, 2, 0}});
  CHECK(cells_of(rows.test) == Cells{{0, 0, 5}, {1, 1, 2}});
  CHECK(rows.test.time == detail::Buffer<Time>{30, 20});
  const Split split = merge(rows);
  CHECK(cells_of(split.train) == cells_of(rows.train));
  CHECK(cells_of(split.test) == cells_of(rows.test));
}

TEST_CASE("Each user's last rows are tested") {
  CHECK(cells_of(split_last(timed_rows()).test) == Cells{{0, 0, 5}, {1, 1, 2}});
  const RowSplit two = split_last(timed_rows(), {.n = 2});
  CHECK(cells_of(two.train) == Cells{{0, 0, 1}, {2, 2, 0}});
  CHECK(cells_of(two.test) == Cells{{0, 0, 5}, {1, 1, 2}, {0, 1, 3}, {1, 2, 4}});
}

TEST_CASE("The seed, and not the file's order, decides among rows of one time") {
  Cells cells = ones_at();
  cells.emplace_back(0, 20, 1);
  std::vector<Time> times(20, 2);
  times.push_back(1);
  for (int order = 0; order < 2; ++order) {
    const RowSplit split = split_last(rows_of(1, 21, cells, times), {.n = 5, .seed = 7});
    // From SplitMix64 written again in Python.
    CHECK(cells_of(merge(split).test) == ones_at({6, 11, 13, 14, 17}));
    std::reverse(cells.begin(), cells.end());
    std::reverse(times.begin(), times.end());
  }
}

TEST_CASE("Hubs are left out of the training side alone") {
  const RowSplit rows{rows_of(2, 3, {{0, 0, 1}, {0, 1, 1}, {1, 2, 1}}),
                      rows_of(2, 3, {{1, 0, 1}, {1, 1, 1}})};
  const Split split = merge(rows, {.max_degree = 1});
  CHECK(cells_of(split.train) == Cells{{1, 2, 1}});
  CHECK(cells_of(split.test) == cells_of(rows.test));
}

TEST_CASE("A split by time refuses an empty side and times that cannot order the rows") {
  const Cells cells{{0, 0, 1}, {0, 1, 2}};
  const Rows rows = rows_of(1, 2, cells, {1, 2});
  CHECK_THROWS_WITH(split_after(rows, 1), says("training side is empty"));
  CHECK_THROWS_WITH(split_after(rows, 3), says("test side is empty"));
  CHECK_THROWS_WITH(split_last(rows, {.n = all}), says("training side is empty"));
  CHECK_THROWS_WITH(split_last(rows, {.n = 0}), says("last rows is 0"));
  CHECK_THROWS_WITH(split_last(rows_of(1, 2, cells)), says("no times"));
  CHECK_THROWS_WITH(split_last(rows_of(1, 2, cells, {0, 0})), says("never varies"));
  CHECK_THROWS_WITH(split_after(rows_of(1, 2, cells, {7, no_time}), 7), says("never varies"));
  CHECK_THROWS_AS(split_last(rows_of(0, 2, cells, {1, 2})), DataError);
}

}  // namespace nearkin::test
