#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include "nearkin/core/buffer.hpp"
#include "nearkin/core/execution.hpp"
#include "nearkin/core/lanes.hpp"
#include "nearkin/core/random.hpp"
#include "nearkin/data/biases.hpp"
#include "nearkin/models/factorization/options.hpp"

namespace nearkin {

/// What a factorization learns: a rating is μ + b_u + b_i + p_u · q_i.
struct Factors {
  FactorizationSettings settings{};
  /// The standard deviation of the ratings, or 1 if they never vary.
  double deviation = 1;
  Biases biases{};
  /// `stride()` numbers a user, or an item: its factors, and then zeros. All are 0 for one that has
  /// no rating.
  detail::Buffer<float> users{};
  detail::Buffer<float> items{};

  /// Rounds up to whole cache lines, which hold whole vectors on every kernel path.
  [[nodiscard]] static constexpr std::size_t padded(std::size_t floats) {
    return (floats + 15) / 16 * 16;
  }

  [[nodiscard]] std::size_t count() const { return static_cast<std::size_t>(settings.factors); }
  [[nodiscard]] std::size_t stride() const { return padded(count()); }

  [[nodiscard]] std::span<const float> of(Axis axis, Index index) const {
    return {(axis == Axis::users ? users : items).data() + index * stride(), count()};
  }
  [[nodiscard]] std::span<float> of(Axis axis, Index index) {
    return {(axis == Axis::users ? users : items).data() + index * stride(), count()};
  }
};

namespace detail {

/// `stride` is a multiple of 16.
template <class Isa>
[[nodiscard]] NEARKIN_KERNEL inline float factor_product(const float* p, const float* q,
                                                         std::size_t stride) {
  using Floats = Lanes<float, Isa>;
  // Adding a cache line at a time keeps the chain of dependent additions short.
  constexpr std::size_t line = Factors::padded(1);
  Floats sum;
  for (std::size_t first = 0; first < stride; first += line) {
    Floats part = Floats::load(p + first) * Floats::load(q + first);
#pragma GCC unroll 4
    for (std::size_t at = Floats::size; at < line; at += Floats::size) {
      part += Floats::load(p + first + at) * Floats::load(q + first + at);
    }
    sum += part;
  }
  return sum.sum();
}

/// Whether every number is small enough that no sum of products of them overflows.
[[nodiscard]] inline bool is_bounded(std::span<const float> values) {
  return std::ranges::all_of(
      values, [](float value) { return is_finite(value) && std::abs(value) < 1e14F; });
}

[[nodiscard]] inline bool is_bounded(const Factors& factors) {
  return is_bounded(factors.users) && is_bounded(factors.items) &&
         is_bounded(factors.biases.users) && is_bounded(factors.biases.items);
}

[[noreturn]] inline void refuse_divergence(const FactorizationSettings& settings) {
  if (settings.solver == Solver::sgd) {
    throw DataError{concat("sgd diverged at a learning rate of ", settings.learning_rate,
                           "; lower it, use als, or look for ratings far off the scale")};
  }
  throw DataError{concat("the factors have no stable solution at reg ", settings.reg, " and ridge ",
                         settings.ridge, "; raise either")};
}

/// Where both solvers start: the baseline, and small random factors.
[[nodiscard]] inline Factors initial_factors(const Ratings& ratings,
                                             const FactorizationSettings& settings, Biases biases) {
  Factors factors{.settings = settings, .biases = std::move(biases)};
  double squares = 0;
  const double mean = ratings.mean();
  for (const float value : ratings.by_user().values) squares += (value - mean) * (value - mean);
  const double variance = squares / static_cast<double>(std::max<std::size_t>(ratings.size(), 1));
  if (variance > 1e-40) factors.deviation = std::sqrt(variance);

  factors.users.assign(ratings.users() * factors.stride(), 0);
  factors.items.assign(ratings.items() * factors.stride(), 0);
  const double width = 0.1 * std::sqrt(factors.deviation);
  Random random{settings.seed};
  for (const Axis axis : {Axis::users, Axis::items}) {
    for (Index row = 0; row < ratings.by(axis).rows(); ++row) {
      if (ratings.by(axis).degree(row) == 0) continue;
      for (float& factor : factors.of(axis, row)) {
        factor = static_cast<float>(width * (random.unit() - 0.5));
      }
    }
  }
  return factors;
}

/// Runs as `whole` does, but reports a loop's progress as one step of a longer stage.
[[nodiscard]] inline Execution as_step(const Execution& whole, std::size_t step,
                                       std::size_t steps) {
  Execution part = whole;
  if (!whole.progress) return part;
  part.progress = [&whole, step, steps](const Progress& progress) {
    const bool is_done = progress.done == progress.total;
    return whole.progress({progress.stage, is_done ? step + 1 : step, steps});
  };
  return part;
}

}  // namespace detail
}  // namespace nearkin
