#include "nearkin/evaluation/rating_accuracy.hpp"

#include <cmath>
#include <limits>
#include <vector>

#include "evaluation/cells.hpp"
#include "nearkin/models/baseline.hpp"
#include "support/catch.hpp"

namespace nearkin::test {
namespace {

/// A host's own model, which answers with plain numbers.
struct ConstantModel {
  double value;

  [[nodiscard]] double predict(Index /*user*/, Index /*item*/) const { return value; }
};

/// User 2 and item 2 have no training rating.
Ratings two_by_two() { return matrix_of(3, 3, {{0, 0, 1}, {1, 1, 5}}); }

}  // namespace

TEST_CASE("Rating errors agree with scikit-learn and SciPy, over all rows and warm ones") {
  const Cells cells{{0, 0, 5}, {0, 1, 3}, {0, 2, 4}, {1, 0, 1},
                    {1, 1, 3}, {1, 1, 2}, {2, 0, 4}, {2, 2, 5}};
  const RatingTest test{two_by_two(), rows_of(3, 3, cells)};
  std::vector<Prediction> predictions{{4.5}, {3}, {3}, {2}, {3.5}, {3}, {4.5}, {3}};
  predictions[0].fallback = Fallback::too_few_neighbors;
  predictions[7].fallback = Fallback::unknown_user;
  const RatingScores scores = test.score(predictions);
  // From scikit-learn 1.9.1 and SciPy 1.17.1.
  CHECK(scores.rows == 8);
  CHECK_THAT(scores.rmse, near(0.9842509842514764, 1e-12));
  CHECK(scores.mae == 0.8125);
  CHECK_THAT(*scores.spearman, near(0.5787034500253122, 1e-12));
  CHECK(scores.fallbacks == 0.25);
  REQUIRE(scores.warm);
  CHECK(scores.warm->rows == 5);
  CHECK_THAT(scores.warm->rmse, near(0.7071067811865476, 1e-12));
  CHECK(scores.warm->mae == 0.6);
  CHECK_THAT(*scores.warm->spearman, near(0.9210526315789475, 1e-12));
  CHECK(scores.warm->fallbacks == 0.2);
  // The users' errors are (0.5, 0, 1), (1, 0.5, 1) and (0.5, 2).
  CHECK(scores.user_mae.count == 3);
  CHECK_THAT(scores.user_mae.mean, near((0.5 + 2.5 / 3 + 1.25) / 3));
  CHECK_THAT(*scores.user_mae.deviation, near(std::sqrt(183.0) / 36));
  CHECK_THAT(scores.user_rmse.mean,
             near((std::sqrt(1.25 / 3) + std::sqrt(0.75) + std::sqrt(2.125)) / 3));

  const RatingTest quick{two_by_two(), rows_of(3, 3, cells), {.spearman = false}};
  CHECK_FALSE(quick.score(predictions).spearman);
}

TEST_CASE("A host's own predictor is scored, and undefined figures are unset") {
  const Split split{two_by_two(), matrix_of(3, 3, {{2, 0, 0}, {0, 2, 7}})};
  const RatingScores scores = evaluate_ratings(ConstantModel{3}, split);
  CHECK_THAT(scores.rmse, near(std::sqrt(12.5)));
  CHECK(scores.mae == 3.5);
  CHECK_FALSE(scores.spearman);
  CHECK_FALSE(scores.warm);
}

TEST_CASE("Test ids beyond the training matrix are asked as unknown") {
  const Split split{two_by_two(), matrix_of(9, 9, {{8, 8, 4}})};
  const RatingScores scores = evaluate_ratings(Baseline{split.train}, split);
  CHECK(scores.rmse == 1);
  CHECK(scores.fallbacks == 1);
}

TEST_CASE("A rating test refuses events, no rows and unusable predictions") {
  const Ratings train = two_by_two();
  const Ratings events = matrix_of(3, 3, {{0, 1, 1}}, Feedback::events);
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  CHECK_THROWS_WITH((RatingTest{events, train}), says("events have no rating"));
  CHECK_THROWS_WITH((RatingTest{train, events}), says("events have no rating"));
  CHECK_THROWS_WITH((RatingTest{train, Rows{}}), says("test side is empty"));
  CHECK_THROWS_WITH((RatingTest{train, rows_of(1, 1, {{0, 0, nan}})}), says("test row 0"));
  CHECK_THROWS_WITH((RatingTest{train, train}.score({})), says("predictions is 0; expected 2"));
  CHECK_THROWS_WITH(evaluate_ratings(ConstantModel{nan}, {train, train}), says("user 0, item 0"));
}

}  // namespace nearkin::test
