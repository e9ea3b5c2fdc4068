#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "nearkin/core/ranks.hpp"
#include "nearkin/core/statistics.hpp"
#include "nearkin/data/ratings.hpp"
#include "nearkin/data/rows.hpp"
#include "nearkin/evaluation/concepts.hpp"
#include "nearkin/evaluation/split.hpp"

namespace nearkin {

struct RatingTestOptions {
  /// Spearman's correlation takes most of the time that scoring does.
  bool spearman = true;
  Execution execution{};
};

/// How far predictions fall from the ratings of some test rows.
struct Errors {
  std::size_t rows = 0;
  double rmse = 0;
  double mae = 0;
  /// Unset if it was not asked for, or if the ratings or the predictions never vary.
  std::optional<double> spearman{};
  /// The share of the predictions that were fallbacks.
  double fallbacks = 0;

  bool operator==(const Errors&) const = default;
};

/// The errors over all test rows, and two closer looks.
struct RatingScores : Errors {
  /// Over the rows whose user and item both have a training rating. Unset if there are none.
  std::optional<Errors> warm{};
  /// Each test user's own RMSE and MAE, summarized over users.
  Summary user_rmse{};
  Summary user_mae{};

  bool operator==(const RatingScores&) const = default;
};

namespace detail {

struct ErrorSums {
  std::size_t rows = 0;
  std::size_t fallbacks = 0;
  double squares = 0;
  double sizes = 0;

  void add(const Prediction& prediction, float actual) {
    const double error = static_cast<double>(prediction.value) - actual;
    ++rows;
    fallbacks += prediction.is_fallback() ? 1U : 0U;
    squares += error * error;
    sizes += std::abs(error);
  }

  /// There must be a row.
  [[nodiscard]] Errors errors() const {
    const auto count = static_cast<double>(rows);
    return {.rows = rows,
            .rmse = std::sqrt(squares / count),
            .mae = sizes / count,
            .fallbacks = static_cast<double>(fallbacks) / count};
  }
};

/// Spearman's ρ over the `count` positions for which `keep` holds.
template <class Keep>
[[nodiscard]] std::optional<double> rank_correlation(const Ranker<float>& x, const Ranker<float>& y,
                                                     std::size_t count, Keep keep) {
  const std::vector<double> x_ranks = x.ranks(keep);
  const std::vector<double> y_ranks = y.ranks(keep);
  const double middle = static_cast<double>(count + 1) / 2;
  Comoments sums;
  for (std::size_t at = 0; at < x_ranks.size(); ++at) {
    if (keep(at)) sums.add(x_ranks[at] - middle, y_ranks[at] - middle);
  }
  return sums.correlation();
}

}  // namespace detail

/// Test rows, ready to put to any number of models. A model sees their users and items, and never
/// their ratings. The test side may have more users and items than the training side.
class RatingTest {
 public:
  /// Takes the rows by user, then item. Throws `InvalidArgument` for events, and `DataError` if
  /// there are no rows.
  RatingTest(const Ratings& train, const Ratings& test, RatingTestOptions options = {})
      : RatingTest{train, test.users(), test.size(), std::move(options)} {
    require_ratings(test);
    for (Index user = 0; user < test.users(); ++user) {
      const VectorView row = test.by_user()[user];
      for (std::size_t at = 0; at < row.size(); ++at) add({user, row.indices[at]}, row.values[at]);
    }
  }

  /// Takes raw rows in their order. Each counts, repeats too.
  RatingTest(const Ratings& train, const Rows& test, RatingTestOptions options = {})
      : RatingTest{train, test.users, test.size(), std::move(options)} {
    detail::check(test);
    for (std::size_t row = 0; row < test.size(); ++row) {
      if (!detail::is_valid_rating(test.value[row])) {
        detail::refuse_rating(test.value[row], detail::concat("test row ", row));
      }
      add({test.user[row], test.item[row]}, test.value[row]);
    }
  }

  /// Each row's user and item, and its rating.
  [[nodiscard]] std::span<const Pair> pairs() const { return pairs_; }
  [[nodiscard]] std::span<const float> actual() const { return actual_; }
  /// Whether the row's user and item both have a training rating.
  [[nodiscard]] bool is_warm(std::size_t row) const { return warm_[row] != 0; }

