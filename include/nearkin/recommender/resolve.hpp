#pragma once

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <string>

#include "nearkin/recommender/model_options.hpp"
#include "nearkin/recommender/named_measure.hpp"

namespace nearkin {
namespace detail {

[[nodiscard]] inline bool measures_by(const Recipe& recipe,
                                      std::initializer_list<Similarity> kinds) {
  return std::find(kinds.begin(), kinds.end(), recipe.similarity) != kinds.end();
}

[[nodiscard]] inline bool is_asymmetric(const Recipe& recipe) {
  using enum Similarity;
  return measures_by(recipe, {tversky, asymmetric_cosine, rp3beta});
}

[[nodiscard]] inline bool can_be_negative(const Recipe& recipe) {
  using enum Similarity;
  return measures_by(recipe, {cosine, centered_cosine, pearson, mahalanobis, adjusted_cosine,
                              baseline_cosine, pearson_baseline, asymmetric_cosine});
}

[[nodiscard]] inline bool measures_residuals(const Recipe& recipe) {
  using enum Similarity;
  return measures_by(recipe, {mahalanobis, baseline_cosine, pearson_baseline}) ||
         recipe.distance_weight == DistanceWeight::chance;
}

[[nodiscard]] inline ModelKind model_for(const Recipe& named, Job job) {
  if (named.model) return *named.model;
  if (named.textbook.value_or(false)) return ModelKind::user_knn;
  if (job == Job::recommend && (named.lambda || named.discount || named.blend)) {
    return ModelKind::ease;
  }
  const bool needs_neighbors = named.similarity || named.weighting || named.average ||
                               named.rank_by || named.k || named.min_overlap ||
                               named.min_similarity || named.shrink || named.cut || named.alpha ||
                               named.beta;
  return job != Job::recommend || needs_neighbors ? ModelKind::item_knn : ModelKind::ease;
}

/// Whether a neighbor model averages ratings for this job.
[[nodiscard]] inline bool averages(const Recipe& named, Job job, Feedback feedback) {
  if (job != Job::recommend || feedback == Feedback::events) return job == Job::predict;
  if (named.rank_by) return named.rank_by == RankBy::prediction;
  return named.average || named.textbook.value_or(false);
}

[[nodiscard]] inline Similarity default_similarity(const Recipe& named, Job job, bool averaging) {
  if (named.textbook.value_or(false) || named.weighting) return Similarity::cosine;
  if (averaging) return Similarity::baseline_cosine;
  const bool walks = job == Job::recommend && axis_of(named) == Axis::items;
  return walks ? Similarity::rp3beta : Similarity::cosine;
}

/// The fields that decide who is whose neighbor.
inline void resolve_search(const Recipe& named, Job job, bool averaging, Recipe& resolved) {
  const NamedMeasure measure{named.similarity.value_or(default_similarity(named, job, averaging)),
                             named};
  measure.describe(resolved);
  // A lone shared user then counts for nothing, and ten for half.
  constexpr double similar_shrink = 10;
  const double shrink =
      job == Job::similar && !named.similarity ? similar_shrink : measure.default_shrink();
  resolved.shrink = named.shrink.value_or(named.textbook.value_or(false) ? 0 : shrink);
  const KnnOptions options = knn_options(named);
  resolved.min_overlap = options.min_overlap;
  resolved.min_similarity = named.min_similarity;
  if (can_be_negative(resolved) && resolved.average != Average::simple) {
    resolved.negative = options.negative;
  }
  const bool sums = job == Job::recommend && !averaging;
  if (axis_of(named) == Axis::items && (sums || is_asymmetric(resolved))) {
    resolved.cut = options.cut;
  }
}

inline void resolve_knn(const Recipe& named, Job job, Feedback feedback, Recipe& resolved) {
  const bool averaging = averages(named, job, feedback);
  if (averaging) {
    resolved.average = named.average.value_or(Average::weighted);
    resolved.center = named.center;
    resolved.min_neighbors = named.min_neighbors;
  }
  if (resolved.average == Average::weighted) {
    resolved.damping = weighted_average(named).damping;
    resolved.power = weighted_average(named).power;
    resolved.gain = weighted_average(named).gain;
  }
  resolve_search(named, job, averaging, resolved);
  if (job == Job::similar) {
    resolved.keep = named.keep.value_or(all);
    return;
  }
  if (job == Job::recommend) resolved.rank_by = averaging ? RankBy::prediction : RankBy::sum;
  KnnOptions options = knn_options(resolved);
  options.k = named.k;
  options.keep = named.keep;
  options.textbook = named.textbook.value_or(false);
  const KnnSettings settings = KnnSettings::of(options, axis_of(named), averaging, 0);
  resolved.k = settings.k;
  resolved.keep = settings.keep;
  if (!averaging) return;
  resolved.center = settings.center;
  resolved.min_neighbors = settings.min_neighbors;
}

inline void resolve_ease(const Recipe& named, Recipe& resolved) {
  const EaseOptions options = ease_options(named);
  resolved.keep = options.keep;
  resolved.lambda = options.lambda;
  resolved.shrink = options.shrink;
  resolved.discount = options.discount;
  resolved.blend = options.blend;
  if (options.blend > 0) resolved.k = options.settings().k;
  if (named.similarity) NamedMeasure{*named.similarity, named}.describe(resolved);
}

inline void resolve_factorization(const Recipe& named, Recipe& resolved) {
  FactorizationOptions options = factorization_options(named);
  if (options.solver == Solver::als) options.learning_rate.reset();
  const FactorizationSettings settings = FactorizationSettings::of(options);
  resolved.factors = settings.factors;
  resolved.epochs = settings.epochs;
  resolved.reg = settings.reg;
  resolved.ridge = settings.ridge;
  resolved.seed = settings.seed;
  if (options.solver == Solver::sgd) resolved.learning_rate = settings.learning_rate;
}

[[nodiscard]] inline bool factorizes(const Recipe& recipe) {
  return recipe.model == ModelKind::sgd || recipe.model == ModelKind::als;
}

[[nodiscard]] inline bool uses_baseline(const Recipe& resolved) {
  if (resolved.model == ModelKind::ease) return false;
  return factorizes(resolved) || resolved.model == ModelKind::baseline ||
         resolved.center == Center::baseline || measures_residuals(resolved);
}

/// Why the recipe's model cannot do this job on this data, if it cannot.
[[nodiscard]] inline std::optional<std::string> obstacle(Recipe named, Job job, Feedback feedback) {
  using enum ModelKind;
  const ModelKind model = model_for(named, job);
  named.model = model;
  if (feedback == Feedback::events) {
    if (job == Job::predict) return "events have no rating to predict; use recommend";
    if (factorizes(named) || model == baseline) {
      return concat(name(model), " needs ratings, and these are events; use ease or item-knn");
    }
  }
  if (job == Job::predict && (model == ease || model == popular)) {
    return concat(name(model), " ranks items, and predicts no rating; use recommend, or item-knn");
  }
  if (job == Job::similar && (model == baseline || model == popular)) {
    return concat(name(model), " has no neighbors; use item-knn or user-knn");
  }
  return {};
}

}  // namespace detail

/// The recipe that a job is fitted with: exactly the fields that bear on it, with the defaults
/// filled in. What comes from the data, such as the regularizations, stays unset unless named.
/// Throws `InvalidArgument` if the model cannot do the job.
[[nodiscard]] inline Recipe resolve(Recipe named, Job job, Feedback feedback) {
  if (const auto why = detail::obstacle(named, job, feedback)) throw InvalidArgument{*why};
  named.model = detail::model_for(named, job);
  Recipe resolved{.model = named.model};
  if (detail::is_knn(named)) detail::resolve_knn(named, job, feedback, resolved);
  if (named.model == ModelKind::ease) detail::resolve_ease(named, resolved);
  if (detail::factorizes(named)) detail::resolve_factorization(named, resolved);
  if (detail::uses_baseline(resolved)) {
    resolved.reg_user = named.reg_user;
    resolved.reg_item = named.reg_item;
  }
  if (feedback == Feedback::ratings && job != Job::similar && named.model != ModelKind::popular) {
    resolved.scale = named.scale;
  }
  return resolved;
}

}  // namespace nearkin
