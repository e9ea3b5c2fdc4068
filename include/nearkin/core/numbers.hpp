#pragma once

#include <bit>
#include <cstdint>
#include <string_view>

#include "nearkin/core/error.hpp"

namespace nearkin::detail {

// These read the bits, because a host's -ffast-math folds std::isfinite to true.

[[nodiscard]] constexpr bool is_finite(float value) {
  constexpr std::uint32_t exponent = 0x7F800000;
  return (std::bit_cast<std::uint32_t>(value) & exponent) != exponent;
}

[[nodiscard]] constexpr bool is_finite(double value) {
  constexpr std::uint64_t exponent = 0x7FF0000000000000;
  return (std::bit_cast<std::uint64_t>(value) & exponent) != exponent;
}

inline void require_finite(std::string_view name, double value) {
  require(is_finite(value), name, value, "a finite number");
}

[[gnu::noinline]] inline void require_at_least(std::string_view name, double value, double least) {
  if (is_finite(value) && value >= least) return;
  require(false, name, value, concat("a finite number, at least ", least));
}

inline void require_between(std::string_view name, double value, double low, double high) {
  require(is_finite(value) && value >= low && value <= high, name, value,
          concat("a number from ", low, " to ", high));
}

}  // namespace nearkin::detail
