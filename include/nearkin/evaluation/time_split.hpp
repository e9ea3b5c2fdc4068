#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "nearkin/core/error.hpp"
#include "nearkin/core/index.hpp"
#include "nearkin/core/random.hpp"
#include "nearkin/data/group_by.hpp"
#include "nearkin/data/merge.hpp"
#include "nearkin/data/rows.hpp"
#include "nearkin/evaluation/split.hpp"

namespace nearkin {

/// Raw rows in two parts, each in its original order and of the original shape.
struct RowSplit {
  Rows train;
  Rows test;
};

struct LastOptions {
  /// How many of each user's rows are tested.
  std::int64_t n = 1;
  /// Orders a user's rows that have the same time.
  std::uint64_t seed = 0;
};

namespace detail {

/// Refuses rows whose times cannot order them.
inline void require_varying_times(const Rows& rows) {
  check(rows);
  const auto first = std::ranges::find_if(rows.time, [](Time time) { return time != no_time; });
  if (first == rows.time.end()) {
    throw DataError{"the rows have no times to split by; name the time column, or split at random"};
  }
  if (std::ranges::all_of(rows.time,
                          [&](Time time) { return time == *first || time == no_time; })) {
    throw DataError{"the rows' time never varies, so it cannot split them; split at random"};
  }
}

template <class IsTest>
[[nodiscard]] RowSplit split_rows(const Rows& rows, IsTest is_test, std::string_view if_no_train) {
  RowSplit split{rows.select([&](std::size_t row) { return !is_test(row); }), rows.select(is_test)};
  if (split.train.empty()) throw DataError{concat("the training side is empty: ", if_no_train)};
  return split;
}

}  // namespace detail

/// Tests on the rows at `time` and later. A row with no time is a training row. Throws `DataError`
/// if the times never vary or a side is empty. Costs O(rows).
[[nodiscard]] inline RowSplit split_after(const Rows& rows, Time time) {
  detail::require_varying_times(rows);
  RowSplit split = detail::split_rows(
      rows, [&](std::size_t row) { return rows.time[row] != no_time && rows.time[row] >= time; },
      "no row is earlier than the cut");
  if (split.test.empty()) {
    throw DataError{"the test side is empty: every row is earlier than the cut"};
  }
  return split;
}

/// Tests on each user's latest `n` rows, which are all of them for a user who has no more. A row
/// with no time is a training row. Throws `DataError` if the times never vary or nothing is left to
/// train on. Costs O(rows).
[[nodiscard]] inline RowSplit split_last(const Rows& rows, const LastOptions& options = {}) {
  detail::require(options.n >= 1, "the number of last rows", options.n, "at least 1");
  detail::require_varying_times(rows);
  // A basket's rows share a time. Their order in the file must not matter, and their order by item
  // would put the same few items on the test side for everyone.
  const std::uint64_t salt = detail::Random{options.seed}.next();
  const auto lateness = [&](std::size_t row) {
    const std::uint64_t pair = (std::uint64_t{rows.user[row]} << 32U) | rows.item[row];
    return std::tuple{rows.time[row], detail::Random{pair ^ salt}.next(), row};
  };
  auto by_user = detail::group_by(
      rows.size(), rows.users, [&](std::size_t row) { return rows.user[row]; },
      [](std::size_t row) { return row; }, {.threads = 1});
  std::vector<bool> is_test(rows.size());
  for (Index user = 0; user < rows.users; ++user) {
    std::size_t* const first = by_user.elements.data() + by_user.offsets[user];
    const std::size_t count = by_user.offsets[user + 1] - by_user.offsets[user];
    const std::size_t tested = detail::at_most(options.n, count);
    std::nth_element(first, first + tested, first + count,
                     [&](std::size_t a, std::size_t b) { return lateness(a) > lateness(b); });
    for (const std::size_t row : std::span{first, tested}) is_test[row] = rows.time[row] != no_time;
  }
  return detail::split_rows(
      rows, [&](std::size_t row) -> bool { return is_test[row]; },
      detail::concat("no user has more than the last ", options.n, " rows"));
}

/// Merges each side on its own, so that a later repeat cannot change a training value. `max_degree`
/// applies to the training side alone.
[[nodiscard]] inline Split merge(const RowSplit& rows, MergeOptions options = {},
                                 const Execution& execution = {}) {
  Ratings train = merge(rows.train, options, execution).ratings;
  options.max_degree = all;
  return {std::move(train), merge(rows.test, options, execution).ratings};
}

}  // namespace nearkin
