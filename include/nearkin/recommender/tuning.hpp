#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "nearkin/recommender/recipe.hpp"

namespace nearkin {

struct TuneOptions {
  /// Compares lists of this length by nDCG. Unset, it compares predicted ratings by RMSE; events,
  /// which have none, then take lists of 10.
  std::optional<std::int64_t> top{};
  /// For lists: the least value of a relevant item. Unset, every held-out item is relevant.
  std::optional<double> relevant{};
  /// Once one recipe has a score, `tune` stops at this many seconds. Results then depend on speed.
  std::optional<double> seconds{};
  /// For each fit.
  SearchLimits limits{};
  /// Progress comes as the stage "tuning".
  Execution execution{};
};

/// A recipe, and how it did on the held-out part.
struct Trial {
  /// Resolved, except for what a fit estimates from its data.
  Recipe recipe;
  double score = 0;
  /// The score's standard error. Recipes share their test, so their differences are surer.
  double error = 0;
  /// To fit and to test.
  double seconds = 0;
};

/// A recipe that could not be fitted, such as one that diverged or passed a limit.
struct Skipped {
  Recipe recipe;
  std::string reason;
};

/// The score against `k`, for one model and measure with their default settings.
struct Curve {
  struct Point {
    std::int64_t k = 0;
    double score = 0;
  };

  /// Such as "item-knn pearson".
  std::string label;
  Recipe recipe;
  std::vector<Point> points{};
};

struct Tuning {
  /// `predict` or `recommend`.
  Job job = Job::predict;
  /// "rmse" or "ndcg".
  std::string metric{};
  /// The length of the lists, or 0.
  std::int64_t top = 0;
  /// The best recipe of each model, measure, average and centering, best first. Never empty.
  std::vector<Trial> trials{};
  std::vector<Skipped> skipped{};
  std::vector<Curve> curves{};
  /// How many held-out ratings, or users, are behind each score.
  std::size_t tested = 0;
  /// How many recipes got a score.
  std::size_t tried = 0;
  /// Whether the time ran out before every recipe was tried.
  bool out_of_time = false;

  [[nodiscard]] const Trial& best() const { return trials.front(); }
};

}  // namespace nearkin
