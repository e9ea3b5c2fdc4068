#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <utility>

#include "nearkin/models/catalog.hpp"
#include "nearkin/models/knn_options.hpp"
#include "nearkin/neighbors/live_search.hpp"

namespace nearkin {

/// Everything that a fit of `Knn` learns. Copies share the ratings and the graph.
struct KnnState {
  Catalog catalog;
  KnnSettings settings;
  Centering centering;
  std::shared_ptr<const NeighborGraph> graph;
};

namespace detail {

struct KnnFit {
  KnnState state;
  std::shared_ptr<const Scorer> scorer;
};

/// A measure that centers sees nothing in events of equal weight, and every list would be empty.
inline void refuse_blind_measure(const Scorer& scorer, const NeighborGraph& graph) {
  if (!scorer.changes_values() || graph.neighbors() > 0 || scorer.rows().entries() == 0) return;
  for (Index row = 0; row < scorer.rows().rows(); ++row) {
    for (const float value : scorer.prepared_row(row).values) {
      if (is_usable(value)) return;
    }
  }
  throw InvalidArgument{
      "this measure centers its values, and these events all weigh the same; use a cosine, "
      "Jaccard or RP3beta"};
}

/// Searches for the neighbors, unless `graph` has them.
[[nodiscard]] inline KnnState fit_knn(const Vectors& vectors, const Scorer& scorer,
                                      KnnSettings settings, const KnnOptions& options,
                                      std::shared_ptr<const NeighborGraph> graph) {
  Catalog catalog = Catalog::of(vectors.ratings(), options.scale);
  Centering centering = Centering::of(vectors, settings.center);
  if (const Biases* biases = vectors.used_biases()) {
    settings.baseline = {biases->reg_user, biases->reg_item};
  } else {
    require(settings.baseline == BiasOptions{}, options.reg_user ? "reg_user" : "reg_item", "set",
            "none, as neither this measure nor this centering uses a baseline");
  }
  if (graph) {
    check_graph(*graph, vectors.size());
    require(graph->axis == settings.axis && graph->cut == settings.rules.cut, "the graph",
            "of another axis or cut", "one that was searched with this model's settings");
  } else {
    graph = std::make_shared<NeighborGraph>(
        search(scorer, {settings.keep, settings.rules, {}, options.limits, options.execution}));
  }
  if (catalog.holds_events()) refuse_blind_measure(scorer, *graph);
  return {std::move(catalog), settings, std::move(centering), std::move(graph)};
}

/// Throws `DataError` unless the parts of a state from elsewhere fit together.
inline void check_state(const KnnState& state, bool predicts) {
  const Axis axis = state.settings.axis;
  const Centering& centering = state.centering;
  const Ratings& ratings = state.catalog.ratings;
  const std::size_t rows = ratings.count(axis);
  const bool has_biases = centering.center == Center::baseline;
  const auto is_sound = [](const auto& values, std::size_t size, double least) {
    return values.size() == size && std::all_of(values.begin(), values.end(), [&](double value) {
             return is_finite(value) && value >= least && value <= 100 * max_rating;
           });
  };
  constexpr double lowest = -100 * max_rating;
  constexpr double least_spread = 1e-100;
  const Biases& biases = centering.biases;
  const bool sound =
      state.graph && state.graph->axis == axis && state.graph->cut == state.settings.rules.cut &&
      centering.axis == axis && centering.center == state.settings.center &&
      is_sound(centering.means, centering.uses_means() ? rows : 0, lowest) &&
      is_sound(centering.spreads, centering.center == Center::zscore ? rows : 0, least_spread) &&
      is_sound(std::array{centering.overall_spread}, 1, least_spread) &&
      is_sound(biases.users, has_biases ? ratings.users() : 0, lowest) &&
      is_sound(biases.items, has_biases ? ratings.items() : 0, lowest) &&
      is_sound(std::array{biases.mean}, 1, lowest) && is_finite(biases.reg_user) &&
      is_finite(biases.reg_item) && biases.reg_user >= 0 && biases.reg_item >= 0;
  if (!sound) throw DataError{"the model's graph, centering and settings do not fit together"};
  check_graph(*state.graph, static_cast<Index>(rows));
  state.settings.check(predicts);
}

}  // namespace detail
}  // namespace nearkin
