#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "nearkin/data/centering.hpp"
#include "nearkin/neighbors/options.hpp"

namespace nearkin {

/// What a list is ordered by.
enum class RankBy : std::uint8_t {
  /// Σ similarity × liking over the `k` nearest of each item in the history, or of the user.
  sum,
  /// The predicted rating. It ranks far worse, and a list costs a prediction for every item.
  prediction,
};

/// Whatever is left unset takes the default that suits the measure, the policy and the data.
struct KnnOptions {
  /// How many neighbors back a prediction, or add to a sum; or `all`.
  std::optional<std::int64_t> k{};
  /// How many neighbors each row keeps; `all` gives the textbook estimator exactly.
  std::optional<std::int64_t> keep{};
  /// See `NeighborRules`.
  std::int64_t min_overlap = 1;
  std::optional<double> min_similarity{};
  std::optional<double> shrink{};
  bool negative = false;
  /// Item-item only.
  Cut cut = Cut::source;
  /// With fewer than this, a prediction falls back to its center.
  std::int64_t min_neighbors = 1;
  std::optional<Center> center{};
  std::optional<RankBy> rank_by{};
  /// Predictions are clipped to it; by default, to the lowest and highest rating.
  std::optional<Scale> scale{};
  /// See `BiasOptions`.
  std::optional<double> reg_user{};
  std::optional<double> reg_item{};
  /// See `textbook()`.
  bool textbook = false;
  /// These two change no result.
  SearchLimits limits{};
  Execution execution{};
};

/// Makes the plain formulas the defaults: every neighbor, no centering, shrinkage or damping,
/// nothing under the norms, the plain distance weight, and lists by predicted rating.
[[nodiscard]] inline KnnOptions textbook(KnnOptions options = {}) {
  options.textbook = true;
  return options;
}

/// `KnnOptions` with every default filled in.
struct KnnSettings {
  Axis axis = Axis::items;
  std::int64_t k = 0;
  std::int64_t keep = 0;
  NeighborRules rules{};
  std::int64_t min_neighbors = 1;
  Center center = Center::none;
  RankBy rank_by = RankBy::sum;
  /// Both are set after a fit that needed a baseline.
  BiasOptions baseline{};

  bool operator==(const KnnSettings&) const = default;

  /// `predicts` says that the data are ratings and that the policy averages. `shrink` is the
  /// measure's default.
  [[nodiscard]] static KnnSettings of(const KnnOptions& options, Axis axis, bool predicts,
                                      double shrink) {
    const bool plain = options.textbook;
    const bool by_item = axis == Axis::items;
    // Against keeping all, these cost under 0.001 RMSE on MovieLens.
    const std::int64_t enough = by_item ? 500 : 2000;
    const std::int64_t asked = options.k == all ? 0 : options.k.value_or(0);
    const std::int64_t list_length = asked > 0 ? asked : 100;
    const std::int64_t usual_keep = predicts ? std::max(enough, asked) : list_length;
    const std::int64_t keep = options.keep.value_or(plain ? all : usual_keep);
    const std::int64_t usual_k = by_item ? 20 : 40;
    const KnnSettings settings{
        axis,
        options.k.value_or(plain || !predicts ? keep : usual_k),
        keep,
        {options.min_overlap, options.min_similarity, options.shrink.value_or(plain ? 0 : shrink),
         options.negative, options.cut},
        options.min_neighbors,
        options.center.value_or(plain || !predicts ? Center::none : Center::baseline),
        options.rank_by.value_or(plain && predicts ? RankBy::prediction : RankBy::sum),
        {options.reg_user, options.reg_item}};
    settings.check(predicts);
    return settings;
  }

  void check(bool predicts) const {
    using detail::require;
    require(keep >= 1, "keep", keep, "1 or more");
    require(k >= 1, "k", k, "1 or more");
    require(min_neighbors >= 1 && min_neighbors <= std::min(k, keep), "min_neighbors",
            min_neighbors, "at least 1, and at most k and keep");
    detail::check(rules);
    require(axis == Axis::items || rules.cut == Cut::source, "cut", "target",
            "source, in a user-user model");
    if (predicts) return;
    constexpr std::string_view why = "the default, as this model predicts no ratings";
    require(center == Center::none, "center", "set", why);
    require(rank_by == RankBy::sum, "rank_by", "prediction", why);
    require(min_neighbors == 1, "min_neighbors", min_neighbors, why);
  }
};

}  // namespace nearkin
