#include <Eigen/LU>
#include <algorithm>
#include <cmath>
#include <vector>

#include "nearkin/neighbors/search.hpp"
#include "nearkin/similarity/measures.hpp"
#include "neighbors/oracle.hpp"
#include "neighbors/plans.hpp"
#include "support/catch.hpp"
#include "support/random_ratings.hpp"

namespace {

using namespace nearkin;
using namespace nearkin::test;
using oracle::Row;

using Truth = std::vector<std::vector<double>>;

/// 0 for a pair that the rules bar.
Truth true_similarities(const oracle::Table& rows, const oracle::Formula& formula,
                        const NeighborRules& rules) {
  Truth truth(rows.size(), std::vector<double>(rows.size()));
  for (std::size_t a = 0; a < rows.size(); ++a) {
    for (std::size_t b = 0; b < rows.size(); ++b) {
      const double n = oracle::count(oracle::aligned(rows[a], rows[b]));
      if (a == b || n < static_cast<double>(rules.min_overlap)) continue;
      double value =
          rules.cut == Cut::source ? formula(rows[a], rows[b]) : formula(rows[b], rows[a]);
      if (rules.shrink > 0) value *= (n - 1) / (n - 1 + rules.shrink);
      if (value >= rules.min_similarity.value_or(rules.negative ? -1e9 : 0)) truth[a][b] = value;
    }
  }
  return truth;
}

/// How far the graph is from the truth: in a value, or by leaving out a better neighbor.
double worst_error(const NeighborGraph& graph, Truth truth, std::size_t keep) {
  double worst = 0;
  for (Index row = 0; row < graph.rows(); ++row) {
    for (const Neighbor& neighbor : graph[row]) {
      double& expected = truth[row][neighbor.index];
      worst = std::max(worst, std::abs(neighbor.similarity - expected) / (1 + std::abs(expected)));
      expected = 0;
    }
    const bool is_full = graph[row].size() == keep;
    for (const double left_out : truth[row]) {
      const double size = std::abs(left_out);
      worst =
          std::max(worst, is_full ? std::min(size, left_out - graph[row].back().similarity) : size);
    }
  }
  return worst;
}

/// The vectors of one matrix and axis, and the forms of them that the oracle needs.
struct Trial {
  Vectors vectors;
  NeighborRules rules;

  [[nodiscard]] oracle::Table stored() const {
    return oracle::table(vectors.rows(), [](Index, Index, double value) { return value; });
  }

  [[nodiscard]] oracle::Table residuals() const {
    const Biases& biases = *vectors.biases();
    return oracle::table(vectors.rows(), [&](Index row, Index column, double value) {
      return value - biases.mean - biases.at(vectors.axis(), row) -
             biases.at(other(vectors.axis()), column);
    });
  }

  [[nodiscard]] double holders(Index column) const {
    return static_cast<double>(vectors.columns().degree(column));
  }

  template <Measure M>
  void check(const char* name, const M& measure, const oracle::Table& rows,
             const oracle::Formula& formula) const {
    INFO(name);
    check_scorer(*detail::make_scorer(measure, vectors, rules),
                 true_similarities(rows, formula, rules));
  }

  void check_scorer(const detail::Scorer& scorer, const Truth& truth) const {
    for (const Simd simd : kernel_paths()) {
      // Every pair in the scatter, some in panels, and every pair in panels.
      for (const Index one_in : {0U, 3U, 1U}) {
        const detail::Plan plan = plan_with_head(scorer, simd, one_in);
        for (const std::int64_t keep : {std::int64_t{7}, all}) {
          INFO(name(simd) << ", head " << plan.head << ", keep " << keep);
          const NeighborGraph graph = detail::search(
              scorer, plan, {.keep = keep, .execution = {.threads = 1, .simd = simd}});
          detail::check_graph(graph, vectors.size());
          CHECK(worst_error(graph, truth, static_cast<std::size_t>(keep)) < 2e-5);
        }
      }
    }
  }
};

/// Runs `check` on both axes of dense, skewed and sparse matrices, under each of the rules.
template <class Check>
void for_each_trial(Check check) {
  const std::vector<std::pair<Shape, NeighborRules>> trials{
      {{.users = 70, .items = 40, .density = 0.6}, {}},
      {{.users = 45, .items = 36, .density = 0.5, .continuous = true}, {.negative = true}},
      {{.users = 140, .items = 50, .density = 8, .skew = 0.8}, {.cut = Cut::target}},
      {{.users = 90, .items = 80, .density = 0.02, .continuous = true}, {}},
      {{.users = 50, .items = 40}, {.min_overlap = 3, .min_similarity = 0.0123, .shrink = 5}}};
  for (const auto& [shape, rules] : trials) {
    for (const Axis axis : {Axis::users, Axis::items}) {
      INFO(shape.users << " users, by " << noun(axis));
      check(Trial{{random_ratings(shape), axis}, rules});
    }
  }
}

/// A host's measure whose sums are plain numbers, with no count: how often the source is higher.
struct RatesHigher {
  struct Sums {
    int higher = 0;
    void add(float x, float y) { higher += x > y ? 1 : 0; }
  };
  [[nodiscard]] float finish(Sums sums, Profile source, Profile /*target*/) const {
    return static_cast<float>(1 + sums.higher) / source.count;
  }
};

/// A host's measure that adds up the library's sums in its own way: the smaller of each pair.
struct AddsSmaller {
  using Sums = Dot;
  void add(Dot& sums, float x, float y) const { sums.dot += std::min(x, y); }
  [[nodiscard]] float finish(Dot sums, Profile /*source*/, Profile /*target*/) const {
    return 100 + sums.dot;
  }
};

/// Rows of four entries, each a multiple of `step` up to `steps` of them, less `shift`.
Ratings short_rows(Index rows, Index columns, Index steps, float step, float shift) {
  detail::Random random{5};
  SparseRows matrix{.columns = columns};
  for (Index row = 0; row < rows; ++row) {
    for (Index part = 0; part < 4; ++part) {
      matrix.indices.push_back(part * columns / 4 + static_cast<Index>(random.below(columns / 4)));
      matrix.values.push_back(static_cast<float>(1 + random.below(steps)) * step - shift);
    }
    matrix.offsets.push_back(matrix.indices.size());
  }
  return {std::move(matrix), Axis::users};
}

}  // namespace

