#include "nearkin/data/biases.hpp"

#include <cmath>
#include <cstddef>
#include <vector>

#include "support/catch.hpp"
#include "support/random_ratings.hpp"
#include "support/table.hpp"
#include "support/tastes.hpp"

namespace nearkin::test {
namespace {

TEST_CASE("Biases are those worked out on paper", "[biases]") {
  // On a full table the sides do not interact: each bias is Σ (r − μ) / (n + reg).
  const Biases biases = fit_biases(with_empty_ends(table("5 3 4 / 3 1 2")), {1, 2});
  CHECK(biases.mean == 3);
  CHECK(biases.users == std::vector<float>{0.75, -0.75, 0});
  CHECK(biases.items == std::vector<float>{0.5, -0.5, 0, 0});
  CHECK(biases.at(Axis::users, unknown) == 0);
}

TEST_CASE("Biases leave no slope in their objective", "[biases]") {
  const Ratings ratings = random_ratings({.users = 40, .items = 30, .density = 0.9, .skew = 0.3});
  const Biases biases = fit_biases(ratings, {15, 10});
  for (const Axis axis : {Axis::users, Axis::items}) {
    for (Index row = 0; row < ratings.by(axis).rows(); ++row) {
      const VectorView vector = ratings.by(axis)[row];
      double residuals = 0;
      for (std::size_t at = 0; at < vector.size(); ++at) {
        residuals += vector.values[at] - biases.mean - biases.at(axis, row) -
                     biases.at(other(axis), vector.indices[at]);
      }
      CHECK_THAT(residuals / (axis == Axis::users ? 15 : 10), near(biases.at(axis, row), 1e-5));
    }
  }
}

TEST_CASE("A visitor with a user's ratings gets that user's bias", "[biases]") {
  const Ratings ratings = random_ratings({20, 30});
  const Biases biases = fit_biases(ratings);
  const VectorView stored = ratings.by_user()[7];
  CHECK_THAT(biases.of(Axis::users, {stored.indices, stored.values}), near(biases.users[7]));
}

TEST_CASE("A regularization is estimated as noise over bias variance", "[biases]") {
  detail::Random random{5};
  const auto draw = [&](double width) { return width * (random.unit() - 0.5); };
  std::vector<double> users(300);
  std::vector<double> items(300);
  for (double& bias : users) bias = draw(2);
  for (double& bias : items) bias = draw(1);
  const Ratings ratings = with_values(random_ratings({300, 300}), [&](Index u, Index i, float) {
    return static_cast<float>(3 + users[u] + items[i] + draw(3));
  });

  const Biases estimated = fit_biases(ratings);
  CHECK_THAT(estimated.reg_user, near(9.0 / 4, 0.4));
  CHECK_THAT(estimated.reg_item, near(9, 1.6));
  const Biases again = fit_biases(ratings, {estimated.reg_user, estimated.reg_item});
  CHECK(again.users == estimated.users);
  CHECK(again.items == estimated.items);
  CHECK(fit_biases(ratings, {.reg_user = 7}).reg_user == 7);
}

TEST_CASE("Biases are zero where nothing varies, and bad options are refused", "[biases]") {
  for (const char* const text : {". . / . .", "4 . / . .", "2 2 / 2 ."}) {
    for (const BiasOptions& options : {BiasOptions{}, BiasOptions{0, 0}}) {
      const Biases biases = fit_biases(table(text), options);
      CHECK(biases.users == std::vector<float>{0, 0});
      CHECK(biases.items == std::vector<float>{0, 0});
      CHECK(std::isfinite(biases.reg_user + biases.reg_item));
    }
  }
  CHECK_THROWS_WITH(fit_biases(table("1"), {.reg_user = -1}), says("reg_user is -1"));
  CHECK_THROWS_WITH(fit_biases(table("1"), {.reg_item = HUGE_VAL}), says("reg_item is inf"));
}

}  // namespace
}  // namespace nearkin::test
