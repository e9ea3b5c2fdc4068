#include "nearkin/data/centering.hpp"

#include <cmath>

#include "support/catch.hpp"
#include "support/table.hpp"

namespace nearkin::test {
namespace {

TEST_CASE("A mean counts stored zeros, and not missing ratings", "[centering]") {
  const Ratings ratings = table("0 4 . / 1 . 5");
  CHECK(Centering::of({ratings, Axis::users}, Center::mean).at(0).level == 2);
  CHECK(Centering::of({ratings, Axis::items}, Center::mean).at(0).level == 0.5);
  CHECK(Centering::of({ratings, Axis::users}, Center::none).at(0).level == 0);
}

TEST_CASE("A row that does not vary takes the spread of all ratings", "[centering]") {
  const Centering scores = Centering::of({table("1 5 / 3 ."), Axis::users}, Center::zscore);
  CHECK(scores.at(0).spread == 2);
  CHECK_THAT(scores.at(1).spread, near(std::sqrt(8.0 / 3)));
  CHECK(Centering::of({table("0.7 0.7 0.7"), Axis::users}, Center::zscore).at(0).spread == 1);
}

TEST_CASE("A baseline splits into a row's level and the other side's bias", "[centering]") {
  const Ratings ratings = table("5 3 4 / 3 1 2");
  const Centering centering = Centering::of({ratings, Axis::items, {1, 2}}, Center::baseline);
  CHECK(centering.at(0).level == 3.5);
  CHECK(centering.across(ratings.by_user()[1]) == -0.75);
}

TEST_CASE("A vector from elsewhere is centered as the same stored row is", "[centering]") {
  const Vectors users{table(books::survey), Axis::users};
  for (const Center center : {Center::none, Center::mean, Center::zscore, Center::baseline}) {
    const Centering centering = Centering::of(users, center);
    const Centering::Row found = centering.of({users[4].indices, users[4].values});
    CHECK_THAT(found.level, near(centering.at(4).level));
    CHECK_THAT(found.spread, near(centering.at(4).spread));
  }
}

}  // namespace
}  // namespace nearkin::test
