#include <cstddef>
#include <utility>
#include <vector>

#include "nearkin/models/knn.hpp"
#include "support/catch.hpp"
#include "support/table.hpp"

// The expected values are the peers' outputs. docs/porting.md has the calls side by side.
namespace nearkin::test {
namespace {

constexpr const char* parity_table =
    "5 3 . 1 4 . 2 / 4 . 2 1 5 3 . / . 2 5 4 . 4 5 / 1 1 4 . 2 5 4 / 3 5 . 2 3 . 1 / "
    ". 4 1 3 . 2 . / 2 . 3 5 1 . 3 / 5 4 2 . . 1 2 / 4 . . 2 . . .";

/// `expected` has a value for each gap in the table, row by row.
template <class Score>
void check_gaps(const std::vector<double>& expected, Score score) {
  const Eigen::MatrixXd cells = sparse_table(parity_table);
  std::size_t next = 0;
  for (Index user = 0; user < cells.rows(); ++user) {
    for (Index item = 0; item < cells.cols(); ++item) {
      if (cells(user, item) == 0) CHECK_THAT(score(user, item), near(expected.at(next++), 1e-5));
    }
  }
  CHECK(next == expected.size());
}

TEST_CASE("Predictions are those of LensKit 2025.8.1") {
  const auto check = [](Axis axis, const std::vector<double>& expected) {
    const Knn model{table(parity_table), axis,
                    textbook({.k = 2, .min_similarity = 1e-6, .center = Center::mean}),
                    CenteredCosine::textbook(), WeightedAverage::textbook()};
    check_gaps(expected, [&](Index user, Index item) { return model.predict(user, item).value; });
  };
  // ItemKNNScorer(max_nbrs=2), and then UserKNNScorer(max_nbrs=2).
  check(Axis::items, {1.745062, 2.073688, 4.163465, 2.405322, 2.261905, 1.833333, 3.738095,
                      1.435861, 1.325630, 4.261905, 3.833333, 1.405321, 1.567947, 3.166667,
                      1.738095, 4.409392, 3.738095, 2.261905, 3.571429, 2.428571, 2.261905});
  check(Axis::users, {2.076958, 2.307377, 3.318194, 2.053032, 2.248981, 3.089663, 3.539272,
                      1.660278, 1.630913, 3.796632, 2.267568, 1.248316, 1.921318, 4.202946,
                      2.086797, 3.415239, 3.415295, 2.082743, 4.428571, 2.255316, 2.069216});
}

TEST_CASE("Scores of events are those of LensKit 2025.8.1") {
  Eigen::SparseMatrix<double> ones = sparse_table(parity_table);
  ones.coeffs() = 1;
  const ItemKnn<Cosine, SimilaritySum> model{Ratings{ones, Feedback::events}, textbook()};
  // ItemKNNScorer(max_nbrs=20, feedback="implicit"). No history is longer than max_nbrs.
  check_gaps({3.115483, 2.692204, 3.179113, 3.333416, 3.227322, 2.901865, 3.749142,
              3.115483, 2.692204, 2.455805, 2.171568, 2.664936, 3.282149, 2.874779,
              3.073019, 3.070896, 1.234427, 1.234427, 1.521278, 1.014185, 1.388730},
             [&](Index user, Index item) {
               return model.recommend(user, {.allow = {{item}}}).at(0).score;
             });
}

TEST_CASE("Neighbors and lists are those of implicit 0.7.3") {
  using Lists = std::vector<std::vector<std::pair<Index, double>>>;
  // CosineRecommender(K=4): similar_items(item, N=4), less the item itself.
  const Lists neighbors{
      {{4, 0.729388}, {1, 0.617740}, {6, 0.438483}}, {{0, 0.617740}, {6, 0.509869}, {3, 0.505602}},
      {{6, 0.915254}, {5, 0.877733}, {3, 0.672293}}, {{2, 0.672293}, {6, 0.655485}, {1, 0.505602}},
      {{0, 0.729388}, {1, 0.464074}, {5, 0.454545}}, {{2, 0.877733}, {6, 0.737296}, {4, 0.454545}},
      {{2, 0.915254}, {5, 0.737296}, {3, 0.655485}}};
  // recommend(user, matrix[user], N=7), less the user's own items, which follow with a score of 0.
  const Lists lists{{{5, 3.292774}, {2, 2.502801}},
                    {{6, 6.451812}, {1, 5.296932}},
                    {{4, 1.818182}, {0, 1.235479}},
                    {{3, 5.816714}},
                    {{2, 2.259840}, {5, 2.100932}},
                    {{6, 6.395779}, {0, 2.470958}, {4, 0.909091}},
                    {{5, 5.299634}, {1, 4.227565}},
                    {{3, 4.677966}, {4, 4.101488}},
                    {{1, 3.482163}, {6, 3.064901}, {4, 2.917554}, {2, 1.344585}}};

  const auto check = [](const auto& found, const auto& expected) {
    REQUIRE(found.size() == expected.size());
    for (std::size_t rank = 0; rank < found.size(); ++rank) {
      CHECK(found[rank].first == expected[rank].first);
      CHECK_THAT(found[rank].second, near(expected[rank].second, 1e-5));
    }
  };
  const ItemKnn<Cosine, SimilaritySum> model{table(parity_table, Feedback::events), {.k = 3}};
  for (Index item = 0; item < neighbors.size(); ++item) {
    Lists::value_type found;
    for (const Similar& entry : model.similar(item)) {
      found.emplace_back(entry.neighbor, entry.similarity);
    }
    check(found, neighbors[item]);
  }
  for (Index user = 0; user < lists.size(); ++user) {
    Lists::value_type found;
    for (const auto& entry : model.recommend(user)) found.emplace_back(entry.item, entry.score);
    check(found, lists[user]);
  }
}

}  // namespace
}  // namespace nearkin::test
