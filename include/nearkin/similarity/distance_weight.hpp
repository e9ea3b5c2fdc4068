#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>

#include "nearkin/core/branchless.hpp"
#include "nearkin/similarity/compare.hpp"
#include "nearkin/similarity/over.hpp"
#include "nearkin/similarity/preparation.hpp"

namespace nearkin {

/// How a distance d = (Σ|x − y|^p)^(1/p) over n entries becomes a similarity.
enum class DistanceWeight : std::uint8_t {
  /// 1/(1 + d), the textbook's. It mostly measures how few entries two vectors share.
  plain,
  /// The same, with the sum divided by n.
  per_entry,
  /// On baseline residuals, n/(n + 400) · max(0, 1 − Σ|x − y|^p / (2^(p/2 − 1)·Σ(|x|^p + |y|^p))):
  /// how much closer the two are than unrelated vectors would be.
  chance,
};

namespace detail {

/// Two vectors that agree on their few shared entries are at no distance, so trust must grow
/// slowly.
inline constexpr double distance_shrink = 500;

struct DistanceForm {
  Over over;
  DistanceWeight weight;
  /// The sum is divided by the count, and no root is taken.
  bool is_mean = false;
};

/// A distance that adds up a power of each difference. `Norm` has `Sums`, with the fields `count`,
/// `difference` (Σ|x − y|^p) and `mass` (Σ|x|^p + |y|^p); and `p`, `power` and `root`.
template <class Norm>
class BoundDistance : public Preparation, public Norm {
 public:
  using Sums = typename Norm::Sums;
  using Real = decltype(Sums::difference);
  static constexpr bool symmetric = true;
  /// Other powers call `pow`.
  static constexpr bool branchless = LaneSums<Sums>;

  struct Whole {
    Real count = 0;
    Real mass = 0;
  };

  BoundDistance(const Vectors& vectors, const DistanceForm& form, Norm norm = {})
      : Preparation{vectors,
                    form.weight == DistanceWeight::chance ? Offset::baseline : Offset::none},
        Norm{norm},
        is_whole_{form.over == Over::whole ? 1 : 0},
        is_chance_{form.weight == DistanceWeight::chance ? 1 : 0},
        is_per_entry_{form.is_mean || form.weight == DistanceWeight::per_entry ? 1 : 0},
        is_mean_{form.is_mean ? 1 : 0},
        chance_ratio_{static_cast<Real>(std::exp2(norm.p / 2.0 - 1))} {}

  [[nodiscard]] Whole profile(const VectorView& vector) const {
    if (is_whole_ == 0) return {};
    double mass = 0;
    for (const float value : vector.values) mass += Norm::power(Real{value});
    return {static_cast<Real>(vector.size()), static_cast<Real>(mass)};
  }

  [[nodiscard]] NEARKIN_KERNEL float finish(const Sums& shared, Whole source, Whole target) const {
    const Sums sums = over_entries(shared, source, target);
    constexpr Real half_trusted = 400;
    const Real closeness = 1 - sums.difference / (chance_ratio_ * sums.mass);
    const Real by_chance =
        shared.count / (shared.count + half_trusted) * pick<Real>(closeness > 0, closeness, 0);
    const Real sum = sums.difference / pick<Real>(is_per_entry_ != 0, sums.count, 1);
    const Real by_distance = 1 / (1 + pick<Real>(is_mean_ != 0, sum, Norm::root(sum)));
    return static_cast<float>(
        pick<Real>(is_chance_ != 0, pick<Real>(sums.mass > 0, by_chance, 0), by_distance));
  }

  [[nodiscard]] std::optional<double> distance(const Sums& shared, Whole source,
                                               Whole target) const {
    const Sums sums = over_entries(shared, source, target);
    if (sums.count <= 0) return {};
    const double sum = sums.difference;
    return is_mean_ != 0 ? sum / sums.count : Norm::root(sum);
  }

 private:
  /// An entry that only one side has differs from 0 by its own size.
  [[nodiscard]] NEARKIN_KERNEL Sums over_entries(const Sums& shared, Whole source,
                                                 Whole target) const {
    const Real count = source.count + target.count - shared.count;
    const Real mass = source.mass + target.mass;
    const Real rest = pick<Real>(mass > shared.mass, mass - shared.mass, 0);
    const Real unshared = pick<Real>(count > shared.count, rest, 0);
    const bool is_whole = is_whole_ != 0;
    return {pick(is_whole, count, shared.count),
            shared.difference + pick<Real>(is_whole, unshared, 0),
            pick(is_whole, mass, shared.mass)};
  }

  // As wide as a float, since a bool would keep `finish` out of vector registers.
  std::int32_t is_whole_;
  std::int32_t is_chance_;
  std::int32_t is_per_entry_;
  std::int32_t is_mean_;
  Real chance_ratio_;
};

/// What a distance's `distance(a, b)` returns: infinity where the two share no entry.
[[nodiscard]] inline double distance_or_infinity(const Comparison& comparison) {
  return comparison.distance.value_or(HUGE_VAL);
}

}  // namespace detail
}  // namespace nearkin