  /// The model's prediction for each row, across threads.
  template <Predictor Model>
  [[nodiscard]] std::vector<Prediction> predict(const Model& model) const {
    std::vector<Pair> asked = pairs_;
    for (auto& [user, item] : asked) {
      user = detail::within(user, train_.users());
      item = detail::within(item, train_.items());
    }
    if constexpr (BatchPredictor<Model>) {
      return model.predict(std::span<const Pair>{asked}, options_.execution);
    } else {
      constexpr std::size_t pairs_per_task = 1024;
      std::vector<Prediction> predictions(asked.size());
      detail::parallel_chunks(options_.execution, "predicting", asked.size(), pairs_per_task,
                              [&](std::size_t first, std::size_t last) {
                                for (std::size_t row = first; row < last; ++row) {
                                  const auto [user, item] = asked[row];
                                  predictions[row] = as_prediction(model.predict(user, item));
                                }
                              });
      return predictions;
    }
  }

  /// Scores one finite prediction for each row, in O(rows + users).
  [[nodiscard]] RatingScores score(std::span<const Prediction> predictions) const {
    detail::require(predictions.size() == pairs_.size(), "the number of predictions",
                    predictions.size(), detail::concat(pairs_.size(), ", one a test row"));
    detail::ErrorSums overall;
    detail::ErrorSums warm;
    std::vector<detail::ErrorSums> by_user(test_users_);
    for (std::size_t row = 0; row < pairs_.size(); ++row) {
      const Prediction& prediction = predictions[row];
      if (!detail::is_finite(prediction.value)) refuse(prediction, pairs_[row]);
      overall.add(prediction, actual_[row]);
      by_user[pairs_[row].user].add(prediction, actual_[row]);
      if (is_warm(row)) warm.add(prediction, actual_[row]);
    }
    RatingScores scores{overall.errors()};
    if (warm.rows > 0) scores.warm = warm.errors();
    add_user_errors(by_user, scores);
    if (options_.spearman) add_spearman(predictions, scores);
    return scores;
  }

 private:
  RatingTest(Ratings train, Index test_users, std::size_t rows, RatingTestOptions options)
      : train_{std::move(train)}, test_users_{test_users}, options_{std::move(options)} {
    require_ratings(train_);
    if (rows == 0) throw DataError{"the test side is empty"};
    pairs_.reserve(rows);
    actual_.reserve(rows);
    warm_.reserve(rows);
  }

  static void require_ratings(const Ratings& side) {
    if (side.feedback() == Feedback::ratings) return;
    throw InvalidArgument{
        "events have no rating to predict; test their lists (--top; evaluate_ranking)"};
  }

  [[noreturn]] static void refuse(const Prediction& prediction, Pair pair) {
    throw DataError{detail::concat("the prediction for user ", pair.user, ", item ", pair.item,
                                   " is ", prediction.value, "; expected a finite number")};
  }

  static Prediction as_prediction(const Prediction& prediction) { return prediction; }
  static Prediction as_prediction(std::convertible_to<float> auto number) {
    return {.value = static_cast<float>(number)};
  }

  void add(Pair pair, float rating) {
    const auto is_trained = [](const SparseRows& rows, Index index) {
      return index < rows.rows() && rows.degree(index) > 0;
    };
    pairs_.push_back(pair);
    actual_.push_back(rating);
    warm_.push_back(
        is_trained(train_.by_user(), pair.user) && is_trained(train_.by_item(), pair.item) ? 1 : 0);
  }

  static void add_user_errors(std::span<const detail::ErrorSums> by_user, RatingScores& scores) {
    std::vector<double> rmse;
    std::vector<double> mae;
    for (const detail::ErrorSums& sums : by_user) {
      if (sums.rows == 0) continue;
      const Errors errors = sums.errors();
      rmse.push_back(errors.rmse);
      mae.push_back(errors.mae);
    }
    scores.user_rmse = *summarize(rmse);
    scores.user_mae = *summarize(mae);
  }

  void add_spearman(std::span<const Prediction> predictions, RatingScores& scores) const {
    std::vector<float> values(predictions.size());
    for (std::size_t row = 0; row < values.size(); ++row) values[row] = predictions[row].value;
    const detail::Ranker<float> predicted{values};
    const detail::Ranker<float> rated{actual_};
    scores.spearman =
        detail::rank_correlation(predicted, rated, scores.rows, [](std::size_t) { return true; });
    if (!scores.warm) return;
    scores.warm->spearman = detail::rank_correlation(predicted, rated, scores.warm->rows,
                                                     [&](std::size_t row) { return is_warm(row); });
  }

  Ratings train_;
  Index test_users_;
  RatingTestOptions options_;
  std::vector<Pair> pairs_;
  std::vector<float> actual_;
  std::vector<std::uint8_t> warm_;
};

/// Scores a model that was fitted on `split.train` by its predictions for `split.test`.
template <Predictor Model>
[[nodiscard]] RatingScores evaluate_ratings(const Model& model, const Split& split,
                                            const RatingTestOptions& options = {}) {
  const RatingTest test{split.train, split.test, options};
  return test.score(test.predict(model));
}

}  // namespace nearkin
