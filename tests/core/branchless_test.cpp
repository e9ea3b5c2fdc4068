#include "nearkin/core/branchless.hpp"

#include <algorithm>
#include <cmath>

#include "support/catch.hpp"

namespace nearkin::test {

TEST_CASE("The roots agree with the standard library's, on any scale", "[core]") {
  double worst_inverse = 0;
  double worst_square = 0;
  double worst_cube = 0;
  for (int step = -12'000; step <= 12'000; ++step) {
    const double wide = std::exp2(step / 13.0);
    const auto x = static_cast<float>(std::exp2(step / 100.0));
    worst_inverse =
        std::max(worst_inverse, std::abs(detail::inverse_square_root(wide) * std::sqrt(wide) - 1));
    worst_square =
        std::max(worst_square, std::abs(detail::square_root(x) / std::sqrt(double{x}) - 1));
    worst_cube = std::max(worst_cube, std::abs(detail::cube_root(x) / std::cbrt(double{x}) - 1));
  }
  CHECK(worst_inverse <= 0x1p-50);
  CHECK(worst_square <= 0x1p-24);
  CHECK(worst_cube <= 0x1p-22);
}

TEST_CASE("A distance of 0 gives a similarity of 1 under each root", "[core]") {
  CHECK(1 + detail::square_root(0) == 1);
  CHECK(1 + detail::cube_root(0) == 1);
}

}  // namespace nearkin::test
