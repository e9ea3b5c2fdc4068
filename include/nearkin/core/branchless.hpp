#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <type_traits>

// Scalar arithmetic that compilers turn into vector instructions at plain -O2, where a branch
// around a division, or a call that may set errno, would stop them.
namespace nearkin::detail {

template <std::floating_point Real>
[[nodiscard, gnu::always_inline]] inline Real pick(bool condition, Real if_true, Real if_false) {
  using Bits = std::conditional_t<sizeof(Real) == 4, std::uint32_t, std::uint64_t>;
  const Bits mask = Bits{0} - Bits{condition};
  return std::bit_cast<Real>((std::bit_cast<Bits>(if_true) & mask) |
                             (std::bit_cast<Bits>(if_false) & ~mask));
}

// The roots start from a multiple of the exponent, which is within 4%. Each of Newton's steps then
// squares the error.

/// 1/√x, to the last two bits, for a normal `x` above 0.
[[nodiscard, gnu::always_inline]] inline double inverse_square_root(double x) {
  constexpr std::uint64_t three_halves_of_one = 0x5FE6'EB50'0000'0000;
  auto root = std::bit_cast<double>(three_halves_of_one - (std::bit_cast<std::uint64_t>(x) >> 1U));
  const double half = x / 2;
#pragma GCC unroll 4
  for (int step = 0; step < 4; ++step) root *= 1.5 - half * root * root;
  return root;
}

[[nodiscard, gnu::always_inline]] inline float square_root(float x) {
  constexpr double below_any_float = 1e-100;  // It keeps the inverse for 0 in range.
  return static_cast<float>(x * inverse_square_root(x + below_any_float));
}

/// `x` is not negative. It is right to a float's last two bits, but that 0 gives 1e-13 or less.
[[nodiscard, gnu::always_inline]] inline float cube_root(float x) {
  constexpr std::int32_t two_thirds_of_one = 0x2A51'37A0;
  const auto third =
      static_cast<std::int32_t>(static_cast<float>(std::bit_cast<std::int32_t>(x)) * (1.0F / 3));
  auto root = std::bit_cast<float>(third + two_thirds_of_one);
#pragma GCC unroll 3
  for (int step = 0; step < 3; ++step) root += (x / (root * root) - root) * (1.0F / 3);
  return root;
}

}  // namespace nearkin::detail
