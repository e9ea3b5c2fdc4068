#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <numeric>
#include <tuple>
#include <vector>

#include "nearkin/evaluation/rating_accuracy.hpp"
#include "nearkin/models/matrix_factorization.hpp"
#include "support/catch.hpp"
#include "support/data.hpp"
#include "support/random_ratings.hpp"
#include "support/tastes.hpp"

namespace nearkin::test {
namespace {

/// The largest slope of the documented objective along any factor or bias of one side, per rating.
/// It is 0 at a minimum.
double steepest_slope(const Ratings& ratings, const Factors& fit, Axis axis) {
  const Biases& biases = fit.biases;
  double steepest = 0;
  for (Index row = 0; row < ratings.by(axis).rows(); ++row) {
    const VectorView vector = ratings.by(axis)[row];
    const auto n = static_cast<double>(vector.size());
    const auto own = fit.of(axis, row);
    std::vector<double> slopes;
    for (const double factor : own) {
      slopes.push_back(fit.deviation * (fit.settings.reg * n + fit.settings.ridge) * factor);
    }
    slopes.push_back((axis == Axis::users ? biases.reg_user : biases.reg_item) *
                     biases.at(axis, row));
    for (std::size_t at = 0; at < vector.size(); ++at) {
      const auto across = fit.of(other(axis), vector.indices[at]);
      const double error = vector.values[at] - biases.mean - biases.at(axis, row) -
                           biases.at(other(axis), vector.indices[at]) -
                           std::inner_product(own.begin(), own.end(), across.begin(), 0.0);
      for (std::size_t k = 0; k < across.size(); ++k) slopes[k] -= error * across[k];
      slopes.back() -= error;
    }
    for (const double slope : slopes) steepest = std::max(steepest, std::abs(slope) / n);
  }
  return steepest;
}

Ratings from_dense(const Eigen::MatrixXf& matrix) { return Ratings{matrix.sparseView()}; }

}  // namespace

TEST_CASE("ALS solves each user exactly, for any number of factors on any kernel path") {
  // Users with fewer ratings than factors are solved in another form.
  const Ratings ratings = ratings_from_tastes(12, 80, GENERATE(0.8, 0.15));
  for (const Simd simd : kernel_paths()) {
    for (const std::int64_t count : {1, 7, 14, 15, 16, 33}) {
      const MatrixFactorization model{
          ratings,
          {.solver = Solver::als, .factors = count, .epochs = 2, .execution = {.simd = simd}}};
      CAPTURE(name(simd), count);
      CHECK(steepest_slope(ratings, model.factors(), Axis::users) < 1e-5);
    }
  }
}

TEST_CASE("Both solvers reach a minimum of the same objective") {
  const Ratings ratings =
      with_values(ratings_from_tastes(20, 20, 0.7), [](Index, Index, float r) { return 5 * r; });
  for (const Simd simd : kernel_paths()) {
    FactorizationOptions options{.factors = 18, .epochs = 400, .reg = 0.05, .ridge = 1};
    options.execution.simd = simd;
    const MatrixFactorization sgd{ratings, options};
    options.solver = Solver::als;
    options.epochs = 40;
    const MatrixFactorization als{ratings, options};
    for (const Axis axis : {Axis::users, Axis::items}) {
      // The penalty alone has a slope of about 1.
      CHECK(steepest_slope(ratings, sgd.factors(), axis) < 0.03);
      CHECK(steepest_slope(ratings, als.factors(), axis) < 0.03);
    }
  }
}

TEST_CASE("Factorization finds tastes that a baseline cannot, on any scale") {
  const Solver solver = GENERATE(Solver::sgd, Solver::als);
  const Ratings stars = ratings_from_tastes(150, 100, 0.6);
  const auto error = [&](float unit, float offset) {
    const Split split =
        holdout(with_values(stars, [&](Index, Index, float r) { return r * unit + offset; }));
    const MatrixFactorization model{split.train, {.solver = solver, .factors = 8}};
    return evaluate_ratings(model, split).rmse / unit;
  };
  const double plain = error(1, 0);
  CHECK(plain < 0.58 / 2);
  CHECK_THAT(error(1e8F, 0), near(plain, 1e-3));
  CHECK_THAT(error(1e-8F, 0), near(plain, 1e-3));
  CHECK_THAT(error(100, -1e6F), near(plain, 1e-3));
}

TEST_CASE("A factorization has the same bits on any number of threads") {
  const Solver solver = GENERATE(Solver::sgd, Solver::als);
  const Ratings ratings = ratings_from_tastes(400, 300, 0.6);
  const auto fit = [&](int threads) {
    const MatrixFactorization model{
        ratings, {.solver = solver, .factors = 4, .epochs = 2, .execution = {.threads = threads}}};
    const Factors& learned = model.factors();
    return std::tuple{learned.users, learned.items, learned.biases.users, learned.biases.items};
  };
  const auto alone = fit(1);
  CHECK((fit(2) == alone));
  CHECK((fit(8) == alone));
}

TEST_CASE("Every option of a factorization changes its predictions") {
  const Solver solver = GENERATE(Solver::sgd, Solver::als);
  const Ratings ratings = ratings_from_tastes(20, 20, 0.7);
  std::vector<FactorizationOptions> changes{{.factors = 3}, {.epochs = 3},   {.reg = 0},
                                            {.ridge = 0},   {.reg_user = 0}, {.reg_item = 0},
                                            {.seed = 1}};
  if (solver == Solver::sgd) changes.push_back({.learning_rate = 0.01});
  const Prediction usual = MatrixFactorization{ratings, {.solver = solver}}.predict(1, 1);
  for (FactorizationOptions& options : changes) {
    options.solver = solver;
    CHECK(MatrixFactorization{ratings, options}.predict(1, 1) != usual);
  }
}

TEST_CASE("A factorization of odd data is finite, and one that diverges is an error") {
  const Solver solver = GENERATE(Solver::sgd, Solver::als);
  const auto predict = [&](const Eigen::MatrixXf& matrix) {
    return MatrixFactorization{from_dense(matrix), {.solver = solver, .factors = 15}}.predict(0, 0);
  };
  const float lopsided = predict(Eigen::Matrix2f{{660, 1}, {1, 1}}).value;
  CHECK((lopsided > 165 && lopsided <= 660));
  CHECK(predict(Eigen::MatrixXf::Identity(10, 10)).value == 1);
  CHECK(predict(Eigen::MatrixXf::Constant(1, 1, 4)).value == 4);
  CHECK(predict(Eigen::MatrixXf::Zero(2, 2)).fallback == Fallback::unknown_user);

  const Ratings ratings = ratings_from_tastes(20, 20, 0.7);
  CHECK_THROWS_WITH((MatrixFactorization{ratings, {.learning_rate = 1}}), says("sgd diverged"));
  CHECK_THROWS_WITH(
      (MatrixFactorization{ratings, {.solver = Solver::als, .reg = 0, .ridge = 1e-30}}),
      says("no stable solution"));
}

TEST_CASE("A factorization reports rising progress, and can be cancelled") {
  const Ratings ratings = ratings_from_tastes(40, 20, 0.7);
  FactorizationOptions options{.solver = GENERATE(Solver::sgd, Solver::als), .epochs = 4};
  std::vector<double> shares;
  double last_allowed = 1;
  options.execution.progress = [&](const Progress& progress) {
    if (progress.stage != "factorizing") return true;
    shares.push_back(static_cast<double>(progress.done) / static_cast<double>(progress.total));
    return shares.back() <= last_allowed;
  };
  const MatrixFactorization finished{ratings, options};
  CHECK(std::ranges::is_sorted(shares));
  CHECK(shares.back() == 1);
  last_allowed = 0.5;
  CHECK_THROWS_AS((MatrixFactorization{ratings, options}), Cancelled);
  CHECK(shares.back() <= 0.75);
}

TEST_CASE("A factorization refuses bad options, events and too much memory") {
  const Ratings ratings = ratings_from_tastes(5, 5, 1);
  const auto fit = [&](const FactorizationOptions& options) {
    return MatrixFactorization{ratings, options};
  };
  CHECK_THROWS_WITH(fit({.factors = 0}), says("factors is 0"));
  CHECK_THROWS_WITH(fit({.factors = all}), says("1 to 1024"));
  CHECK_THROWS_WITH(fit({.epochs = -1}), says("epochs is -1"));
  CHECK_THROWS_WITH(fit({.reg = -1}), says("reg is -1"));
  CHECK_THROWS_WITH(fit({.ridge = std::numeric_limits<double>::infinity()}), says("ridge is inf"));
  CHECK_THROWS_WITH(fit({.reg = 0, .ridge = 0}), says("reg + ridge is 0"));
  CHECK_THROWS_WITH(fit({.learning_rate = 0}), says("learning_rate is 0"));
  CHECK_THROWS_WITH(fit({.solver = Solver::als, .learning_rate = 0.1}), says("als has none"));
  // Ten rows of 16 factors and a bias, and 12 bytes for each of 25 ratings.
  CHECK_NOTHROW(fit({.factors = 16, .max_bytes = 980}));
  CHECK_THROWS_AS(fit({.factors = 16, .max_bytes = 979}), LimitExceeded);
  CHECK_THROWS_WITH(
      (MatrixFactorization{Ratings{ratings.by_user(), Axis::users, Feedback::events}}),
      says("these are events"));
}

TEST_CASE("Default factorizations reach an RMSE of 0.865 on MovieLens 1M", "[data]") {
  const auto folder = data_folder();
  if (!folder) return;
  const TrainAndTest data = split_fifth(*folder / "ml-1m/ratings.dat");
  for (const Solver solver : {Solver::sgd, Solver::als}) {
    const MatrixFactorization model{data.train, {.solver = solver}};
    CHECK(evaluate_ratings(model, {data.train, data.test}).rmse <= 0.865);
  }
}

}  // namespace nearkin::test
