#include "nearkin/data/dataset.hpp"

#include <cstdint>
#include <limits>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "support/catch.hpp"
#include "support/entries.hpp"

namespace nearkin::test {

TEST_CASE("a dataset is written as a list of ratings", "[dataset]") {
  const Dataset data{{"bob", "Y", 0}, {"al", "X", 4.5}, {"al", "Y", 1}};
  CHECK(entries(data) == "al:X=4.5 al:Y=1 bob:Y=0");
  CHECK(data.ratings().feedback() == Feedback::ratings);
  CHECK(entries(Dataset<>{{"a", "X", 3}}) == "a:X=3");
  STATIC_REQUIRE(!std::is_constructible_v<Rating<>, const char*, const char*>);
  STATIC_REQUIRE(!std::is_constructible_v<Rating<>, int, const char*, int>);
}

TEST_CASE("a dataset takes the host's own rows", "[dataset]") {
  struct Review {
    std::int64_t customer;
    std::string product;
    int stars;
  };
  const std::vector<Review> reviews{{4'000'000'000, "X", 5}, {7, "X", 2}, {0, "Y", 3}};
  const Dataset<std::int64_t, std::string> data{reviews};
  CHECK(entries(data) == "0:Y=3 7:X=2 4000000000:X=5");
  CHECK(data.ratings().users() == 3);

  const std::vector<std::tuple<int, int, float>> tuples{{1, 2, 0.5F}};
  CHECK(entries(Dataset<int>{tuples}) == "1:2=0.5");
  CHECK(entries(Dataset{std::vector<Rating<int>>{{0, 0, 2}}}) == "0:0=2");
}

TEST_CASE("events count once a pair unless weighted", "[dataset]") {
  const auto once = Dataset<int>::from_events({{0, 17}, {0, 17}, {8, 42}});
  CHECK(entries(once) == "0:17=1 8:42=1");
  CHECK(once.ratings().feedback() == Feedback::events);
  CHECK(once.report().repeats == 1);

  const std::vector<std::pair<std::string, std::string>> clicks{{"a", "X"}, {"a", "X"}};
  CHECK(entries(Dataset<>::from_events(clicks, {.weights = EventWeights::raw})) == "a:X=2");
}

TEST_CASE("an id whose every row was dropped is not counted", "[dataset]") {
  const Dataset<> data({{"a", "X", 2}, {"a", "X", -2}, {"b", "Y", 1}, {"c", "Z", 1}},
                       {.feedback = Feedback::events});
  CHECK(entries(data) == "b:Y=1 c:Z=1");
  CHECK(data.users().ids() == std::vector<std::string>{"b", "c"});
  CHECK(data.items().ids() == std::vector<std::string>{"Y", "Z"});
  CHECK(data.report() == MergeReport{.rows = 4, .repeats = 1, .returned = 1});
}

TEST_CASE("a dataset's errors name the ids", "[dataset]") {
  const std::vector<Rating<>> twice{{"a", "X", 1}, {"a", "X", 5}};
  CHECK_THROWS_WITH(Dataset(twice, {.repeats = Repeats::error}),
                    says(R"(user "a", item "X" is in 2 rows)"));
  const std::vector<Rating<int>> infinite{{3, 4, std::numeric_limits<double>::infinity()}};
  CHECK_THROWS_WITH(Dataset{infinite}, says("user 3, item 4 is inf"));
  const Dataset data{twice};
  CHECK_THROWS_AS(Dataset<>(IdMap<>{}, data.items(), data.ratings()), DataError);
}

TEST_CASE("an erased user leaves no trace", "[dataset]") {
  const Dataset data{{"a", "X", 1}, {"b", "X", 2}, {"b", "X", 3}, {"b", "Own", 4}, {"c", "Y", 5}};
  const Dataset never{{"a", "X", 1}, {"c", "Y", 5}};
  const Dataset erased = data.without_users({"b", "stranger"});
  CHECK(entries(erased) == "a:X=1 c:Y=5");
  CHECK(erased.users() == never.users());
  CHECK(erased.items() == never.items());
  CHECK(erased.report() == never.report());
  CHECK(erased.ratings().mean() == 3);
  CHECK(data.users().size() == 3);
  CHECK(data.without_users(data.users().ids()).ratings().size() == 0);
  CHECK(entries(Dataset<int>{{0, 1, 2}, {1, 1, 3}}.without_users({0})) == "1:1=3");
}

TEST_CASE("a builder keeps the order and the times of its rows", "[dataset]") {
  RecordsBuilder builder;
  builder.add("b", "X", 1);
  builder.add("a", "X", 2, 200);
  builder.add("a", "X", 3, 100);
  builder.add("a", "X", 4);
  const Records records = std::move(builder).finish();
  CHECK(records.rows.user == detail::Buffer<Index>{1, 0, 0, 0});
  CHECK(records.rows.time == detail::Buffer<Time>{no_time, 200, 100, no_time});
  CHECK(entries(Dataset{records}) == "a:X=2 b:X=1");
}

TEST_CASE("two sets of records come to share their ids", "[dataset]") {
  const auto one_row = [](int user, int item) {
    RecordsBuilder<int> builder;
    builder.add(user, item, 3);
    return std::move(builder).finish();
  };
  Records train = one_row(9, 5);
  Records test = one_row(2, 5);
  CHECK_THROWS_WITH(train.renumber(test.users, test.items), says("lack 9"));
  share_ids(train, test);
  CHECK(train.users.ids() == std::vector{2, 9});
  CHECK(train.users == test.users);
  CHECK(train.rows.user[0] == 1);
  CHECK(test.rows.user[0] == 0);
  CHECK(merge(test.rows).ratings.users() == 2);
}

}  // namespace nearkin::test
