#pragma once

#include <concepts>
#include <cstddef>
#include <type_traits>
#include <utility>
#include <variant>

#include "nearkin/recommender/names.hpp"
#include "nearkin/similarity/measures.hpp"

namespace nearkin::detail {

/// In the order of `Similarity`.
using AnyMeasure =
    std::variant<Jaccard, Cosine, CenteredCosine, Pearson, Euclidean, Manhattan, Minkowski,
                 Mahalanobis, AdjustedCosine, BaselineCosine, PearsonBaseline, Chebyshev, Hamming,
                 Msd, Tversky, AsymmetricCosine, Rp3Beta>;
static_assert(std::variant_size_v<AnyMeasure> == names_of<Similarity>.size());

/// Calls `pair(member of Recipe, the measure's field)` for each option that the measure has.
template <class M, class Pair>
void for_each_option([[maybe_unused]] M& measure, [[maybe_unused]] Pair pair) {
  using Plain = std::remove_const_t<M>;
  if constexpr (requires { measure.p; }) pair(&Recipe::p, measure.p);
  if constexpr (requires { measure.over; }) pair(&Recipe::over, measure.over);
  if constexpr (requires { measure.weight; } && !std::same_as<Plain, Msd>) {
    pair(&Recipe::distance_weight, measure.weight);
  }
  if constexpr (std::same_as<Plain, Cosine>) pair(&Recipe::weighting, measure.weighting);
  if constexpr (requires { measure.alpha; }) pair(&Recipe::alpha, measure.alpha);
  if constexpr (requires { measure.beta; }) pair(&Recipe::beta, measure.beta);
  if constexpr (requires { measure.rank; }) pair(&Recipe::rank, measure.rank);
  if constexpr (requires { measure.ridge; }) pair(&Recipe::ridge, measure.ridge);
}

template <class M>
struct BoundOf : std::type_identity<M> {};
template <NeedsFit M>
struct BoundOf<M>
    : std::type_identity<decltype(std::declval<const M&>().fit(std::declval<const Vectors&>()))> {};

/// The variant `Known` with each of the further types once. A variant stands for its alternatives.
template <class Known, class... More>
struct Union : std::type_identity<Known> {};
template <class... Known, class Next, class... More>
struct Union<std::variant<Known...>, Next, More...>
    : Union<std::conditional_t<(std::same_as<Known, Next> || ...), std::variant<Known...>,
                               std::variant<Known..., Next>>,
            More...> {};
template <class... Known, class... Next, class... More>
struct Union<std::variant<Known...>, std::variant<Next...>, More...>
    : Union<std::variant<Known...>, Next..., More...> {};

template <class Measures>
struct BoundForms;
template <class... Measures>
struct BoundForms<std::variant<Measures...>>
    : Union<std::variant<Jaccard>, typename BoundOf<Measures>::type...> {};

/// The measure that a recipe names. It is a `Measure` itself, so whatever takes one is compiled
/// once for all the names, and each kernel once for each bound form.
class NamedMeasure {
 public:
  using Bound = BoundForms<AnyMeasure>::type;

  /// Takes from the recipe only the options that this measure has.
  NamedMeasure(Similarity similarity, const Recipe& recipe)
      : measure_{make(similarity, recipe,
                      std::make_index_sequence<std::variant_size_v<AnyMeasure>>{})} {}

  /// Sets each of the measure's options in `recipe`.
  void describe(Recipe& recipe) const {
    recipe.similarity = static_cast<Similarity>(measure_.index());
    std::visit(
        [&](const auto& measure) {
          for_each_option(measure, [&](auto member, auto value) { recipe.*member = value; });
        },
        measure_);
  }

  [[nodiscard]] double default_shrink() const {
    return std::visit([](const auto& measure) { return nearkin::default_shrink(measure); },
                      measure_);
  }

  [[nodiscard]] Bound fit(const Vectors& vectors) const {
    const auto hold = []<class Form>(const Form& form) {
      return Bound{std::in_place_type<Form>, form};
    };
    return std::visit([&](const auto& measure) { return with_bound(measure, vectors, hold); },
                      measure_);
  }

 private:
  template <class M>
  static AnyMeasure make_one(const Recipe& recipe) {
    M measure{};
    if constexpr (requires { M::textbook(); }) {
      if (recipe.textbook.value_or(false)) measure = M::textbook();
    }
    for_each_option(measure,
                    [&](auto member, auto& value) { value = (recipe.*member).value_or(value); });
    return measure;
  }

  template <std::size_t... Kinds>
  static AnyMeasure make(Similarity similarity, const Recipe& recipe,
                         std::index_sequence<Kinds...> /*kinds*/) {
    constexpr std::array makers{make_one<std::variant_alternative_t<Kinds, AnyMeasure>>...};
    return makers.at(static_cast<std::size_t>(similarity))(recipe);
  }

  AnyMeasure measure_;
};

}  // namespace nearkin::detail
