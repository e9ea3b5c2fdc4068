#pragma once

#include <array>
#include <concepts>
#include <type_traits>

#include "nearkin/core/isa.hpp"

// What measures add up over the entries that two vectors share. `x` is the source's value and `y`
// the target's. Each is a template, so that the one definition runs on a number or on a vector
// register of targets; a target that lacks the entry has 0 for `y` and for `present`.
// `degrees` says that each field is a sum of terms of that degree in x and y. Such sums run on
// 16-bit integers when the values are stars.
namespace nearkin {

template <class Real>
struct OverlapOf {
  static constexpr std::array degrees{0};

  Real count{};

  NEARKIN_KERNEL void add(const Real& /*x*/, const Real& /*y*/, const Real& present) {
    count += present;
  }
  [[nodiscard]] OverlapOf mirrored() const { return *this; }
};

/// Alone among the sums it keeps no count, so vectors whose product is 0 are never neighbors.
template <class Real>
struct DotOf {
  static constexpr std::array degrees{2};

  Real dot{};

  NEARKIN_KERNEL void add(const Real& x, const Real& y, const Real& /*present*/) {
    // In one expression, clang would fuse these for a number and not for a register.
    const Real product = x * y;
    dot += product;
  }
  [[nodiscard]] DotOf mirrored() const { return *this; }
};

template <class Real>
struct CountedDotOf {
  static constexpr std::array degrees{0, 2};

  Real count{};
  Real dot{};

  NEARKIN_KERNEL void add(const Real& x, const Real& y, const Real& present) {
    count += present;
    dot += x * y;
  }
  [[nodiscard]] CountedDotOf mirrored() const { return *this; }
  explicit(false) operator DotOf<Real>() const { return {dot}; }
};

template <class Real>
struct ProductsOf {
  static constexpr std::array degrees{0, 2, 2, 2};

  Real count{};
  Real dot{};
  Real xx{};
  Real yy{};

  NEARKIN_KERNEL void add(const Real& x, const Real& y, const Real& present) {
    count += present;
    dot += x * y;
    xx += (x * present) * x;
    yy += y * y;
  }
  [[nodiscard]] ProductsOf mirrored() const { return {count, dot, yy, xx}; }
};

template <class Real>
struct MomentsOf {
  static constexpr std::array degrees{0, 2, 2, 2, 1, 1};

  Real count{};
  Real dot{};
  Real xx{};
  Real yy{};
  Real sum_x{};
  Real sum_y{};

  NEARKIN_KERNEL void add(const Real& x, const Real& y, const Real& present) {
    const Real shared_x = x * present;
    count += present;
    dot += x * y;
    xx += shared_x * x;
    yy += y * y;
    sum_x += shared_x;
    sum_y += y;
  }
  [[nodiscard]] MomentsOf mirrored() const { return {count, dot, yy, xx, sum_y, sum_x}; }
};

using Overlap = OverlapOf<float>;
using Dot = DotOf<float>;
using CountedDot = CountedDotOf<float>;
using Products = ProductsOf<float>;

namespace detail {

/// Sums that are a template over their one field type, and so run on the vector kernels.
template <class Sums>
struct SumsFamily {};

template <template <class> class Family, std::floating_point Real>
struct SumsFamily<Family<Real>> {
  using Scalar = Real;
  template <class Other>
  using With = Family<Other>;
};

template <class Sums>
concept LaneSums = requires(Sums sums, typename SumsFamily<Sums>::Scalar value) {
  sums.add(value, value, value);
  { sums.mirrored() } -> std::same_as<Sums>;
};

template <class Measure, class Sums>
concept MeasureAdds = requires(const Measure measure, Sums sums) { measure.add(sums, 1.0F, 1.0F); };

/// The vector kernels call the sums' own `add`, so a measure that has another cannot use them.
template <class Measure, class Sums>
concept AddsInLanes = LaneSums<Sums> && !MeasureAdds<Measure, Sums>;

template <class Sums>
concept HasCount = requires(Sums sums) { static_cast<float>(sums.count); };

/// Gives a host's sums the count that tells the search which vectors met.
template <class Sums>
struct WithCount : Sums {
  float count = 0;
};

/// Adds one shared entry, however the measure or its sums spell that.
template <class Measure, class Sums>
NEARKIN_KERNEL inline void add_entry(const Measure& measure, Sums& sums, float x, float y) {
  if constexpr (MeasureAdds<Measure, Sums>) {
    measure.add(sums, x, y);
  } else if constexpr (requires { sums.add(x, y); }) {
    sums.add(x, y);
  } else {
    sums.add(x, y, 1);
  }
  if constexpr (std::same_as<Sums, WithCount<typename Measure::Sums>>) sums.count += 1;
}

}  // namespace detail
}  // namespace nearkin
