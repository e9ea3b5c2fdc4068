#pragma once

#include <cmath>
#include <cstddef>
#include <numbers>

namespace nearkin::detail {

/// ln B(a, ½). `std::lgamma` writes to a global, so two threads could not call it.
[[nodiscard]] inline double log_beta_half(double a) {
  // B(a, ½) = B(a + 1, ½) · (a + ½) / a carries `a` up to where Stirling's series is exact.
  constexpr double large = 64;
  double steps = 1;
  while (a < large) {
    steps *= (a + 0.5) / a;
    a += 1;
  }
  const double series = (1.0 / 8 - (1.0 / 192 - 1 / (640 * a * a)) / (a * a)) / a;
  return std::log(steps) + std::log(std::numbers::pi / a) / 2 + series;
}

/// The continued fraction of the incomplete beta function I_x(a, b), by Lentz's method. It
/// converges quickly for x < (a + 1) / (a + b + 2).
[[nodiscard]] inline double beta_fraction(double a, double b, double x) {
  constexpr int most_terms = 1000;
  constexpr double tolerance = 1e-15;
  double upper = 1;
  double lower = 1 / (1 - (a + b) * x / (a + 1));
  double value = lower;
  const auto extend = [&](double numerator) {
    upper = 1 + numerator / upper;
    lower = 1 / (1 + numerator * lower);
    value *= upper * lower;
  };
  for (int term = 1; term <= most_terms; ++term) {
    const double m = term;
    extend(m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m)));
    extend(-(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1)));
    if (std::abs(upper * lower - 1) < tolerance) break;
  }
  return value;
}

/// The chance that `count` unrelated normal pairs, 3 or more, correlate at least as strongly as
/// `r`, either way: I_(1 − r²)((count − 2) / 2, ½), which is Student's two-sided t test.
[[nodiscard]] inline double correlation_p_value(double r, std::size_t count) {
  const double size = std::abs(r);
  if (size >= 1) return 0;
  const double a = static_cast<double>(count - 2) / 2;
  const double x = (1 - size) * (1 + size);
  const double log_x = std::log1p(-size) + std::log1p(size);
  const double front = size * std::exp(a * log_x - log_beta_half(a));
  if (x < (a + 1) / (a + 2.5)) return front * beta_fraction(a, 0.5, x) / a;
  return 1 - 2 * front * beta_fraction(0.5, a, size * size);
}

}  // namespace nearkin::detail
