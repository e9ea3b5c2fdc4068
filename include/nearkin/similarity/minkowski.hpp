#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>
#include <variant>

#include "nearkin/similarity/distance_weight.hpp"

namespace nearkin {
namespace detail {

/// The powers that vector registers can take. Power 0 is 1 for any number but 0.
template <int P>
struct WholeNorm {
  static constexpr double p = P;

  template <class Real>
  [[nodiscard]] NEARKIN_KERNEL static Real power(const Real& x) {
    using std::abs;
    using std::min;
    if constexpr (P == 0 && requires { requires std::integral<typename Real::Element>; }) {
      return min(abs(x), Real{1});
    } else if constexpr (P == 0) {
      // Scaling in two steps takes any normal float to 1 or more, and overflows nowhere.
      return min(min(abs(x), Real{1}) * Real{0x1p126F}, Real{1});
    } else if constexpr (P == 1) {
      return abs(x);
    } else if constexpr (P == 2) {
      return x * x;
    } else {
      return x * x * abs(x);
    }
  }

  template <class Real>
  [[nodiscard]] NEARKIN_KERNEL static Real root(Real sum) {
    if constexpr (P <= 1) {
      return sum;
    } else if constexpr (std::same_as<Real, float>) {
      return P == 2 ? square_root(sum) : cube_root(sum);
    } else {
      return P == 2 ? std::sqrt(sum) : std::cbrt(sum);
    }
  }

  template <class Real>
  struct SumsOf {
    static constexpr std::array degrees{0, P, P};

    Real count{};
    Real difference{};
    Real mass{};

    NEARKIN_KERNEL void add(const Real& x, const Real& y, const Real& present) {
      const Real shared_x = x * present;
      count += present;
      difference += power(shared_x - y);
      mass += power(shared_x) + power(y);
    }
    [[nodiscard]] SumsOf mirrored() const { return *this; }
  };

  using Sums = SumsOf<float>;
};

/// Any power, in doubles and one pair at a time.
struct RealNorm {
  struct Sums {
    double count = 0;
    double difference = 0;
    double mass = 0;
  };

  double p = 1;
  bool needs_mass = true;

  [[nodiscard]] bool is(double whole) const { return std::abs(p - whole) <= 0; }

  [[nodiscard]] double power(double x) const {
    if (is(1)) return WholeNorm<1>::power(x);
    if (is(2)) return WholeNorm<2>::power(x);
    return is(3) ? WholeNorm<3>::power(x) : std::pow(std::abs(x), p);
  }
  [[nodiscard]] double root(double sum) const { return std::pow(sum, 1 / p); }

  void add(Sums& sums, double x, double y) const {
    sums.count += 1;
    sums.difference += power(x - y);
    if (needs_mass) sums.mass += power(x) + power(y);
  }
};

template <int P>
using FastDistance = BoundDistance<WholeNorm<P>>;
using PreciseDistance = BoundDistance<RealNorm>;

/// Over whole vectors, a distance is what is left of two large sums, so they must be exact.
[[nodiscard]] inline bool floats_suffice(const Vectors& vectors, const DistanceForm& form,
                                         double p) {
  if (form.over == Over::shared || form.weight == DistanceWeight::chance) return true;
  const RealNorm norm{p};
  for (Index row = 0; row < vectors.size(); ++row) {
    double mass = 0;
    for (const float value : vectors[row].values) mass += norm.power(2.0 * value);
    if (!are_halves(vectors[row].values) || 2 * mass > exact_range) return false;
  }
  return true;
}

template <int P, bool Mean = false>
struct BasicDistance {
  Over over = Over::shared;
  DistanceWeight weight = DistanceWeight::per_entry;

  [[nodiscard]] static BasicDistance textbook() { return {.weight = DistanceWeight::plain}; }
  [[nodiscard]] double default_shrink() const {
    return weight == DistanceWeight::chance ? 0 : distance_shrink;
  }

  [[nodiscard]] auto fit(const Vectors& vectors) const {
    require(weight != DistanceWeight::chance || (P > 0 && !Mean), "the distance weight", "chance",
            "plain or per-entry, as chance is for Manhattan, Euclidean and Minkowski");
    const DistanceForm form{over, weight, Mean};
    if constexpr (P == 0) {
      return FastDistance<P>{vectors, form};
    } else {
      using Bound = std::variant<FastDistance<P>, PreciseDistance>;
      if (floats_suffice(vectors, form, P)) return Bound{FastDistance<P>{vectors, form}};
      return Bound{PreciseDistance{vectors, form, {P}}};
    }
  }

  template <class A, class B>
  [[nodiscard]] double operator()(const A& a, const B& b) const {
    return compare(*this, a, b).similarity;
  }

  /// The textbook distance, whatever the weight; infinite if it runs over no entry.
  template <class A, class B>
  [[nodiscard]] double distance(const A& a, const B& b) const {
    return distance_or_infinity(compare(BasicDistance{over, DistanceWeight::plain}, a, b));
  }
};

}  // namespace detail

/// d = how many entries differ.
using Hamming = detail::BasicDistance<0>;

/// d = Σ|x − y|.
using Manhattan = detail::BasicDistance<1>;

/// d = √Σ(x − y)².
using Euclidean = detail::BasicDistance<2>;

/// d = Σ(x − y)² / n, and the similarity is 1/(1 + d): it is per entry already.
using Msd = detail::BasicDistance<2, true>;

/// d = (Σ|x − y|^p)^(1/p), for any p ≥ 1. Powers other than 1, 2 and 3 are many times slower.
struct Minkowski {
  double p = 3;
  Over over = Over::shared;
  DistanceWeight weight = DistanceWeight::per_entry;

  [[nodiscard]] static Minkowski textbook() { return {.weight = DistanceWeight::plain}; }
  [[nodiscard]] double default_shrink() const { return Manhattan{over, weight}.default_shrink(); }

  [[nodiscard]] std::variant<detail::FastDistance<1>, detail::FastDistance<2>,
                             detail::FastDistance<3>, detail::PreciseDistance>
  fit(const Vectors& vectors) const {
    detail::require_at_least("p", p, 1);
    const detail::DistanceForm form{over, weight};
    const detail::RealNorm norm{p, over == Over::whole || weight == DistanceWeight::chance};
    if (p <= 3 && detail::floats_suffice(vectors, form, p)) {
      if (norm.is(1)) return detail::FastDistance<1>{vectors, form};
      if (norm.is(2)) return detail::FastDistance<2>{vectors, form};
      if (norm.is(3)) return detail::FastDistance<3>{vectors, form};
    }
    double largest = 1;
    for (const float value : vectors.rows().values)
      largest = std::max<double>(largest, std::abs(value));
    // A difference of residuals stays within four times the largest value.
    const double most = std::floor(290 / std::log10(4 * largest));
    detail::require(p <= most, "p", p,
                    detail::concat("at most ", most, " for these values; Chebyshev is the limit"));
    return detail::PreciseDistance{vectors, form, norm};
  }

  template <class A, class B>
  [[nodiscard]] double operator()(const A& a, const B& b) const {
    return compare(*this, a, b).similarity;
  }

  /// The textbook distance, whatever the weight; infinite if it runs over no entry.
  template <class A, class B>
  [[nodiscard]] double distance(const A& a, const B& b) const {
    return detail::distance_or_infinity(compare(Minkowski{p, over, DistanceWeight::plain}, a, b));
  }
};

}  // namespace nearkin
