#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "nearkin/evaluation/ranking_accuracy.hpp"
#include "nearkin/evaluation/rating_accuracy.hpp"
#include "nearkin/recommender/any_model.hpp"
#include "nearkin/recommender/choose_split.hpp"
#include "nearkin/recommender/tuning.hpp"

namespace nearkin::detail {

class Stopwatch {
 public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>{std::chrono::steady_clock::now() - start_}.count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// Tests recipes on one split. It holds the last model, whose search the next may share.
class ValidationFold {
 public:
  /// It tests lists if `options.top` is set.
  ValidationFold(const Split& split, const TuneOptions& options)
      : train_{split.train}, fit_{.limits = options.limits, .execution = options.execution} {
    if (options.top) {
      lists_.emplace(
          train_, split.test,
          RankingTestOptions{
              .n = *options.top, .relevant = options.relevant, .execution = options.execution});
    } else {
      ratings_.emplace(train_, split.test, RatingTestOptions{.execution = options.execution});
    }
  }

  [[nodiscard]] const Ratings& train() const { return train_; }
  [[nodiscard]] const FitOptions& fit_options() const { return fit_; }
  [[nodiscard]] Job job() const { return lists_ ? Job::recommend : Job::predict; }

  /// Appends each user's nDCG, or each rating's squared error. Returns the seconds that the fit,
  /// shared or not, and the test took.
  double test(const Recipe& resolved, std::vector<double>& results) {
    const AnyModel& model = model_for(resolved);
    const Stopwatch testing;
    if (lists_) {
      for (const auto& metrics : lists_->score_each(lists_->recommend(model))) {
        results.push_back(metrics.ndcg);
      }
    } else if (ratings_) {
      const std::vector<Prediction> predictions = predict(*ratings_, model, resolved);
      for (std::size_t row = 0; row < predictions.size(); ++row) {
        const double error = double{predictions[row].value} - ratings_->actual()[row];
        results.push_back(error * error);
      }
    }
    return fit_seconds_ + testing.seconds();
  }

 private:
  /// For predictions, its `k` and average may still be an earlier recipe's.
  [[nodiscard]] const AnyModel& model_for(const Recipe& resolved) {
    if (model_ && is_knn(resolved) && resolved.keep == fitted_.keep &&
        search_of(resolved) == search_of(fitted_)) {
      if (lists_ || resolved.center != fitted_.center) model_ = model_->refit(resolved, fit_);
      fitted_ = resolved;
      return *model_;
    }
    model_.reset();
    const Stopwatch fitting;
    const AnyModel& model = model_.emplace(train_, resolved, job(), fit_);
    fit_seconds_ = fitting.seconds();
    fitted_ = resolved;
    return model;
  }

  [[nodiscard]] static std::vector<Prediction> predict(const RatingTest& test,
                                                       const AnyModel& model,
                                                       const Recipe& resolved) {
    const Knn* const knn = model.get_if<Knn>();
    const auto predict_with = [&]<class P>(const P& policy) {
      if constexpr (AveragingPolicy<P>) {
        if (knn != nullptr && resolved.k) return test.predict(knn->with(*resolved.k, policy));
      }
      return test.predict(model);
    };
    return with_policy(resolved, predict_with);
  }

  Ratings train_;
  FitOptions fit_;
  std::optional<RatingTest> ratings_;
  std::optional<RankingTest> lists_;
  std::optional<AnyModel> model_;
  Recipe fitted_;
  double fit_seconds_ = 0;
};

/// Scores recipes on parts of the ratings that their fits do not see.
class Validation {
 public:
  Validation(const Ratings& ratings, const TuneOptions& options, std::uint64_t seed) {
    if (options.top) {
      constexpr double listed_entries = 200'000;
      folds_.emplace_back(list_holdout(ratings, listed_entries, seed), options);
      return;
    }
    // This many ratings tell recipes apart by 0.001 RMSE. Small data take several folds for it.
    constexpr std::size_t enough = 50'000;
    const std::size_t count = std::max<std::size_t>(6, ratings.size() / enough);
    const Folds folds{ratings, {static_cast<std::int64_t>(count), seed}};
    const std::size_t used = std::clamp<std::size_t>(enough * count / ratings.size(), 1, 3);
    for (Index fold = 0; fold < used; ++fold) folds_.emplace_back(folds[fold], options);
  }

  [[nodiscard]] const Ratings& train() const { return folds_.front().train(); }
  [[nodiscard]] const FitOptions& fit_options() const { return folds_.front().fit_options(); }
  [[nodiscard]] Job job() const { return folds_.front().job(); }
  /// The ratings, or users, behind a score; 0 before the first.
  [[nodiscard]] std::size_t size() const { return size_; }

  [[nodiscard]] Trial score(const Recipe& resolved) {
    std::vector<double> results;
    double seconds = 0;
    for (ValidationFold& fold : folds_) seconds += fold.test(resolved, results);
    seconds /= static_cast<double>(folds_.size());
    size_ = results.size();
    const Summary summary = summarize(results).value_or(Summary{});
    const double error = summary.deviation.value_or(0) / std::sqrt(static_cast<double>(size_));
    if (job() == Job::recommend) return {resolved, summary.mean, error, seconds};
    const double rmse = std::sqrt(summary.mean);
    return {resolved, rmse, rmse > 0 ? error / (2 * rmse) : 0, seconds};
  }

 private:
  std::vector<ValidationFold> folds_;
  std::size_t size_ = 0;
};

}  // namespace nearkin::detail
