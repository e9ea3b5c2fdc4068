#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <utility>
#include <variant>

#include "nearkin/models/knn_engine.hpp"
#include "nearkin/models/matrix_factorization.hpp"
#include "nearkin/models/popular.hpp"
#include "nearkin/recommender/resolve.hpp"

namespace nearkin::detail {

using Engine = std::variant<Knn, Ease, Baseline, Popular, MatrixFactorization>;

[[nodiscard]] inline NamedMeasure measure_of(const Recipe& resolved) {
  return {resolved.similarity.value_or(Similarity::cosine), resolved};
}

/// The resolved recipe of a neighbor model as it is fitted. `similar` searches past the end of its
/// graph when it must, so with no limit on `keep` it holds only as many as are often asked for.
[[nodiscard]] inline Recipe as_fitted(Recipe resolved, Job job) {
  constexpr std::int64_t held = 100;
  if (job == Job::similar && is_knn(resolved) && resolved.keep == all) resolved.keep = held;
  return resolved;
}

/// Whether the model of one resolved recipe is also that of `wanted`, for `job`. Neighbor models
/// share only their graphs.
[[nodiscard]] inline bool is_same_model(const Recipe& fitted, Recipe wanted, Job job) {
  if (job == Job::similar) wanted.scale = fitted.scale;
  return !is_knn(wanted) && wanted == fitted;
}

/// The fields of a resolved recipe that its graph of neighbors depends on, but for its length.
[[nodiscard]] inline Recipe search_of(const Recipe& resolved) {
  Recipe search{.model = resolved.model,
                .min_overlap = resolved.min_overlap,
                .min_similarity = resolved.min_similarity,
                .shrink = resolved.shrink,
                .negative = resolved.negative.value_or(false),
                .cut = resolved.cut.value_or(Cut::source)};
  measure_of(resolved).describe(search);
  if (measures_residuals(resolved)) {
    search.reg_user = resolved.reg_user;
    search.reg_item = resolved.reg_item;
  }
  return search;
}

/// `graph` may be null; see `Knn`.
[[nodiscard]] inline Engine fit_engine(const Ratings& ratings, const Recipe& resolved, Job job,
                                       const FitOptions& options,
                                       const std::shared_ptr<const NeighborGraph>& graph) {
  if (is_knn(resolved)) {
    return with_policy(resolved, [&](const auto& policy) {
      return Knn{ratings,
                 axis_of(resolved),
                 knn_options(as_fitted(resolved, job), options),
                 measure_of(resolved),
                 policy,
                 graph};
    });
  }
  if (resolved.model == ModelKind::ease) {
    const EaseOptions ease = ease_options(resolved, options);
    return resolved.similarity ? Ease{ratings, ease, measure_of(resolved)} : Ease{ratings, ease};
  }
  if (resolved.model == ModelKind::popular) return Popular{ratings};
  if (factorizes(resolved)) {
    return MatrixFactorization{ratings, factorization_options(resolved, options)};
  }
  return Baseline{ratings, baseline_options(resolved, options)};
}

/// The same model with nothing about any user. Throws `InvalidArgument` if it is user-user.
[[nodiscard]] inline Engine without_histories(const Engine& engine) {
  const auto forget = []<class Model>(const Model& model) -> Engine {
    if constexpr (requires { model.without_histories(); }) {
      return model.without_histories();
    } else if constexpr (std::same_as<Model, Popular>) {
      return Popular{model.catalog().without_histories()};
    } else {
      typename Model::State state = model.state();
      state.catalog = state.catalog.without_histories();
      if constexpr (std::same_as<Model, Baseline>) {
        state.biases.users.clear();
      } else {
        state.factors.biases.users.clear();
        state.factors.users.clear();
      }
      return Model{std::move(state)};
    }
  };
  return std::visit(forget, engine);
}

/// `recipe` with the settings that the fit took from the data.
[[nodiscard]] inline Recipe with_estimates(Recipe recipe, const Engine& engine) {
  const auto take_regs = [&](const auto& from) {
    recipe.reg_user = from.reg_user;
    recipe.reg_item = from.reg_item;
  };
  if (const auto* knn = std::get_if<Knn>(&engine)) take_regs(knn->settings().baseline);
  if (const auto* baseline = std::get_if<Baseline>(&engine)) take_regs(baseline->biases());
  if (const auto* learned = std::get_if<MatrixFactorization>(&engine)) {
    take_regs(learned->factors().biases);
  }
  return recipe;
}

}  // namespace nearkin::detail
