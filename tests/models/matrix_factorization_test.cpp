#include "nearkin/models/matrix_factorization.hpp"

#include <cmath>
#include <cstddef>
#include <limits>
#include <vector>

#include "support/catch.hpp"
#include "support/tastes.hpp"

namespace nearkin::test {
namespace {

/// Two factors, set by hand. User 2 and item 4 have no rating.
MatrixFactorization::State paper_factorization() {
  const Eigen::MatrixXf matrix{{4, 0, 0, 0, 0}, {2, 3, 3, 3, 0}, {0, 0, 0, 0, 0}};
  Factors factors{
      .settings = {.solver = Solver::als, .factors = 2, .epochs = 1, .ridge = 1},
      .biases = {
          .mean = 3, .reg_user = 1, .users = {0.5, -0.5, 0}, .items = {0, 0.25, 0, -0.25, 0}}};
  factors.users.assign(3 * factors.stride(), 0);
  factors.items.assign(5 * factors.stride(), 0);
  const auto set = [&](Axis axis, Index row, float first, float second) {
    factors.of(axis, row)[0] = first;
    factors.of(axis, row)[1] = second;
  };
  set(Axis::users, 0, 1, 0.5);
  set(Axis::users, 1, 2, 1);
  set(Axis::items, 0, 1, 0);
  set(Axis::items, 1, 0.5, 0.5);
  set(Axis::items, 2, 3, 4);
  set(Axis::items, 3, -1, 0);
  return {Catalog::of(Ratings{matrix.sparseView()}, Scale{1, 5}), factors};
}

}  // namespace

TEST_CASE("A factorization predicts biases plus a product, and marks its fallbacks") {
  const MatrixFactorization model{paper_factorization()};
  CHECK(model.predict(0, 1) == Prediction{4.5, 0, Source::factors});
  CHECK(model.predict(0, 2) == Prediction{5, 0, Source::factors});
  for (const Index user : {Index{2}, unknown}) {
    CHECK(model.predict(user, 1) == Prediction{3.25, 0, Source::baseline, Fallback::unknown_user});
    CHECK(model.predict(user, 4) == Prediction{3, 0, Source::global_mean, Fallback::unknown_user});
  }
  for (const Index item : {Index{4}, unknown}) {
    CHECK(model.predict(0, item) == Prediction{3.5, 0, Source::baseline, Fallback::unknown_item});
  }
}

TEST_CASE("A factorization lists unseen items by their unclipped predictions") {
  const MatrixFactorization model{paper_factorization()};
  using List = std::vector<Recommendation>;
  CHECK(model.recommend(0) == List{{2, 8.5, 0, Source::factors},
                                   {1, 4.5, 0, Source::factors},
                                   {3, 2.25, 0, Source::factors}});
  CHECK(model.recommend(0, {.n = 1, .deny = {2}}) == List{{1, 4.5, 0, Source::factors}});
  CHECK(model.recommend(unknown).front().source == Source::popular);
}

TEST_CASE("A visitor is folded in by ridge regression") {
  // (2 − p − b)² + p² + b² is least at p = b = 2/3.
  const MatrixFactorization model{paper_factorization()};
  const Visitor visitor{.ratings = {{0, 5}}};
  CHECK_THAT(model.predict(visitor, 1).value, near(3 + 2.0 / 3 + 0.25 + 1.0 / 3));
  CHECK_THAT(model.predict(visitor, unknown).value, near(3 + 2.0 / 3));
  CHECK_THAT(model.recommend(visitor).back().score, near(2.75));
  CHECK(model.recommend(Visitor{.items = {0}}) == model.recommend(visitor));
}

TEST_CASE("A visitor with a known user's ratings is predicted as that user is") {
  const Solver solver = GENERATE(Solver::sgd, Solver::als);
  const Ratings ratings = ratings_from_tastes(100, 80, 0.6);
  const MatrixFactorization model{ratings, {.solver = solver, .factors = 8}};
  Visitor visitor;
  const VectorView row = ratings.by_user()[3];
  for (std::size_t at = 0; at < row.size(); ++at) {
    visitor.ratings.push_back({row.indices[at], row.values[at]});
  }
  // ALS ends on that same regression. SGD stops within the ratings' own noise of it.
  const double margin = solver == Solver::als ? 0 : 0.1;
  for (Index item = 0; item < 80; item += 8) {
    CHECK_THAT(model.predict(visitor, item).value, near(model.predict(3, item).value, margin));
  }
}

TEST_CASE("Similar users and items are those whose factors point the same way") {
  const MatrixFactorization model{paper_factorization()};
  const std::vector<Similar> items = model.similar(Axis::items, 0);
  REQUIRE(items.size() == 2);
  CHECK(items[0].neighbor == 1);
  CHECK_THAT(items[0].similarity, near(std::sqrt(0.5)));
  CHECK(items[1] == Similar{2, 0.6F, 1});
  CHECK(model.similar(Axis::items, 0, {.n = 1}) == std::vector{items[0]});
  CHECK(model.similar(Axis::items, 0, {.n = 1, .deny = {1}}) == std::vector{items[1]});
  CHECK(model.similar(Axis::users, 0) == std::vector{Similar{1, 1, 1}});
  CHECK(model.similar(Axis::items, 4).empty());
  CHECK(model.similar(Axis::items, unknown).empty());
  CHECK_THROWS_WITH(model.similar(Axis::users, 3), says("user is 3"));
}

TEST_CASE("A restored factorization gives the same bits, and a damaged one is refused") {
  const MatrixFactorization model{ratings_from_tastes(20, 20, 0.5),
                                  {.execution = {.simd = Simd::portable}}};
  CHECK(MatrixFactorization{model.state()}.recommend(1) == model.recommend(1));

  const auto restore = [&](void (*damage)(Factors&)) {
    MatrixFactorization::State state = model.state();
    damage(state.factors);
    return MatrixFactorization{state};
  };
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  CHECK_THROWS_AS(restore([](Factors& saved) { saved.items.pop_back(); }), DataError);
  CHECK_THROWS_AS(restore([](Factors& saved) { saved.biases.users.clear(); }), DataError);
  CHECK_THROWS_AS(restore([](Factors& saved) { saved.settings.factors = -1; }), DataError);
  CHECK_THROWS_AS(restore([](Factors& saved) { saved.users[0] = 1e30F; }), DataError);
  CHECK_THROWS_AS(restore([](Factors& saved) { saved.biases.mean = nan; }), DataError);
  CHECK_THROWS_AS(restore([](Factors& saved) { saved.deviation = nan; }), DataError);
}

}  // namespace nearkin::test
