#include "nearkin/models/ease.hpp"

#include <Eigen/LU>
#include <cstdint>
#include <memory>
#include <vector>

#include "nearkin/similarity/jaccard.hpp"
#include "support/catch.hpp"
#include "support/tastes.hpp"

namespace nearkin::test {
namespace {

Eigen::MatrixXd shared_user_counts(const Ratings& ratings) {
  Eigen::MatrixXd counts = Eigen::MatrixXd::Zero(ratings.items(), ratings.items());
  for (Index user = 0; user < ratings.users(); ++user) {
    for (const Index a : ratings.by_user()[user].indices) {
      for (const Index b : ratings.by_user()[user].indices) counts(a, b) += 1;
    }
  }
  return counts;
}

/// Sources down and targets across.
Eigen::MatrixXd weight_table(const Ease& model) {
  Eigen::MatrixXd table = Eigen::MatrixXd::Zero(model.graph().rows(), model.graph().rows());
  for (Index source = 0; source < model.graph().rows(); ++source) {
    for (const Neighbor& to : model.graph()[source]) table(source, to.index) = to.similarity;
  }
  return table;
}

Eigen::MatrixXd ridge_inverse(Eigen::MatrixXd counts, double lambda) {
  counts.diagonal().array() += lambda;
  return counts.inverse();
}

Ratings baskets_of(Index items, const std::vector<std::vector<Index>>& baskets) {
  SparseRows rows{.columns = items};
  for (const auto& basket : baskets) {
    rows.indices.insert(rows.indices.end(), basket.begin(), basket.end());
    rows.offsets.push_back(rows.indices.size());
  }
  rows.values.assign(rows.indices.size(), 1);
  return {std::move(rows), Axis::users, Feedback::events};
}

}  // namespace

TEST_CASE("Ease gives the weights worked out on paper") {
  // G = (3 2 1 / 2 2 1 / 1 1 1) and lambda = 1. For item 2, (4 2 / 2 3) w = (1 1) gives 1/8, 2/8.
  const Ease model{baskets_of(3, {{0, 1, 2}, {0, 1}, {0}}), {.lambda = 1}};
  const auto list = model.recommend(1);
  REQUIRE(list.size() == 1);
  CHECK(list[0].item == 2);
  CHECK_THAT(list[0].score, near(0.375));
  const Explanation why = model.explain_recommendation(1, 2);
  REQUIRE(why.parts.size() == 2);
  CHECK(why.parts[0].neighbor == 1);
  CHECK_THAT(why.parts[0].amount, near(0.25));
  CHECK_THAT(why.parts[1].amount, near(0.125));
}

TEST_CASE("Ease discounts popular sources and blends in similarities") {
  // The weights to item 2 are 1/8 from item 0, which has 3 users, and 2/8 from item 1, which has 2.
  const Ratings baskets = baskets_of(3, {{0, 1, 2}, {0, 1}, {0}});
  const auto weights = [&](std::int64_t k) {
    return weight_table(Ease{baskets, {.lambda = 1, .discount = 1, .blend = 2, .k = k}, Jaccard{}});
  };
  CHECK_THAT(weights(2)(0, 2), near(1.0 / 8 / 3 + 2.0 / 3));
  CHECK_THAT(weights(2)(1, 2), near(2.0 / 8 / 2 + 2.0 / 2));
  // Item 1 is nearer to item 0 than item 2 is.
  CHECK_THAT(weights(1)(0, 2), near(1.0 / 8 / 3));
}

TEST_CASE("With shrinkage, Ease learns nothing from a single shared user") {
  const Ratings baskets = baskets_of(5, {{0, 1, 2}, {0, 1}, {3, 4}});
  CHECK(Ease{baskets, {.keep = 2}}.graph().neighbors() == 8);
  CHECK(Ease{baskets, {.keep = 2, .shrink = 1}}.graph().neighbors() == 2);
}

TEST_CASE("With every item kept, Ease is the closed form of EASE") {
  struct Shape {
    Index users;
    Index items;
    double density;
  };
  // Items that share no user; counts past one byte; more items than one mask covers.
  const Shape shape = GENERATE(Shape{30, 17, 0.15}, Shape{900, 9, 0.7}, Shape{60, 131, 0.1});
  const Ratings ratings = ratings_from_tastes(shape.users, shape.items, shape.density);
  const Eigen::MatrixXd inverse = ridge_inverse(shared_user_counts(ratings), 5);
  Eigen::MatrixXd expected = -inverse * inverse.diagonal().cwiseInverse().asDiagonal();
  expected.diagonal().setZero();
  for (const Simd simd : {Simd::portable, Simd::avx2, Simd::avx512}) {
    if (!is_supported(simd)) continue;
    const Ease model{ratings, {.keep = all, .lambda = 5, .execution = {.simd = simd}}};
    CHECK((weight_table(model) - expected).cwiseAbs().maxCoeff() < 1e-5);
  }
}

TEST_CASE("Ease regresses each item on its nearest, twins included") {
  const std::int64_t keep = GENERATE(1, 7, 8, 16);
  const Ratings ratings =
      GENERATE(ratings_from_tastes(12, 90, 0.1), ratings_from_tastes(2000, 40, 0.02));
  const Eigen::MatrixXd counts = shared_user_counts(ratings);
  const NeighborGraph nearest =
      find_neighbors(ratings, Axis::items, detail::SetCosine{}, {.keep = keep});
  Eigen::MatrixXd expected = Eigen::MatrixXd::Zero(counts.rows(), counts.cols());
  for (Index target = 0; target < ratings.items(); ++target) {
    std::vector<Index> sources;
    for (const Neighbor& source : nearest[target]) sources.push_back(source.index);
    if (sources.empty()) continue;
    const Eigen::VectorXd shared = counts(sources, target);
    expected(sources, target) = (ridge_inverse(counts(sources, sources), 3) * shared).eval();
  }
  const Ease model{ratings, {.keep = keep, .lambda = 3}};
  CHECK((weight_table(model) - expected).cwiseAbs().maxCoeff() < 1e-5);
}

TEST_CASE("Ease has the same bits on any number of threads") {
  const Ratings ratings = ratings_from_tastes(80, 300, 0.04);
  const Ease one{ratings, {.keep = 20, .execution = {.threads = 1}}};
  for (const int threads : {2, 8}) {
    CHECK(Ease{ratings, {.keep = 20, .execution = {.threads = threads}}}.graph() == one.graph());
  }
}

TEST_CASE("Ease answers a visitor, with or without histories, as it does the user") {
  const Ratings ratings = ratings_from_tastes(60, 40, 0.2);
  const Ease model{ratings, {.keep = 15, .lambda = 4}};
  const VectorView own = ratings.by_user()[3];
  std::vector<Rated> rated;
  rated.reserve(own.size());
  for (std::size_t at = 0; at < own.size(); ++at)
    rated.push_back({own.indices[at], own.values[at]});
  const auto list = model.recommend(3);
  REQUIRE(list.size() == 10);
  CHECK(Ease{model.without_histories().state()}.recommend(Visitor{.ratings = rated}) == list);
  CHECK(model.without_histories().catalog().ratings.size() == 0);
  for (const Recommendation& entry : list) {
    CHECK_THAT(model.explain_recommendation(3, entry.item).value, near(entry.score));
  }
}

TEST_CASE("Ease lists no item of negative weight as similar") {
  // Items 0 and 2 share no user, and each stands in for the other beside item 1.
  const Ease model{baskets_of(3, {{0, 1}, {1, 2}}), {.lambda = 1}};
  CHECK_THAT(weight_table(model)(0, 2), near(-0.2));
  REQUIRE(model.similar(0).size() == 1);
  CHECK(model.similar(0)[0].neighbor == 1);
}

TEST_CASE("Ease fits data with nothing to learn") {
  CHECK(Ease{baskets_of(0, {})}.recommend(unknown).empty());
  CHECK(Ease{baskets_of(3, {{1}, {1}})}.recommend(0).empty());
  CHECK(Ease{baskets_of(3, {{0}, {1}, {2}}), {.keep = 1}}.graph().neighbors() == 0);
}

TEST_CASE("Ease refuses bad settings, bad states and fits past a limit") {
  const Ratings ratings = ratings_from_tastes(30, 20, 0.3);
  CHECK_THROWS_AS((Ease{ratings, {.keep = 0}}), InvalidArgument);
  CHECK_THROWS_AS((Ease{ratings, {.lambda = 0}}), InvalidArgument);
  CHECK_THROWS_AS((Ease{ratings, {.discount = 2}}), InvalidArgument);
  CHECK_THROWS_AS((Ease{ratings, {.blend = -1}}), InvalidArgument);
  CHECK_THROWS_AS((Ease{ratings, {.limits = {.max_work = 100}}}), LimitExceeded);
  CHECK_THROWS_AS((Ease{ratings, {.limits = {.max_bytes = 1000}}}), LimitExceeded);
  CHECK_THROWS_AS((Ease{ratings_from_tastes(20, 5000, 0.2), {.keep = all}}), LimitExceeded);

  Ease::State state = Ease{ratings}.state();
  NeighborGraph graph = *state.graph;
  graph.writable(0)[0].index = 20;
  state.graph = std::make_shared<NeighborGraph>(graph);
  CHECK_THROWS_AS(Ease{state}, DataError);
  state.graph = nullptr;
  CHECK_THROWS_AS(Ease{state}, DataError);
}

}  // namespace nearkin::test
