#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "nearkin/models/knn_engine.hpp"
#include "prediction/given.hpp"
#include "support/catch.hpp"
#include "support/random_ratings.hpp"
#include "support/table.hpp"

namespace nearkin::test {
namespace {

/// The prediction formula, with nothing stored or shared. A row is what has neighbors.
struct NaivePredictor {
  Ratings ratings;
  Axis axis;
  KnnOptions options;
  Given given;
  std::function<double(double)> weight;
  double damping = 0;
  Biases biases = fit_biases(ratings);

  [[nodiscard]] VectorView vector(Index row) const { return ratings.by(axis)[row]; }
  [[nodiscard]] bool is_known(Axis side, Index index) const {
    return !ratings.by(side)[index].empty();
  }

  [[nodiscard]] std::optional<double> rating(Index row, Index column) const {
    for (std::size_t at = 0; at < vector(row).size(); ++at) {
      if (vector(row).indices[at] == column) return vector(row).values[at];
    }
    return {};
  }

  [[nodiscard]] double center(Index row, Index column) const {
    if (options.center == Center::baseline) {
      return ratings.mean() + biases.at(axis, row) + biases.at(other(axis), column);
    }
    return options.center == Center::none ? 0 : vector(row).mean();
  }

  [[nodiscard]] double spread(Index row) const {
    if (options.center != Center::zscore) return 1;
    const auto deviation = [](const auto& values, double mean) {
      double squares = 0;
      for (const float value : values) squares += std::pow(value - mean, 2);
      return std::sqrt(squares / static_cast<double>(values.size()));
    };
    const double own = deviation(vector(row).values, vector(row).mean());
    return own > 0 ? own : deviation(ratings.by_user().values, ratings.mean());
  }

  [[nodiscard]] std::vector<Index> voters(Index row, Index column) const {
    std::vector<Index> found;
    for (Index next = 0; next < ratings.by(axis).rows(); ++next) {
      const bool counts = options.negative || given.similarities(row, next) > 0;
      if (next != row && counts && overlap(vector(row), vector(next)) > 0) found.push_back(next);
    }
    std::sort(found.begin(), found.end(), [&](Index a, Index b) {
      return given.similarities(row, a) > given.similarities(row, b);
    });
    if (std::cmp_greater(found.size(), *options.keep)) found.resize(std::size_t(*options.keep));
    std::erase_if(found, [&](Index next) { return !rating(next, column); });
    if (std::cmp_greater(found.size(), *options.k)) found.resize(std::size_t(*options.k));
    std::erase_if(found, [&](Index next) { return weight(given.similarities(row, next)) == 0; });
    return found;
  }

  [[nodiscard]] float clip(double value) const {
    return std::clamp(static_cast<float>(value), ratings.range().low, ratings.range().high);
  }

  [[nodiscard]] Prediction fall_back(Pair pair, Index row, Index column) const {
    Fallback why = Fallback::too_few_neighbors;
    if (!is_known(Axis::items, pair.item)) why = Fallback::unknown_item;
    if (!is_known(Axis::users, pair.user)) why = Fallback::unknown_user;
    const bool has_biases = options.center == Center::baseline;
    if (has_biases && (is_known(axis, row) || is_known(other(axis), column))) {
      return {clip(center(row, column)), 0, Source::baseline, why};
    }
    if (options.center == Center::none || !is_known(axis, row)) {
      return {clip(ratings.mean()), 0, Source::global_mean, why};
    }
    const Source mean = axis == Axis::users ? Source::user_mean : Source::item_mean;
    return {clip(center(row, column)), 0, mean, why};
  }

  [[nodiscard]] Prediction predict(Pair pair) const {
    const Index row = axis == Axis::users ? pair.user : pair.item;
    const Index column = axis == Axis::users ? pair.item : pair.user;
    const std::vector<Index> found = voters(row, column);
    if (std::cmp_less(found.size(), options.min_neighbors)) return fall_back(pair, row, column);
    double sum = options.center == Center::none ? damping * ratings.mean() : 0;
    double divisor = damping;
    for (const Index voter : found) {
      const double w = weight(given.similarities(row, voter));
      sum += w * (*rating(voter, column) - center(voter, column)) / spread(voter);
      divisor += std::abs(w);
    }
    return {clip(center(row, column) + spread(row) * sum / divisor),
            static_cast<Index>(found.size())};
  }
};

void check_every_pair(const Knn& model, const NaivePredictor& naive) {
  std::vector<Pair> pairs;
  for (Index user = 0; user < naive.ratings.users(); ++user) {
    for (Index item = 0; item < naive.ratings.items(); ++item) pairs.push_back({user, item});
  }
  const std::vector<Prediction> batch = model.predict(pairs);
  std::set<Fallback> outcomes;
  for (std::size_t at = 0; at < pairs.size(); ++at) {
    CAPTURE(pairs[at].user, pairs[at].item);
    Prediction expected = naive.predict(pairs[at]);
    REQUIRE_THAT(batch[at].value, near(expected.value, 1e-5));
    expected.value = batch[at].value;
    REQUIRE(batch[at] == expected);
    REQUIRE(model.predict(pairs[at].user, pairs[at].item) == expected);
    outcomes.insert(expected.fallback);
  }
  CHECK(outcomes.size() == 4);
}

TEST_CASE("Predictions and fallbacks agree with the formula, for each centering and policy") {
  const Axis axis = GENERATE(Axis::users, Axis::items);
  const Center center = GENERATE(Center::none, Center::mean, Center::zscore, Center::baseline);
  KnnOptions options =
      GENERATE(KnnOptions{.k = 3, .keep = all}, KnnOptions{.k = 4, .keep = 9, .min_neighbors = 2},
               KnnOptions{.k = all, .keep = all, .negative = true, .min_neighbors = 4});
  options.center = center;
  CAPTURE(axis, center, *options.k);

  const Ratings ratings =
      with_empty_ends(random_ratings({.users = 21, .items = 19, .density = 2.5, .skew = 0.5}));
  detail::Random random{3};
  Given given{Eigen::MatrixXd(22, 22)};
  for (double& value : given.similarities.reshaped()) value = 2 * random.unit() - 1;

  const auto check = [&](const auto& policy, double (*weight)(double), double damping) {
    check_every_pair(Knn{ratings, axis, options, given, policy},
                     {ratings, axis, options, given, weight, damping});
  };
  check(SimpleAverage{}, [](double s) { return s > 0 ? 1.0 : 0.0; }, 0);
  check(WeightedAverage::textbook(), [](double s) { return s; }, 0);
  check(
      WeightedAverage{.damping = 0.3, .power = 1.5},
      [](double s) { return s * std::sqrt(std::abs(s)); }, 0.3);
}

}  // namespace
}  // namespace nearkin::test
