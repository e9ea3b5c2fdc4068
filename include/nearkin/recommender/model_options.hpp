#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "nearkin/models/baseline.hpp"
#include "nearkin/models/ease.hpp"
#include "nearkin/models/factorization/options.hpp"
#include "nearkin/prediction/policy.hpp"
#include "nearkin/recommender/recipe.hpp"

namespace nearkin {

/// What a fit is for and where it runs. No answer depends on it.
struct FitOptions {
  /// If empty, every job that the recipe's model can do on this data.
  std::vector<Job> jobs{};
  SearchLimits limits{};
  Execution execution{};
};

// Each template's own options, from a recipe. What the recipe leaves unset keeps their default.
namespace detail {

[[nodiscard]] inline bool is_knn(const Recipe& recipe) {
  return recipe.model == ModelKind::item_knn || recipe.model == ModelKind::user_knn;
}

[[nodiscard]] inline Axis axis_of(const Recipe& recipe) {
  return recipe.model == ModelKind::user_knn ? Axis::users : Axis::items;
}

[[nodiscard]] inline KnnOptions knn_options(const Recipe& recipe, const FitOptions& fit = {}) {
  const KnnOptions usual;
  return {.k = recipe.k,
          .keep = recipe.keep,
          .min_overlap = recipe.min_overlap.value_or(usual.min_overlap),
          .min_similarity = recipe.min_similarity,
          .shrink = recipe.shrink,
          .negative = recipe.negative.value_or(usual.negative),
          .cut = recipe.cut.value_or(usual.cut),
          .min_neighbors = recipe.min_neighbors.value_or(usual.min_neighbors),
          .center = recipe.center,
          .rank_by = recipe.rank_by,
          .scale = recipe.scale,
          .reg_user = recipe.reg_user,
          .reg_item = recipe.reg_item,
          .textbook = recipe.textbook.value_or(false),
          .limits = fit.limits,
          .execution = fit.execution};
}

[[nodiscard]] inline WeightedAverage weighted_average(const Recipe& recipe) {
  const WeightedAverage usual =
      recipe.textbook.value_or(false) ? WeightedAverage::textbook() : WeightedAverage{};
  return {recipe.damping.value_or(usual.damping), recipe.power.value_or(usual.power),
          recipe.gain.value_or(usual.gain)};
}

/// Returns `use(policy)` for a resolved recipe.
template <class Use>
auto with_policy(const Recipe& recipe, Use use) {
  if (!recipe.average) return use(SimilaritySum{});
  return recipe.average == Average::simple ? use(SimpleAverage{}) : use(weighted_average(recipe));
}

[[nodiscard]] inline EaseOptions ease_options(const Recipe& recipe, const FitOptions& fit = {}) {
  EaseOptions options{
      .k = recipe.k, .scale = recipe.scale, .limits = fit.limits, .execution = fit.execution};
  if (recipe.keep) options.keep = *recipe.keep;
  if (recipe.lambda) options.lambda = *recipe.lambda;
  if (recipe.shrink) options.shrink = *recipe.shrink;
  if (recipe.discount) options.discount = *recipe.discount;
  if (recipe.blend) options.blend = *recipe.blend;
  return options;
}

[[nodiscard]] inline EaseSettings ease_settings(const Recipe& recipe) {
  return ease_options(recipe).settings();
}

[[nodiscard]] inline BaselineOptions baseline_options(const Recipe& recipe, const FitOptions& fit) {
  return {recipe.reg_user, recipe.reg_item, recipe.scale, fit.execution};
}

[[nodiscard]] inline FactorizationOptions factorization_options(const Recipe& recipe,
                                                                const FitOptions& fit = {}) {
  constexpr double most_bytes = 0x1p62;
  require_at_least("max_bytes", fit.limits.max_bytes, 0);
  return {.solver = recipe.model == ModelKind::als ? Solver::als : Solver::sgd,
          .factors = recipe.factors,
          .epochs = recipe.epochs,
          .reg = recipe.reg,
          .ridge = recipe.ridge,
          .learning_rate = recipe.learning_rate,
          .reg_user = recipe.reg_user,
          .reg_item = recipe.reg_item,
          .seed = recipe.seed.value_or(FactorizationOptions{}.seed),
          .scale = recipe.scale,
          .max_bytes = static_cast<std::size_t>(std::min(fit.limits.max_bytes, most_bytes)),
          .execution = fit.execution};
}

}  // namespace detail
}  // namespace nearkin
