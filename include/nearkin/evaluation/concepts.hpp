#pragma once

#include <concepts>
#include <iterator>
#include <span>
#include <type_traits>
#include <vector>

#include "nearkin/core/execution.hpp"
#include "nearkin/core/query.hpp"
#include "nearkin/core/results.hpp"

namespace nearkin {

template <class Answer>
concept PredictionOrNumber = std::same_as<std::remove_cvref_t<Answer>, Prediction> ||
                             std::is_arithmetic_v<std::remove_cvref_t<Answer>>;

template <class Entry>
concept RecommendationOrIndex = std::same_as<std::remove_cvref_t<Entry>, Recommendation> ||
                                std::integral<std::remove_cvref_t<Entry>>;

/// A model whose ratings can be tested. It is called from several threads at once, and is given
/// `unknown` for a user or an item outside the training matrix.
template <class Model>
concept Predictor = requires(const Model& model, Index user, Index item) {
  { model.predict(user, item) } -> PredictionOrNumber;
};

/// One that spreads many pairs across threads itself.
template <class Model>
concept BatchPredictor =
    requires(const Model& model, std::span<const Pair> pairs, const Execution& execution) {
      { model.predict(pairs, execution) } -> std::same_as<std::vector<Prediction>>;
    };

/// A model whose lists, best first, can be tested. It is called as a `Predictor` is. It need only
/// heed `options.n`: the test asks for enough to take out the user's training items itself.
template <class Model>
concept Lister = requires(const Model& model, Index user, const ListOptions& options) {
  { *std::begin(model.recommend(user, options)) } -> RecommendationOrIndex;
};

/// One that spreads many users across threads, and leaves out their training items, itself.
template <class Model>
concept BatchLister = requires(const Model& model, std::span<const Index> users,
                               const ListOptions& options, const Execution& execution) {
  {
    model.recommend_batch(users, options, execution)
  } -> std::same_as<std::vector<std::vector<Recommendation>>>;
};

namespace detail {

/// A test matrix may be larger than the training one, for ids that only it holds.
[[nodiscard]] constexpr Index within(Index index, Index count) {
  return index < count ? index : unknown;
}

}  // namespace detail
}  // namespace nearkin