TEST_CASE("A row that meets few others is not misled by the sums along the way") {
  // Negative terms make early sums higher than the last, and terms of 0 make them equal to it.
  const Trial trial{{short_rows(400, 64, 5, 1, 3), Axis::users}, {}};
  trial.check("cosine", Cosine{}, trial.stored(), oracle::cosine(Over::whole));
  trial.check("jaccard", Jaccard{}, trial.stored(), oracle::tversky(1, 1));
}

TEST_CASE("Cosines agree with the oracle") {
  for_each_trial([](const Trial& trial) {
    const SparseRows& rows = trial.vectors.rows();
    const auto own =
        oracle::table(rows, [&](Index row, Index, double x) { return x - rows[row].mean(); });
    const auto across = oracle::table(rows, [&](Index, Index column, double x) {
      return x - trial.vectors.columns()[column].mean();
    });
    double variance = 0;
    for (const Row& row : trial.residuals()) {
      for (const auto& [column, x] : row) variance += x * x / static_cast<double>(rows.entries());
    }
    for (const Over over : {Over::whole, Over::shared}) {
      trial.check("cosine", Cosine{over}, trial.stored(), oracle::cosine(over));
      trial.check("centered", CenteredCosine{over}, own, oracle::cosine(over));
      trial.check("adjusted", AdjustedCosine{over}, across, oracle::cosine(over));
      trial.check("baseline", BaselineCosine{over, 25}, trial.residuals(),
                  oracle::cosine(over, 25 * variance));
    }
    trial.check("pearson-baseline", PearsonBaseline{}, trial.residuals(),
                oracle::cosine(Over::shared));
    trial.check("pearson", Pearson{}, trial.stored(), oracle::pearson);
  });
}

TEST_CASE("Distances agree with the oracle") {
  for_each_trial([](const Trial& trial) {
    const oracle::Table stored = trial.stored();
    using enum DistanceWeight;
    for (const auto& [over, weight] : {std::pair{Over::shared, per_entry},
                                       {Over::shared, chance},
                                       {Over::whole, plain},
                                       {Over::whole, chance}}) {
      const oracle::Table rows = weight == chance ? trial.residuals() : stored;
      trial.check("manhattan", Manhattan{over, weight}, rows, oracle::minkowski(1, over, weight));
      trial.check("euclidean", Euclidean{over, weight}, rows, oracle::minkowski(2, over, weight));
      trial.check("p = 3", Minkowski{3, over, weight}, rows, oracle::minkowski(3, over, weight));
      trial.check("p = 1.5", Minkowski{1.5, over, weight}, rows,
                  oracle::minkowski(1.5, over, weight));
    }
    trial.check("chebyshev", Chebyshev{}, stored, oracle::chebyshev);
    trial.check("hamming", Hamming{}, stored, oracle::hamming(Over::shared));
    trial.check("hamming, whole", Hamming{Over::whole}, stored, oracle::hamming(Over::whole));
    trial.check("msd", Msd{}, stored, oracle::msd);
  });
}

