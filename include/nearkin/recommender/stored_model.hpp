#pragma once

#include <algorithm>
#include <iterator>
#include <memory>
#include <utility>

#include "nearkin/recommender/engine.hpp"

namespace nearkin::detail {

/// One model as a file holds it, not yet checked. It has only the parts that its recipe calls for.
struct StoredModel {
  Recipe recipe{};
  /// Without its ratings, which all the models share.
  Catalog catalog{Ratings{SparseRows{}, Axis::users}, {}};
  Biases biases{};
  Centering centering{};
  std::shared_ptr<const NeighborGraph> graph{};
  Factors factors{};
};

inline void check_catalog(const Catalog& catalog) {
  const auto [low, high] = catalog.scale;
  const float span = high - catalog.indifferent;
  const bool has_scale = is_valid_rating(low) && is_valid_rating(high) && low <= high &&
                         is_valid_rating(catalog.indifferent) && catalog.indifferent <= low &&
                         is_valid_rating(catalog.mean) && (span <= 0 || is_finite(1 / span));
  if (!has_scale) throw DataError{"the scale or the mean is out of range"};

  bool sound = catalog.popularity.size() == catalog.ratings.items();
  const auto known = std::count_if(catalog.popularity.begin(), catalog.popularity.end(),
                                   [](Index users) { return users > 0; });
  RankKey last = ~RankKey{0};
  for (const Index item : catalog.by_popularity) {
    sound = sound && catalog.knows_item(item);
    if (!sound) break;
    const RankKey key = rank_key(static_cast<float>(catalog.popularity[item]), item);
    sound = key < last;
    last = key;
  }
  if (!sound || known != std::ssize(catalog.by_popularity)) {
    throw DataError{"the list of popular items is incomplete or out of order"};
  }
}

inline void check_biases(const Biases& biases, const Ratings& ratings) {
  require_at_least("reg_user", biases.reg_user, 0);
  require_at_least("reg_item", biases.reg_item, 0);
  if (biases.users.size() != ratings.users() || biases.items.size() != ratings.items() ||
      !is_valid_rating(biases.mean) || !is_bounded(biases.users) || !is_bounded(biases.items)) {
    throw DataError{"there must be one finite bias for each user and item"};
  }
}

[[nodiscard]] inline Knn restore_knn(StoredModel stored, const Execution& execution) {
  const Recipe& recipe = stored.recipe;
  const KnnSettings settings =
      KnnSettings::of(knn_options(recipe), axis_of(recipe), recipe.average.has_value(), 0);
  stored.centering.center = settings.center;
  stored.centering.axis = settings.axis;
  stored.centering.biases = std::move(stored.biases);
  KnnState state{std::move(stored.catalog), settings, std::move(stored.centering), stored.graph};
  return with_policy(recipe, [&](const auto& policy) {
    return Knn{std::move(state), measure_of(recipe), policy, execution};
  });
}

/// Throws `DataError` or `InvalidArgument` unless every size, index and number is sound.
[[nodiscard]] inline Engine restore(StoredModel stored, const Ratings& ratings,
                                    const Execution& execution) {
  const Recipe& recipe = stored.recipe;
  Catalog& catalog = stored.catalog;
  catalog.ratings = ratings;
  check_catalog(catalog);
  if (is_knn(recipe)) return restore_knn(std::move(stored), execution);
  if (recipe.model == ModelKind::popular) return Popular{std::move(catalog)};
  if (recipe.model == ModelKind::ease) {
    return Ease{Ease::State{std::move(catalog), ease_settings(recipe), stored.graph}};
  }
  check_biases(stored.biases, ratings);
  if (recipe.model == ModelKind::baseline) {
    return Baseline{Baseline::State{std::move(catalog), std::move(stored.biases)}};
  }
  stored.factors.settings = FactorizationSettings::of(factorization_options(recipe));
  stored.factors.biases = std::move(stored.biases);
  return MatrixFactorization{
      MatrixFactorization::State{std::move(catalog), std::move(stored.factors)}};
}

}  // namespace nearkin::detail
