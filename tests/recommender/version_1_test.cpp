// version-1.nearkin was saved by the first release, and is never to be written again: every later
// one must open it and answer the same. Its ratings, below, are made up.

#include "recommender/answers.hpp"
#include "support/catch.hpp"

namespace nearkin::test {

TEST_CASE("a file of version 1 opens whole", "[model_file]") {
  const Dataset data{{"a", "X", 5}, {"a", "Y", 3}, {"b", "X", 4}, {"b", "Y", 3},
                     {"b", "Z", 2}, {"c", "X", 1}, {"c", "Z", 5}, {"c", "W", 3}};
  const auto old = Recommender<>::load(NEARKIN_TESTS_DIR "/recommender/version-1.nearkin");
  CHECK(old.summary() == DataSummary{.users = 3, .items = 4, .ratings = 8, .mean = 3.25});
  CHECK(old.data().users() == data.users());
  CHECK(old.data().items() == data.items());
  CHECK(old.data().ratings().by_user().indices == data.ratings().by_user().indices);
  CHECK(old.data().ratings().by_user().values == data.ratings().by_user().values);
  const Recipes recipes = old.recipe();

  SECTION("user-user by Jaccard, around the means, with a damping of 0.5") {
    CHECK(recipes[Job::predict]->similarity == Similarity::jaccard);
    // a's mean is 4. b, at 2/3, is 1 below their own; c, at 1/4, is 2 above.
    const double expected = 4 + (-2.0 / 3 + 2.0 / 4) / (2.0 / 3 + 1.0 / 4 + 0.5);
    CHECK_THAT(old.predict("a", "Z").value, near(expected));
    CHECK_THAT(old.predict({.ratings = {{"X", 5}, {"Y", 3}}}, "W").value, near(4));
  }

  SECTION("Ease over every item, with a lambda of 1") {
    CHECK(recipes[Job::recommend]->lambda == 1);
    // Z from W, X and Y: [2 1 0; 1 4 2; 0 2 3] w = (1, 2, 1), so w = (4, 5, 1) / 13.
    const Reasons<> why = old.explain_recommendation("a", "Z");
    REQUIRE(listed(why.items) == "X Y");
    CHECK_THAT(why.items[0].similarity, near(5.0 / 13));
    CHECK_THAT(why.items[1].similarity, near(1.0 / 13));
    const Picks<> picks = old.recommend("a", {.n = 1});
    REQUIRE(listed(picks) == "Z");
    CHECK_THAT(picks[0].score, near(5.0 / 13 + 0.5 / 13));
  }

  SECTION("ALS with one factor, where a cosine is 1 or -1") {
    const Factors& factors = old.models()[Job::similar].get_if<MatrixFactorization>()->factors();
    CHECK(factors.biases.mean == 3.25);
    CHECK(factors.biases.reg_item == 7);
    // Of a and b against c, X goes one way and Z the other.
    CHECK(factors.of(Axis::items, 1)[0] * factors.of(Axis::items, 3)[0] < 0);
    const Matches<> matches = old.similar_users("a");
    REQUIRE(listed(matches) == "b");
    CHECK_THAT(matches[0].similarity, near(1));
  }
}

}  // namespace nearkin::test
