#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <vector>

#include "nearkin/recommender/tune_trials.hpp"

// The steps by which `tune` improves a recipe. Each stays within the field's range.
namespace nearkin::detail {

using NumberField = std::optional<double> Recipe::*;

/// To two significant digits, so that a recipe reads well and steps that cancel meet again.
[[nodiscard]] inline double two_digits(double value) {
  if (value < 1e-9) return 0;
  const double places = 1 - std::floor(std::log10(value));
  const double unit = std::pow(10, std::abs(places));
  return places > 0 ? std::round(value * unit) / unit : std::round(value / unit) * unit;
}

[[nodiscard]] inline Move times(NumberField field, double factor) {
  return [=](Recipe& recipe) {
    if (auto& value = recipe.*field) value = two_digits(*value * factor);
  };
}

[[nodiscard]] inline Move plus(NumberField field, double step, double most) {
  return [=](Recipe& recipe) {
    auto& value = recipe.*field;
    if (value) value = std::round(std::clamp(*value + step, 0.0, most) * 100) / 100;
  };
}

[[nodiscard]] inline Move both(const Move& first, const Move& second) {
  return [=](Recipe& recipe) {
    first(recipe);
    second(recipe);
  };
}

/// Never past `keep`, so that there is no new search.
[[nodiscard]] inline Move times_k(double factor) {
  return [=](Recipe& recipe) {
    if (!recipe.k || !recipe.keep || recipe.k == all) return;
    const std::int64_t k = std::llround(static_cast<double>(*recipe.k) * factor);
    recipe.k = std::clamp<std::int64_t>(k, 1, *recipe.keep);
  };
}

/// These need no new search. More damping wants more gain, and a higher power far less damping.
[[nodiscard]] inline std::vector<Move> vote_moves() {
  using R = Recipe;
  return {times(&R::damping, 0.4),
          times(&R::damping, 2.5),
          both(times(&R::damping, 2), plus(&R::gain, 0.2, 4)),
          both(times(&R::damping, 0.5), plus(&R::gain, -0.2, 4)),
          plus(&R::gain, 0.1, 4),
          plus(&R::gain, -0.1, 4),
          times_k(1.5),
          times_k(1 / 1.5)};
}

/// Each of these changes the size of the weights, so the vote must be tuned again after it.
[[nodiscard]] inline std::vector<Move> weight_moves(Index rows) {
  using R = Recipe;
  const Move steeper = both(both(plus(&R::power, 0.5, 4), times(&R::damping, 0.3)), times_k(1.5));
  const Move more_shrink = [](R& recipe) { recipe.shrink = 3 * recipe.shrink.value_or(0) + 20; };
  // Negative similarities come last in a row, so they take a rows × rows table.
  const Move negative = [rows](R& recipe) {
    constexpr Index most_rows = 4000;
    if (!recipe.negative || rows > most_rows) return;
    recipe.negative = true;
    recipe.keep = all;
  };
  return {steeper, more_shrink, times(&R::shrink, 0.3), times(&R::ridge, 3), times(&R::ridge, 0.3),
          negative};
}

[[nodiscard]] inline std::vector<Move> list_moves() {
  using R = Recipe;
  return {times(&R::lambda, 2),
          times(&R::lambda, 0.5),
          times(&R::blend, 2),
          times(&R::blend, 0.5),
          plus(&R::discount, 0.15, 1),
          plus(&R::discount, -0.15, 1),
          [](R& recipe) { recipe.cut = Cut::target; },
          plus(&R::beta, 0.15, 1),
          plus(&R::beta, -0.15, 1),
          plus(&R::alpha, 0.15, 1),
          plus(&R::alpha, -0.15, 1),
          [](R& recipe) { recipe.shrink = 3 * recipe.shrink.value_or(0) + 2; }};
}

}  // namespace nearkin::detail
