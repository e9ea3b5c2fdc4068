#pragma once

#include <cstdint>
#include <optional>

#include "nearkin/data/ratings.hpp"
#include "nearkin/neighbors/options.hpp"

namespace nearkin {

/// What decides the weights of an `Ease`.
struct EaseSettings {
  std::int64_t keep = 100;
  double lambda = 200;

  bool operator==(const EaseSettings&) const = default;

  void check() const {
    detail::require(keep >= 1, "keep", keep, "1 or more");
    detail::require(detail::is_finite(lambda) && lambda >= 0.01 && lambda <= 1e12, "lambda", lambda,
                    "a number from 0.01 to 1e12");
  }
};

struct EaseOptions {
  /// How many of its nearest items each item is regressed on, or `all`.
  std::int64_t keep = EaseSettings{}.keep;
  /// The ridge, in users. More users need a larger one.
  double lambda = EaseSettings{}.lambda;
  /// The ends of the scale that a rating's liking is read from; see `Catalog::liking`.
  std::optional<Scale> scale{};
  /// The search and the regressions are each held to these. Neither they nor `execution` change a
  /// result.
  SearchLimits limits{};
  Execution execution{};
};

}  // namespace nearkin
