#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "nearkin/core/statistics.hpp"
#include "nearkin/recommender/named_measure.hpp"
#include "nearkin/recommender/recipe_fields.hpp"
#include "nearkin/recommender/translate.hpp"

namespace nearkin {

/// How alike two users, or two items, are by every account.
struct PairReport {
  struct Value {
    Similarity measure = Similarity::jaccard;
    /// From the first to the second; 0 where it is undefined.
    double similarity = 0;
    std::optional<double> distance{};
  };

  /// How many entries the two share.
  Index overlap = 0;
  /// Each measure in its textbook form, with no shrinkage, in the order of `Similarity`.
  std::vector<Value> measures{};

  // These run over the shared entries, and are unset where those are too few or do not vary.
  std::optional<double> mean_a{};
  std::optional<double> mean_b{};
  std::optional<double> covariance{};
  std::optional<Correlation> pearson{};
  std::optional<Correlation> spearman{};
  /// The second's values from the first's.
  std::optional<Line> line{};

  [[nodiscard]] const Value& operator[](Similarity measure) const {
    return measures.at(static_cast<std::size_t>(measure));
  }
};

namespace detail {

/// The textbook form of a measure, with the options that it has taken from `options`.
[[nodiscard]] inline Comparison compare_by(Similarity measure, Recipe options,
                                           const Vectors& vectors, Index a, Index b) {
  options.textbook = true;
  if (measure == Similarity::hamming && options.distance_weight == DistanceWeight::chance) {
    options.distance_weight.reset();
  }
  if (measure != Similarity::chebyshev || options.over != Over::whole) {
    return compare(NamedMeasure{measure, options}, vectors, a, b);
  }
  // No model can take this one, but a pair can.
  const SparseRows two = padded_to_union(transpose(
      transpose(2, vectors.dimension(), [&](Index row) { return vectors[row == 0 ? a : b]; })));
  return compare_bound(BoundChebyshev{}, two[0], two[1]);
}

inline void require_measure_options(const Recipe& options) {
  Recipe usable{.textbook = options.textbook};
  for (const std::string_view each : names_of<Similarity>) {
    NamedMeasure{from_name<Similarity>(each), options}.describe(usable);
  }
  usable.similarity.reset();
  for (const RecipeField& field : recipe_fields) {
    const auto value = field.print(options);
    require(!value || field.print(usable), field.name, value.value_or(""),
            "none, as a comparison takes only the options of measures");
  }
}

}  // namespace detail

/// `options` may set the measures' own options, such as `over` and `p`, for all that have them.
/// Some measures are fitted on all the ratings first, so this costs some tens of passes over them.
[[nodiscard]] inline PairReport compare_all(const Ratings& ratings, Axis axis, std::int64_t a,
                                            std::int64_t b, const Recipe& options = {},
                                            const Execution& execution = {}) {
  detail::require_measure_options(options);
  const Vectors vectors{ratings, axis, {}, execution};
  const VectorView first = vectors[detail::checked_index(a, vectors.size(), noun(axis))];
  const VectorView second = vectors[detail::checked_index(b, vectors.size(), noun(axis))];
  std::vector<float> xs;
  std::vector<float> ys;
  for_each_shared(first, second, [&](std::size_t i, std::size_t j) {
    xs.push_back(first.values[i]);
    ys.push_back(second.values[j]);
  });
  const Sample x{xs};
  const Sample y{ys};
  PairReport report{.overlap = static_cast<Index>(xs.size()),
                    .mean_a = mean(x),
                    .mean_b = mean(y),
                    .covariance = covariance(x, y),
                    .pearson = pearson_correlation(x, y),
                    .spearman = spearman_correlation(x, y),
                    .line = least_squares(x, y)};
  for (const std::string_view each : names_of<Similarity>) {
    const auto measure = from_name<Similarity>(each);
    const Comparison found = detail::compare_by(measure, options, vectors, first.row, second.row);
    report.measures.push_back({measure, found.similarity, found.distance});
  }
  return report;
}

namespace detail {

template <Identifier Id>
[[nodiscard]] PairReport compare_ids(const Ratings& ratings, Axis axis, const IdMap<Id>& map,
                                     IdArgument<Id> a, IdArgument<Id> b, const Recipe& options,
                                     const Execution& execution) {
  if (ratings.size() == 0) throw DataError{"there are no ratings to compare by"};
  const auto known = [&](IdArgument<Id> id) {
    if (const Index index = index_of(map, id); index != unknown) return index;
    if constexpr (IntegerId<Id>) {
      throw DataError{concat("there is no ", noun(axis), ' ',
                             id.value ? show_id(*id.value) : "with an id so far from 0")};
    } else {
      throw DataError{concat("there is no ", noun(axis), ' ', quote(id))};
    }
  };
  const Index first = known(a);
  return compare_all(ratings, axis, first, known(b), options, execution);
}

}  // namespace detail

/// Throws `DataError` for an unknown id.
template <Identifier UserId, Identifier ItemId>
[[nodiscard]] PairReport compare_users(const Dataset<UserId, ItemId>& data, IdArgument<UserId> a,
                                       IdArgument<UserId> b, const Recipe& options = {},
                                       const Execution& execution = {}) {
  return detail::compare_ids(data.ratings(), Axis::users, data.users(), a, b, options, execution);
}

template <Identifier UserId, Identifier ItemId>
[[nodiscard]] PairReport compare_items(const Dataset<UserId, ItemId>& data, IdArgument<ItemId> a,
                                       IdArgument<ItemId> b, const Recipe& options = {},
                                       const Execution& execution = {}) {
  return detail::compare_ids(data.ratings(), Axis::items, data.items(), a, b, options, execution);
}

}  // namespace nearkin
