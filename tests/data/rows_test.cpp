#include "nearkin/data/rows.hpp"

#include <cmath>
#include <cstddef>
#include <limits>
#include <map>
#include <random>
#include <utility>

#include "nearkin/data/merge.hpp"
#include "support/catch.hpp"

namespace nearkin::test {
namespace {

Rows rows_of_one_pair(const detail::Buffer<float>& values) {
  const detail::Buffer<Index> zeros(values.size(), 0);
  return {.users = 1, .items = 1, .user = zeros, .item = zeros, .value = values};
}

float merged_value(const Rows& rows, const MergeOptions& options) {
  return merge(rows, options).ratings.by_user().values.at(0);
}

}  // namespace

TEST_CASE("repeats merge by the chosen rule", "[rows]") {
  Rows rows = rows_of_one_pair({1, 5, 3});
  CHECK(merged_value(rows, {}) == 3);
  CHECK(merged_value(rows, {.repeats = Repeats::sum}) == 9);
  CHECK(merged_value(rows, {.repeats = Repeats::max}) == 5);
  CHECK(merged_value(rows_of_one_pair({1, 4}), {.repeats = Repeats::mean}) == 2.5);
  CHECK_THROWS_WITH(merge(rows, {.repeats = Repeats::error}), says("user 0, item 0 is in 3 rows"));
  CHECK(merge(rows).report == MergeReport{.rows = 3, .repeats = 2});

  rows.time = {20, 20, 10};
  CHECK(merged_value(rows, {}) == 5);
  rows.time = {-5, no_time, no_time};
  CHECK(merged_value(rows, {}) == 1);
}

TEST_CASE("events add up, and are then weighted", "[rows]") {
  const Rows rows = rows_of_one_pair({1, 5});
  const Feedback events = Feedback::events;
  CHECK(merged_value(rows, {events}) == 1);
  CHECK(merged_value(rows, {events, EventWeights::raw}) == 6);
  CHECK_THAT(merged_value(rows, {events, EventWeights::log}), near(std::log(7.0)));
  CHECK(merged_value(rows, {events, EventWeights::raw, Repeats::max}) == 5);
  CHECK_THROWS_AS(merge(rows, {.weights = EventWeights::raw}), InvalidArgument);
}

TEST_CASE("a returned purchase is dropped and reported", "[rows]") {
  using Values = detail::Buffer<float>;
  for (const Values& values : {Values{2, -2}, Values{0}, Values{-1}, Values{0.1F, 0.4F, -0.5F}}) {
    const Merged merged = merge(rows_of_one_pair(values), {Feedback::events});
    CHECK(merged.ratings.size() == 0);
    CHECK(merged.ratings.users() == 1);
    CHECK(merged.report.returned == 1);
  }
  CHECK(merged_value(rows_of_one_pair({16'000'001, -16'000'000}), {Feedback::events}) == 1);
  CHECK(merged_value(rows_of_one_pair({0}), {}) == 0);
}

TEST_CASE("hubs are left out and reported", "[rows]") {
  // User 0 has all three items, and item 0 all three users.
  const Rows rows{.users = 3,
                  .items = 3,
                  .user = {0, 0, 0, 1, 2, 2, 2},
                  .item = {0, 1, 2, 0, 0, 2, 2},
                  .value = {1, 1, 1, 1, 1, 1, 4}};
  const Merged merged = merge(rows, {.max_degree = 2});
  CHECK(merged.report ==
        MergeReport{.rows = 7, .repeats = 1, .hub_users = 1, .hub_items = 1, .hub_entries = 5});
  CHECK(merged.ratings.size() == 1);
  CHECK(merged.ratings.by_user()[2].values[0] == 4);
  CHECK(merge(rows, {.max_degree = 3}).ratings.size() == 6);
  CHECK_THROWS_WITH(merge(rows, {.max_degree = 0}), says("max_degree is 0"));
}

TEST_CASE("rows that make no matrix are refused", "[rows]") {
  CHECK_THROWS_WITH(merge({.users = 1, .items = 1, .user = {1}, .item = {0}, .value = {1}}),
                    says("row 0 has user 1"));
  CHECK_THROWS_AS(merge({.users = 1, .items = 1, .user = {0}, .item = {0}}), DataError);
  const float nan = std::numeric_limits<float>::quiet_NaN();
  CHECK_THROWS_AS(merge(rows_of_one_pair({nan}), {Feedback::events}), DataError);
  CHECK_THROWS_AS(merge(rows_of_one_pair({1, nan, 2})), DataError);
  CHECK_THROWS_AS(merge(rows_of_one_pair({1e9, 1e9}), {.repeats = Repeats::sum}), DataError);
}

TEST_CASE("a selection keeps the shape, the order and the times", "[rows]") {
  Rows rows = rows_of_one_pair({1, 2, 3});
  rows.time = {30, 10, 20};
  const Rows late = rows.select([&](std::size_t row) { return rows.time[row] >= 20; });
  CHECK(late.users == 1);
  CHECK(late.value == detail::Buffer<float>{1, 3});
  CHECK(late.time == detail::Buffer<Time>{30, 20});
}

TEST_CASE("merging agrees with a map on any number of threads", "[rows]") {
  std::mt19937 random{7};
  Rows rows{.users = 90, .items = 70};
  std::map<std::pair<Index, Index>, float> expected;
  for (int row = 0; row < 200'000; ++row) {
    rows.user.push_back(static_cast<Index>(random() % rows.users));
    rows.item.push_back(static_cast<Index>(random() % rows.items));
    rows.value.push_back(static_cast<float>(row));
    expected[{rows.user.back(), rows.item.back()}] = rows.value.back();
  }
  for (const int threads : {1, 2, 8}) {
    const Ratings ratings = merge(rows, {}, {.threads = threads}).ratings;
    std::map<std::pair<Index, Index>, float> found;
    for (Index user = 0; user < ratings.users(); ++user) {
      const VectorView row = ratings.by_user()[user];
      for (std::size_t at = 0; at < row.size(); ++at)
        found[{user, row.indices[at]}] = row.values[at];
    }
    CHECK((found == expected));
  }
}

}  // namespace nearkin::test
