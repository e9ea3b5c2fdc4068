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
  double shrink = 0;
  double discount = 0;
  double blend = 0;
  std::int64_t k = keep;

  bool operator==(const EaseSettings&) const = default;

  void check() const {
    detail::require(keep >= 1, "keep", keep, "1 or more");
    detail::require(k >= 1, "k", k, "1 or more");
    detail::require_between("lambda", lambda, 0.01, 1e12);
    detail::require_at_least("shrink", shrink, 0);
    detail::require_between("discount", discount, 0, 1);
    detail::require_between("blend", blend, 0, 1e6);
  }
};

struct EaseOptions {
  /// How many of its nearest items each item is regressed on, or `all`.
  std::int64_t keep = EaseSettings{}.keep;
  /// The ridge, in users. More users need a larger one.
  double lambda = EaseSettings{}.lambda;
  /// Applies to the measure when it picks the nearest items; see `NeighborRules`. Above 0, items
  /// that share a single user get no learned weight.
  double shrink = 0;
  /// The weights from an item with n users are divided by n to this power.
  double discount = 0;
  /// Adds this many times the similarity, unshrunk, from each item to its `k` nearest.
  double blend = 0;
  /// By default, `keep`.
  std::optional<std::int64_t> k{};
  /// The ends of the scale that a rating's liking is read from; see `Catalog::liking`.
  std::optional<Scale> scale{};
  /// The search and the regressions are each held to these. Neither they nor `execution` change a
  /// result.
  SearchLimits limits{};
  Execution execution{};

  [[nodiscard]] EaseSettings settings() const {
    return {keep, lambda, shrink, discount, blend, k.value_or(keep)};
  }
};

}  // namespace nearkin
