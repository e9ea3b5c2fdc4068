#include "nearkin/core/error.hpp"

#include <cstdint>
#include <limits>
#include <locale>
#include <string>

#include "nearkin/core/index.hpp"
#include "nearkin/core/numbers.hpp"
#include "support/catch.hpp"

namespace nearkin::test {
namespace {

struct CommaAsDecimalPoint : std::numpunct<char> {
  [[nodiscard]] char do_decimal_point() const override { return ','; }
};

TEMPLATE_TEST_CASE("One handler catches every kind of error", "[core]", InvalidArgument, DataError,
                   LimitExceeded, Cancelled) {
  STATIC_REQUIRE(std::derived_from<TestType, Error>);
  STATIC_REQUIRE(std::derived_from<TestType, std::exception>);
}

TEST_CASE("A message spells numbers in full, and as briefly as they allow", "[core]") {
  CHECK(detail::concat("k=", 40, ' ', 0.1F, ' ', -2.5) == "k=40 0.1 -2.5");
  CHECK(detail::concat(std::numeric_limits<std::int64_t>::min()) == "-9223372036854775808");
  CHECK(detail::concat(-std::numeric_limits<double>::max()) == "-1.7976931348623157e+308");
}

TEST_CASE("A message ignores the host's locale", "[core]") {
  const std::locale before = std::locale::global({std::locale::classic(), new CommaAsDecimalPoint});
  const std::string message = detail::concat(4.5);
  std::locale::global(before);
  CHECK(message == "4.5");
}

TEST_CASE("A refused argument is named, with its value and what was expected", "[core]") {
  CHECK_NOTHROW(detail::require(true, "k", 3, "at least 1"));
  CHECK_THROWS_AS(detail::require(false, "k", -3, "at least 1"), InvalidArgument);
  CHECK_THROWS_WITH(detail::require(false, "k", -3, "at least 1"), "k is -3; expected at least 1");
  CHECK_NOTHROW(detail::require_at_least("p", 1, 1));
  CHECK_THROWS_WITH(detail::require_at_least("p", 0.5, 1), says("p is 0.5") && says("at least 1"));
  CHECK_THROWS_WITH(detail::require_at_least("p", std::numeric_limits<double>::infinity(), 1),
                    says("p is inf"));
  CHECK_THROWS_WITH(detail::require_finite("damping", std::numeric_limits<double>::quiet_NaN()),
                    says("damping is nan"));
}

TEMPLATE_TEST_CASE("Only infinities and NaNs are not finite", "[core]", float, double) {
  using Limits = std::numeric_limits<TestType>;
  for (const TestType value : {TestType{0}, Limits::denorm_min(), Limits::max()}) {
    CHECK(detail::is_finite(value));
    CHECK(detail::is_finite(-value));
  }
  for (const TestType value : {Limits::infinity(), Limits::quiet_NaN()}) {
    CHECK_FALSE(detail::is_finite(value));
    CHECK_FALSE(detail::is_finite(-value));
  }
}

TEST_CASE("A caller's index is checked before it is narrowed", "[core]") {
  CHECK(detail::checked_index(2, 3, "user") == 2);
  CHECK_THROWS_WITH(detail::checked_index(3, 3, "user"), says("user is 3") && says("below 3"));
  CHECK_THROWS_WITH(detail::checked_index(std::int64_t{1} << 32U, 3, "user"), says("4294967296"));
  CHECK_THROWS_AS(detail::checked_index(unknown, 3, "item"), InvalidArgument);
  CHECK(detail::checked_or_unknown(unknown, 3, "item") == unknown);
  CHECK_THROWS_WITH(detail::checked_or_unknown(-1, 3, "item"), says("item is -1"));
}

}  // namespace
}  // namespace nearkin::test
