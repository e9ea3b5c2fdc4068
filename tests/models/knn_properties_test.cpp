#include <cstdint>
#include <vector>

#include "nearkin/models/knn.hpp"
#include "nearkin/similarity/pearson.hpp"
#include "support/catch.hpp"
#include "support/random_ratings.hpp"
#include "support/tastes.hpp"

namespace nearkin::test {
namespace {

/// Every prediction, with users down.
Eigen::MatrixXf predicted_table(const Knn& model) {
  const Ratings& ratings = model.catalog().ratings;
  Eigen::MatrixXf values(ratings.users(), ratings.items());
  for (Index user = 0; user < ratings.users(); ++user) {
    for (Index item = 0; item < ratings.items(); ++item) {
      values(user, item) = model.predict(user, item).value;
    }
  }
  return values;
}

Ratings seeded_ratings(std::uint64_t seed) {
  return random_ratings({.users = 30, .items = 25, .density = 2, .skew = 0.3, .seed = seed});
}

TEST_CASE("Transposing the matrix swaps user-user and item-item") {
  const Ratings ratings = seeded_ratings(GENERATE(1U, 2U, 3U));
  const Ratings transposed{ratings.by_user(), Axis::items};
  // Not the baseline, whose solver starts with the items.
  for (const Center center : {Center::none, Center::mean, Center::zscore}) {
    const KnnOptions options{.k = 5, .keep = 12, .center = center};
    const UserKnn<Pearson> users{ratings, options};
    const ItemKnn<Pearson> items{transposed, options};
    CHECK(predicted_table(users) == predicted_table(items).transpose());
    CHECK(users.similar(3) == items.similar(3));
  }
}

TEST_CASE("Shifting and scaling the ratings does the same to the predictions") {
  const Ratings ratings = seeded_ratings(GENERATE(4U, 5U));
  const Ratings moved = with_values(ratings, [](Index, Index, float r) { return 20 * r - 70; });
  const auto check = [&](const auto& measure, Center center) {
    for (const Axis axis : {Axis::users, Axis::items}) {
      const auto predict = [&](const Ratings& data) {
        return predicted_table(
            {data, axis, {.k = 5, .center = center}, measure, WeightedAverage{}});
      };
      const Eigen::ArrayXXf moved_back = (predict(moved).array() + 70) / 20;
      CHECK((moved_back - predict(ratings).array()).abs().maxCoeff() < 1e-4);
    }
  };
  check(Pearson{}, Center::mean);
  check(Pearson{}, Center::zscore);
  check(BaselineCosine{}, Center::baseline);
}

TEST_CASE("Neither storage order nor the number of threads changes a bit") {
  const Ratings ratings = ratings_from_tastes(40, 30, 0.4, GENERATE(6U, 7U));
  Eigen::SparseMatrix<double> by_column(ratings.users(), ratings.items());
  for (Index item = 0; item < ratings.items(); ++item) {
    const VectorView column = ratings.by_item()[item];
    for (std::size_t at = 0; at < column.size(); ++at) {
      by_column.insert(column.indices[at], item) = column.values[at];
    }
  }
  const Eigen::SparseMatrix<double, Eigen::RowMajor> by_row = by_column;
  for (const Axis axis : {Axis::users, Axis::items}) {
    const Knn a{Ratings{by_column}, axis, {.execution = {1}}, BaselineCosine{}, WeightedAverage{}};
    const Knn b{Ratings{by_row}, axis, {.execution = {8}}, BaselineCosine{}, WeightedAverage{}};
    CHECK(a.graph() == b.graph());
    CHECK(predicted_table(a) == predicted_table(b));
    CHECK(a.recommend(0) == b.recommend(0));
  }
}

TEST_CASE("Another k and policy on the same neighbors give what a refit gives") {
  const Ratings ratings = seeded_ratings(8);
  for (const Cut cut : {Cut::source, Cut::target}) {
    const Knn changed = ItemKnn<Cosine>{ratings, {.k = 9, .cut = cut}}.with(3, SimpleAverage{});
    const ItemKnn<Cosine, SimpleAverage> refit{ratings, {.k = 3, .cut = cut}};
    CHECK(predicted_table(changed) == predicted_table(refit));
    CHECK(changed.recommend(1) == refit.recommend(1));
  }
}

}  // namespace
}  // namespace nearkin::test