TEST_CASE("Measures for events agree with the oracle") {
  for_each_trial([](const Trial& trial) {
    const oracle::Table stored = trial.stored();
    trial.check("jaccard", Jaccard{}, stored, oracle::tversky(1, 1));
    trial.check("tversky", Tversky{0.8, 0.2}, stored, oracle::tversky(0.8, 0.2));
    trial.check("asymmetric", AsymmetricCosine{0.7}, stored, [](const Row& a, const Row& b) {
      return oracle::cosine(oracle::aligned(a, b, Over::whole), 0, 0.7);
    });
    trial.check("walk", Rp3Beta{0.7, 0.2}, stored, [&](const Row& a, const Row& b) {
      double paths = 0;
      for (const auto& entry : a)
        paths += b.contains(entry.first) ? 1 / trial.holders(entry.first) : 0;
      return paths * std::pow(oracle::count(a), -0.7) * std::pow(oracle::count(b), -0.2);
    });
    if (trial.vectors.ratings().range().low < 0) return;

    const SparseRows& rows = trial.vectors.rows();
    const auto filled = static_cast<double>(
        std::count_if(stored.begin(), stored.end(), [](const Row& row) { return !row.empty(); }));
    const auto length = [&](Index row) { return rows[row].mean() * oracle::count(rows[row]); };
    double mean_length = 0;
    for (Index row = 0; row < rows.rows(); ++row) mean_length += length(row) / filled;
    const auto tfidf = oracle::table(rows, [&](Index, Index column, double x) {
      return x * std::log(1 + filled / trial.holders(column));
    });
    const auto bm25 = oracle::table(rows, [&](Index row, Index column, double x) {
      const double n = trial.holders(column);
      return x * 2.2 / (x + 1.2 * (0.25 + 0.75 * length(row) / mean_length)) *
             std::log(1 + (filled - n + 0.5) / (n + 0.5));
    });
    trial.check("tf-idf", Cosine{.weighting = Weighting::tfidf}, tfidf,
                oracle::cosine(Over::whole));
    trial.check("bm25", Cosine{.weighting = Weighting::bm25}, bm25, oracle::cosine(Over::whole));
  });
}

TEST_CASE("A host's measure with plain sums agrees with the oracle") {
  for_each_trial([](const Trial& trial) {
    trial.check("higher", RatesHigher{}, trial.stored(), [](const Row& a, const Row& b) {
      const auto higher = [](double x, double y) { return x > y ? 1 : 0; };
      return (1 + oracle::sum(oracle::aligned(a, b), higher)) / oracle::count(a);
    });
  });
}

TEST_CASE("A measure's own way to add is used on every path") {
  for_each_trial([](const Trial& trial) {
    trial.check("smaller", AddsSmaller{}, trial.stored(), [](const Row& a, const Row& b) {
      return 100 +
             oracle::sum(oracle::aligned(a, b), [](double x, double y) { return std::min(x, y); });
    });
  });
}

TEST_CASE("Sums in bytes do not carry, on any scale") {
  // Every value is near the top, where the sums are largest.
  for (const auto& [top, step] :
       {std::pair{1.0F, 0.0F}, {5, 1}, {6, 1}, {5, 0.5F}, {11, 1}, {12, 1}, {36, 1}}) {
    SparseRows rows = random_ratings({20, 90, 0.97}).by_user();
    for (std::size_t at = 0; at < rows.entries(); ++at)
      rows.values[at] = at % 31 == 0 ? top - step : top;
    const Ratings ratings{rows, Axis::users};
    for (const double shrink : {0, 5}) {
      INFO("up to " << top << " by " << step << ", shrink " << shrink);
      const Trial trial{{ratings, Axis::users}, {.shrink = shrink}};
      trial.check("cosine", Cosine{}, trial.stored(), oracle::cosine(Over::whole));
    }
  }
}

TEST_CASE("Mahalanobis agrees with an inverted covariance, at full rank and at none") {
  for (const Axis axis : {Axis::users, Axis::items}) {
    const Index longer = 70;
    const Index dimension = 12;
    const bool by_user = axis == Axis::users;
    const Trial trial{
        {random_ratings({by_user ? longer : dimension, by_user ? dimension : longer, 0.6}), axis},
        {.negative = true}};
    const auto dense = [&](const Row& row) {
      Eigen::VectorXd vector = Eigen::VectorXd::Zero(dimension);
      for (const auto& [column, x] : row) vector[column] = x;
      return vector;
    };
    Eigen::MatrixXd covariance = Eigen::MatrixXd::Zero(dimension, dimension);
    for (const Row& row : trial.residuals())
      covariance += dense(row) * dense(row).transpose() / longer;
    for (const std::int64_t rank : {0U, dimension}) {
      Eigen::MatrixXd used =
          rank == 0 ? Eigen::MatrixXd{covariance.diagonal().asDiagonal()} : covariance;
      used.diagonal().array() += 0.5 * covariance.trace() / dimension;
      const Eigen::MatrixXd inverse = used.inverse();
      const auto product = [&](const Row& a, const Row& b) {
        return dense(a).dot(inverse * dense(b));
      };
      trial.check("mahalanobis", Mahalanobis{rank, 0.5}, trial.residuals(),
                  [&](const Row& a, const Row& b) {
                    return product(a, b) / std::sqrt(product(a, a) * product(b, b));
                  });
    }
  }
}
