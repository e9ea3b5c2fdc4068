#pragma once

#include <cmath>
#include <concepts>
#include <functional>
#include <span>

#include "nearkin/core/numbers.hpp"

namespace nearkin {

/// How neighbors' centered ratings r become one: Σ w·r / `divisor`(Σ|w|), where w is
/// `weight`(similarity). A neighbor whose weight is 0 does not count.
template <class T>
concept AveragingPolicy = std::copy_constructible<T> && requires(const T policy, double number) {
  { policy.weight(number) } -> std::convertible_to<double>;
  { policy.divisor(number) } -> std::convertible_to<double>;
};

/// Σr / count, over the neighbors whose similarity is positive.
struct SimpleAverage {
  [[nodiscard]] double weight(double similarity) const { return similarity > 0 ? 1 : 0; }
  [[nodiscard]] double divisor(double total_weight) const { return total_weight; }
};

/// gain · Σw·r / (Σ|w| + damping), where w is the similarity to a power, with its sign.
struct WeightedAverage {
  /// Pulls a prediction that rests on little weight toward its center.
  double damping = 0.15;
  /// Above 1, it favors the nearest neighbors.
  double power = 1;
  /// Above 1, with more damping, many neighbors who agree count for more than their average.
  double gain = 1;

  [[nodiscard]] static WeightedAverage textbook() { return {.damping = 0}; }

  void check() const {
    detail::require_at_least("damping", damping, 0);
    detail::require_between("gain", gain, 0.01, 100);
    detail::require(detail::is_finite(power) && power > 0 && power <= 8, "power", power,
                    "a number above 0, and at most 8");
  }

  [[nodiscard]] double weight(double similarity) const {
    const auto is = [&](double whole) { return std::abs(power - whole) <= 0; };
    if (is(1)) return similarity;
    if (is(2)) return similarity * std::abs(similarity);
    return std::copysign(std::pow(std::abs(similarity), power), similarity);
  }
  [[nodiscard]] double divisor(double total_weight) const {
    return (total_weight + damping) / gain;
  }
};

/// Σ similarity × liking, with no divisor, so that many neighbors outrank one. It ranks items, and
/// predicts no rating.
struct SimilaritySum {};

template <class T>
concept Policy = AveragingPolicy<T> || std::same_as<T, SimilaritySum>;

namespace detail {

/// Turns the similarities of one prediction into weights, in place, and returns their divisor.
/// Empty for `SimilaritySum`.
using Weigher = std::function<double(std::span<double>)>;

template <Policy P>
[[nodiscard]] Weigher make_weigher([[maybe_unused]] const P& policy) {
  if constexpr (AveragingPolicy<P>) {
    if constexpr (requires { policy.check(); }) policy.check();
    return [policy](std::span<double> weights) {
      double total = 0;
      for (double& weight : weights) {
        weight = static_cast<double>(policy.weight(weight));
        total += std::abs(weight);
      }
      return static_cast<double>(policy.divisor(total));
    };
  } else {
    return {};
  }
}

}  // namespace detail
}  // namespace nearkin
