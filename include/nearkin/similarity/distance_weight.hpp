#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>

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

  struct Whole {
    Real count = 0;
    Real mass = 0;
  };

  BoundDistance(const Vectors& vectors, const DistanceForm& form, Norm norm = {})
      : Preparation{vectors,
                    form.weight == DistanceWeight::chance ? Offset::baseline : Offset::none},
        Norm{norm},
        over_{form.over},
        weight_{form.weight},
        is_mean_{form.is_mean},
        chance_ratio_{static_cast<Real>(std::exp2(norm.p / 2.0 - 1))} {}

  [[nodiscard]] Whole profile(const VectorView& vector) const {
    if (over_ == Over::shared) return {};
    double mass = 0;
    for (const float value : vector.values) mass += Norm::power(Real{value});
    return {static_cast<Real>(vector.size()), static_cast<Real>(mass)};
  }

  [[nodiscard]] float finish(const Sums& shared, Whole source, Whole target) const {
    const Sums sums = over_ == Over::whole ? over_union(shared, source, target) : shared;
    if (weight_ == DistanceWeight::chance) {
      constexpr Real half_trusted = 400;
      if (sums.mass <= 0) return 0;
      const Real closeness = std::max<Real>(0, 1 - sums.difference / (chance_ratio_ * sums.mass));
      return static_cast<float>(shared.count / (shared.count + half_trusted) * closeness);
    }
    if (is_mean_) return static_cast<float>(1 / (1 + sums.difference / sums.count));
    const Real sum = sums.difference / (weight_ == DistanceWeight::per_entry ? sums.count : 1);
    return static_cast<float>(1 / (1 + Norm::root(sum)));
  }

  [[nodiscard]] std::optional<double> distance(const Sums& shared, Whole source,
                                               Whole target) const {
    const Sums sums = over_ == Over::whole ? over_union(shared, source, target) : shared;
    if (sums.count <= 0) return {};
    const double sum = sums.difference;
    return is_mean_ ? sum / sums.count : Norm::root(sum);
  }

 private:
  /// An entry that only one side has differs from 0 by its own size.
  [[nodiscard]] static Sums over_union(const Sums& shared, Whole source, Whole target) {
    const Real count = source.count + target.count - shared.count;
    const Real mass = source.mass + target.mass;
    const Real unshared = count > shared.count ? std::max<Real>(0, mass - shared.mass) : 0;
    return {count, shared.difference + unshared, mass};
  }

  Over over_;
  DistanceWeight weight_;
  bool is_mean_;
  Real chance_ratio_;
};

/// What a distance's `distance(a, b)` returns: infinity where the two share no entry.
[[nodiscard]] inline double distance_or_infinity(const Comparison& comparison) {
  return comparison.distance.value_or(HUGE_VAL);
}

}  // namespace detail
}  // namespace nearkin
