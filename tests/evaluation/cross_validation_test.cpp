#include "nearkin/evaluation/cross_validation.hpp"

#include <algorithm>
#include <tuple>
#include <vector>

#include "evaluation/cells.hpp"
#include "nearkin/models/baseline.hpp"
#include "support/catch.hpp"
#include "support/tastes.hpp"

namespace nearkin::test {
namespace {

struct MeanModel {
  double mean;

  [[nodiscard]] double predict(Index /*user*/, Index /*item*/) const { return mean; }
};

MeanModel fit_mean(const Ratings& train) { return {train.mean()}; }
Baseline fit_baseline(const Ratings& train) { return Baseline{train}; }

}  // namespace

TEST_CASE("Cross-validation gives the mean and spread over folds") {
  // Leaving out 1, 2 and 6 in turn predicts 4, 3.5 and 1.5: errors of 3, 1.5 and 4.5.
  const Folds folds{matrix_of(1, 3, {{0, 0, 1}, {0, 1, 2}, {0, 2, 6}}), {.count = 3}};
  const auto result = cross_validate_ratings(folds, fit_mean);
  const Summary rmse = result.over_folds(&RatingScores::rmse);
  CHECK(rmse.count == 3);
  CHECK_THAT(rmse.mean, near(3));
  CHECK_THAT(*rmse.deviation, near(1.5));
  CHECK_THAT(result.over_folds(&RatingScores::user_mae).mean, near(3));
  CHECK_FALSE(result.over_folds(&RatingScores::spearman));
  CHECK_THROWS_WITH(cross_validate_ratings(std::vector<Split>{}, fit_mean), says("splits is 0"));
}

TEST_CASE("Changing every test rating changes no prediction and no list") {
  const Ratings ratings = ratings_from_tastes(40, 30, 0.4);
  using Splitter = Split (*)(const Ratings&);
  for (const Splitter split_of :
       std::vector<Splitter>{[](const Ratings& whole) { return holdout(whole); },
                             [](const Ratings& whole) { return holdout_per_user(whole); },
                             [](const Ratings& whole) { return Folds{whole}[2]; }}) {
    const Split before = split_of(ratings);
    const Split after = split_of(with_values(ratings, [&](Index user, Index item, float value) {
      return std::ranges::binary_search(before.test.by_user()[user].indices, item) ? 100 - value
                                                                                   : value;
    }));
    CHECK_THAT(after.test.mean(), near(100 - before.test.mean(), 1e-4));
    const auto predictions = [](const Split& split) {
      return RatingTest{split.train, split.test}.predict(Baseline{split.train});
    };
    const auto lists = [](const Split& split) {
      return RankingTest{split.train, split.test}.recommend(Baseline{split.train});
    };
    CHECK(predictions(after) == predictions(before));
    CHECK(lists(after) == lists(before));
  }
}

TEST_CASE("Cross-validation gives the same figures on any number of threads") {
  const Folds folds{ratings_from_tastes(200, 120, 0.8), {.count = 2}};
  const auto figures = [&](int threads) {
    const Execution execution{.threads = threads};
    return std::tuple{cross_validate_ratings(folds, fit_baseline, {.execution = execution}).folds,
                      cross_validate_ratings(folds, fit_mean, {.execution = execution}).folds,
                      cross_validate_ranking(folds, fit_baseline, {.execution = execution}).folds};
  };
  const auto alone = figures(1);
  CHECK(figures(2) == alone);
  CHECK(figures(8) == alone);
}

}  // namespace nearkin::test
