#include "nearkin/evaluation/split.hpp"

#include <cstdint>
#include <vector>

#include "evaluation/cells.hpp"
#include "support/catch.hpp"
#include "support/tastes.hpp"

namespace nearkin::test {

TEST_CASE("The sides of a random split add up to the input, in its shape") {
  const Ratings ratings = ratings_from_tastes(40, 30, 0.2);
  for (const Split& split : {holdout(ratings), holdout_per_user(ratings), Folds{ratings}[4]}) {
    CHECK(cells_of({split.train, split.test}) == cells_of(ratings));
    for (const Ratings& side : {split.train, split.test}) {
      CHECK(side.size() > 0);
      CHECK(side.users() == 40);
      CHECK(side.items() == 30);
    }
  }
  const Split events = holdout(matrix_of(1, 20, ones_at(), Feedback::events));
  CHECK(events.train.feedback() == Feedback::events);
  CHECK(events.test.feedback() == Feedback::events);
}

TEST_CASE("A seed gives the same split on any standard library") {
  // The items come from SplitMix64, selection sampling and Fisher-Yates, written again in Python.
  const Ratings ratings = matrix_of(1, 20, ones_at());
  CHECK(cells_of(holdout(ratings, {.fraction = 0.25, .seed = 7}).test) ==
        ones_at({2, 5, 14, 15, 19}));
  CHECK(cells_of(Folds{ratings, {.count = 4, .seed = 7}}[0].test) == ones_at({0, 4, 10, 13, 17}));
  CHECK(cells_of(holdout_per_user(ratings, {.seed = 1}).test) !=
        cells_of(holdout_per_user(ratings, {.seed = 2}).test));
}

TEST_CASE("Every rating is as likely to be held out") {
  const Ratings ratings = matrix_of(1, 20, ones_at());
  std::vector<int> held(20);
  for (std::uint64_t seed = 0; seed < 1000; ++seed) {
    const Split split = holdout(ratings, {.fraction = 0.25, .seed = seed});
    for (const Index item : split.test.by_user().indices) ++held[item];
  }
  // 250 are expected, with a standard deviation of 14.
  for (const int count : held) CHECK_THAT(count, near(250, 56));
}

TEST_CASE("Folds test every rating once, and differ in size by one at most") {
  const Ratings ratings = matrix_of(1, 20, ones_at());
  const Folds folds{ratings, {.count = 3}};
  REQUIRE(folds.size() == 3);
  CHECK(cells_of({folds[0].test, folds[1].test, folds[2].test}) == ones_at());
  CHECK(folds[0].test.size() == 7);
  CHECK(folds[1].test.size() == 7);
  CHECK(folds[2].test.size() == 6);
  CHECK_THROWS_WITH(folds[3], says("fold is 3"));
}

TEST_CASE("A hold-out by user leaves each tested user something on both sides") {
  Cells cells = ones_at();
  cells.insert(cells.end(), {{1, 0, 1}, {2, 0, 1}, {2, 1, 1}});
  const Ratings ratings = matrix_of(4, 20, cells);
  const auto held = [&](double fraction) {
    const Ratings test = holdout_per_user(ratings, {.fraction = fraction}).test;
    const SparseRows& rows = test.by_user();
    return std::vector{rows.degree(0), rows.degree(1), rows.degree(2), rows.degree(3)};
  };
  CHECK(held(0.2) == std::vector<std::size_t>{4, 0, 1, 0});
  CHECK(held(0.99) == std::vector<std::size_t>{19, 0, 1, 0});
}

TEST_CASE("A hold-out by user tests no more users than its cap") {
  const Split split = holdout_per_user(ratings_from_tastes(40, 30, 0.5), {.max_users = 7});
  int tested = 0;
  for (Index user = 0; user < 40; ++user) tested += split.test.by_user()[user].empty() ? 0 : 1;
  CHECK(tested == 7);
}

TEST_CASE("A random split refuses bad options and an empty side") {
  const Ratings ratings = matrix_of(2, 2, {{0, 0, 1}, {1, 1, 2}});
  CHECK_THROWS_WITH(holdout(ratings, {.fraction = 20}), says("fraction is 20"));
  CHECK_THROWS_WITH(holdout(ratings, {.fraction = 0.1}), says("test side empty"));
  CHECK_THROWS_WITH(holdout(ratings, {.fraction = 0.9}), says("training side empty"));
  CHECK_THROWS_AS(holdout(matrix_of(0, 0, {})), DataError);
  CHECK_THROWS_WITH(holdout_per_user(ratings), says("no user has two"));
  CHECK_THROWS_WITH(holdout_per_user(ratings, {.fraction = 0}), says("fraction is 0"));
  CHECK_THROWS_WITH(holdout_per_user(ratings, {.max_users = 0}), says("max_users is 0"));
  CHECK_THROWS_WITH((Folds{ratings, {.count = 1}}), says("folds is 1"));
  CHECK_THROWS_WITH((Folds{ratings, {.count = 3}}), says("3 folds of 2 ratings"));
}

}  // namespace nearkin::test
