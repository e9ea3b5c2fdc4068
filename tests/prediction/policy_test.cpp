#include "nearkin/prediction/policy.hpp"

#include <initializer_list>
#include <stdexcept>
#include <string>

#include "nearkin/models/knn.hpp"
#include "prediction/given.hpp"
#include "support/catch.hpp"
#include "support/table.hpp"

namespace nearkin::test {
namespace {

/// User 0's rating of the last item, given user 0's similarity to each user.
template <class P = WeightedAverage>
Prediction vote(const std::string& text, std::initializer_list<double> similarities,
                const KnnOptions& options = {}, const P& policy = WeightedAverage::textbook()) {
  const Ratings ratings = table(text);
  const Given given{Eigen::MatrixXd{{similarities}}};
  return UserKnn<Given, P>{ratings, textbook(options), given, policy}.predict(0,
                                                                              ratings.items() - 1);
}

TEST_CASE("Each policy averages as its formula says") {
  const std::string text = "3 . / 3 5 / 3 2";
  CHECK_THAT(vote(text, {0, 0.8, 0.2}, {}, SimpleAverage{}).value, near(3.5));
  CHECK_THAT(vote(text, {0, 0.8, 0.2}).value, near(4.4));
  CHECK_THAT(vote(text, {0, 0.8, 0.2}, {}, WeightedAverage{.damping = 0, .power = 2}).value,
             near((0.64 * 5 + 0.04 * 2) / 0.68));
}

TEST_CASE("Damping pulls toward the center, and raw ratings toward their mean") {
  const WeightedAverage damped{.damping = 1};
  CHECK_THAT(vote("2 . / 3 5", {0, 1}, {.center = Center::mean}, damped).value, near(2.5));
  CHECK_THAT(vote("1 . / 3 5", {0, 1}, {.center = Center::none}, damped).value, near(4));
}

TEST_CASE("Opposite weights do not cancel in the divisor") {
  // The neighbors are 1 above and 1 below their means.
  const std::string text = "3 . / 3 5 / 3 1";
  const Prediction both = vote(text, {0, 0.5, -0.49}, {.negative = true, .center = Center::mean});
  CHECK(both.neighbors == 2);
  CHECK_THAT(both.value, near(4));
  CHECK_THAT(vote(text, {0, 0.5, -0.49}, {.negative = true}).value, near(2.01 / 0.99));
  CHECK(vote(text, {0, 0.5, -0.49}).neighbors == 1);
  CHECK(vote(text, {0, 0.5, -0.49}, {.negative = true}, SimpleAverage{}).value == 5);
}

TEST_CASE("Only neighbors who rated the item count, in the divisor and toward k") {
  CHECK_THAT(vote("1 . / 5 4 / 3 .", {0, 0.8, 0.8}).value, near(4));
  CHECK_THAT(vote("1 . / 5 . / 3 4", {0, 0.9, 0.5}, {.k = 1}).value, near(4));
}

TEST_CASE("A neighbor's offset is added to the user's own center") {
  CHECK_THAT(vote("2 . / 3 5", {0, 1}, {.center = Center::mean}).value, near(3));
  const KnnOptions scores{.center = Center::zscore, .scale = Scale{0, 10}};
  CHECK_THAT(vote("1 5 . / 2 . 3", {0, 1}, scores).value, near(5));
  // A single rating has no deviation, so that of all four stands in.
  CHECK_THAT(vote("2 . . / 2 . 4 / . 4 .", {0, 1, 0}, scores).value, near(3));
}

TEST_CASE("A prediction is clipped to the ratings' range, or to a given scale") {
  CHECK(vote("5 . / 1 5", {0, 1}, {.center = Center::mean}).value == 5);
  CHECK(vote("5 . / 1 5", {0, 1}, {.center = Center::mean, .scale = Scale{0, 6}}).value == 6);
}

TEST_CASE("Ten close neighbors outrank one distant one with a higher rating") {
  std::string text = "3 . . / 1 5 .";
  for (int neighbor = 0; neighbor < 10; ++neighbor) text += " / 1 . 4.8";
  Given given{Eigen::MatrixXd::Constant(1, 12, 0.9)};
  given.similarities(0, 1) = 0.01;
  CHECK(UserKnn<Given>{table(text), {}, given}.recommend(0).at(0).item == 2);
  CHECK(UserKnn<Given>{table(text), textbook(), given}.recommend(0).at(0).item == 1);
}

/// Counts each neighbor above one half alike, and refuses a perfect one.
struct CloseOnly {
  [[nodiscard]] double weight(double similarity) const {
    if (similarity >= 1) throw std::logic_error{"too close"};
    return similarity > 0.5 ? 1 : 0;
  }
  [[nodiscard]] double divisor(double total_weight) const { return total_weight; }
};

TEST_CASE("A host's own policy weighs the neighbors") {
  STATIC_REQUIRE(AveragingPolicy<CloseOnly>);
  STATIC_REQUIRE(!Policy<int>);
  const std::string text = "3 . / 3 5 / 3 4 / 3 1";
  CHECK(vote(text, {0, 0.9, 0.6, 0.4}, {}, CloseOnly{}) == Prediction{4.5, 2});
  CHECK(vote(text, {0, 0.1, 0.2, 0.4}, {}, CloseOnly{}).fallback == Fallback::too_few_neighbors);
}

TEST_CASE("A policy that throws leaves no trace in later predictions") {
  const Given given{Eigen::MatrixXd{{0, 1, 0.6}}};
  const UserKnn<Given, CloseOnly> model{table("3 . . / 3 5 . / 3 1 2"), textbook(), given};
  CHECK_THROWS_AS(model.predict(0, 1), std::logic_error);
  CHECK(model.predict(0, 2) == Prediction{2, 1});
}

TEST_CASE("Bad policy options are named") {
  CHECK_THROWS_WITH(vote("1 / 2", {0, 1}, {}, WeightedAverage{.damping = -1}),
                    says("damping is -1"));
  CHECK_THROWS_WITH(vote("1 / 2", {0, 1}, {}, WeightedAverage{.power = 0}), says("power is 0"));
  CHECK_THROWS_WITH(vote("1 / 2", {0, 1}, {}, SimilaritySum{}), says("use recommend"));
}

}  // namespace
}  // namespace nearkin::test
