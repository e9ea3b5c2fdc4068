#pragma once

#include <chrono>
#include <concepts>
#include <functional>
#include <optional>
#include <type_traits>
#include <vector>

#include "nearkin/core/statistics.hpp"
#include "nearkin/evaluation/ranking_accuracy.hpp"
#include "nearkin/evaluation/rating_accuracy.hpp"
#include "nearkin/evaluation/split.hpp"

namespace nearkin {

/// The scores of every fold, and the time that they took in all.
template <class Scores>
struct CrossValidation {
  std::vector<Scores> folds{};
  double fit_seconds = 0;
  double test_seconds = 0;

  /// The mean and spread over folds of one figure, such as `&RatingScores::rmse`,
  /// `&RankingScores::ndcg` or a function of the scores. A figure that may be unset is summarized
  /// over the folds that have it, and the result is then optional too.
  template <std::invocable<const Scores&> Figure>
  [[nodiscard]] auto over_folds(Figure figure) const {
    using Value = std::remove_cvref_t<std::invoke_result_t<Figure, const Scores&>>;
    std::vector<double> values;
    for (const Scores& scores : folds) {
      if constexpr (std::same_as<Value, Summary>) {
        values.push_back(std::invoke(figure, scores).mean);
      } else if (const std::optional<double> value = std::invoke(figure, scores)) {
        values.push_back(*value);
      }
    }
    if constexpr (std::same_as<Value, std::optional<double>>) {
      return summarize(values);
    } else {
      return summarize(values).value_or(Summary{});
    }
  }
};

/// For each fold in turn, calls `fit(split.train)` and then `evaluate(model, split)`. One model is
/// alive at a time. `folds` is a `Folds`, or the host's own splits, such as a `std::vector<Split>`.
template <class Splits, std::invocable<const Ratings&> Fit, class Evaluate>
[[nodiscard]] auto cross_validate(const Splits& folds, Fit fit, Evaluate evaluate) {
  using Clock = std::chrono::steady_clock;
  using Seconds = std::chrono::duration<double>;
  using Model = std::invoke_result_t<Fit&, const Ratings&>;
  detail::require(folds.size() != 0, "the number of splits", folds.size(), "at least 1");
  CrossValidation<std::invoke_result_t<Evaluate&, const Model&, const Split&>> result;
  for (decltype(folds.size()) fold = 0; fold < folds.size(); ++fold) {
    const Split& split = folds[fold];
    const auto started = Clock::now();
    const Model& model = fit(split.train);
    const auto fitted = Clock::now();
    result.folds.push_back(evaluate(model, split));
    result.fit_seconds += Seconds{fitted - started}.count();
    result.test_seconds += Seconds{Clock::now() - fitted}.count();
  }
  return result;
}

/// `evaluate_ratings` on each fold, where `fit(train)` returns a `Predictor`.
template <class Splits, std::invocable<const Ratings&> Fit>
  requires Predictor<std::invoke_result_t<Fit&, const Ratings&>>
[[nodiscard]] CrossValidation<RatingScores> cross_validate_ratings(
    const Splits& folds, Fit fit, const RatingTestOptions& options = {}) {
  return cross_validate(folds, std::ref(fit), [&](const auto& model, const Split& split) {
    return evaluate_ratings(model, split, options);
  });
}

/// `evaluate_ranking` on each fold, where `fit(train)` returns a `Lister`.
template <class Splits, std::invocable<const Ratings&> Fit>
  requires Lister<std::invoke_result_t<Fit&, const Ratings&>>
[[nodiscard]] CrossValidation<RankingScores> cross_validate_ranking(
    const Splits& folds, Fit fit, const RankingTestOptions& options = {}) {
  return cross_validate(folds, std::ref(fit), [&](const auto& model, const Split& split) {
    return evaluate_ranking(model, split, options);
  });
}

}  // namespace nearkin
