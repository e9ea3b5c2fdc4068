#include <array>
#include <cmath>
#include <concepts>
#include <limits>
#include <string>
#include <tuple>

#include "nearkin/similarity/measures.hpp"
#include "support/catch.hpp"
#include "support/table.hpp"

namespace nearkin::test {
namespace {

template <class Check>
void for_each_measure(Check check) {
  std::apply([&](const auto&... measure) { (check(measure), ...); },
             std::tuple{Jaccard{}, Tversky{0.8, 0.2}, Cosine{}, CenteredCosine{}, AdjustedCosine{},
                        BaselineCosine{}, PearsonBaseline{}, Pearson{}, Manhattan{}, Euclidean{},
                        Minkowski{2.5}, Chebyshev{}, Hamming{}, Msd{}, Mahalanobis{},
                        AsymmetricCosine{}, Rp3Beta{}});
}

TEST_CASE("Every measure works alone on sparse and on dense vectors") {
  const std::string gaps = "5 4.5 5 2 1 . / 4.5 4 . 2 2 3";
  const std::string full = "5 4.5 5 2 / 4.5 1 5 3";
  const Eigen::SparseMatrix<double> sparse = sparse_table(gaps);
  const Eigen::MatrixXf dense = sparse_table(full).transpose().cast<float>();
  for_each_measure([&](const auto& measure) {
    const double from_sparse = measure(sparse.row(0), sparse.row(1));
    CHECK(from_sparse != 0);
    CHECK(from_sparse == compare(measure, Vectors{table(gaps), Axis::users}, 0, 1).similarity);
    const double from_dense = measure(dense.col(0), dense.col(1));
    CHECK(from_dense != 0);
    CHECK(from_dense == compare(measure, Vectors{table(full), Axis::users}, 0, 1).similarity);
  });
}

TEST_CASE("Every measure gives 0 where nothing is shared") {
  const Eigen::SparseMatrix<double> apart = sparse_table("1 2 . . / . . 3 5 / . . . .");
  for_each_measure([&](const auto& measure) {
    // Through its covariance, Mahalanobis relates entries that are not shared.
    if constexpr (!std::same_as<decltype(measure), const Mahalanobis&>) {
      CHECK(measure(apart.row(0), apart.row(1)) == 0);
    }
    CHECK(measure(apart.row(0), apart.row(2)) == 0);
    CHECK(measure(apart.row(2), apart.row(2)) == 0);
  });
  CHECK(std::isinf(Euclidean{}.distance(apart.row(0), apart.row(1))));
  CHECK(std::isinf(Chebyshev{}.distance(apart.row(0), apart.row(1))));
  CHECK_THAT(Manhattan{Over::whole}.distance(apart.row(0), apart.row(1)), near(11));
}

// All measures read their arguments through one function, so one measure stands for them here.
TEST_CASE("Any Eigen vector will do, in any order and of any number type") {
  using ByRow = Eigen::SparseMatrix<float, Eigen::RowMajor>;
  const Eigen::SparseMatrix<double> by_column = sparse_table("3 . 4 . / 1 2 2 .");
  const ByRow by_row = by_column.cast<float>();
  const Eigen::SparseMatrix<double> turned = by_column.transpose();
  const ByRow turned_by_row = turned.cast<float>();
  const Eigen::SparseVector<double> vector = turned.col(0);
  const Eigen::MatrixXd dense = by_column;
  const std::array<float, 4> array{1, 2, 2, 0};

  const Cosine cosine;
  const auto right = near(11.0 / 15);
  CHECK_THAT(cosine(by_column.row(0), by_column.row(1)), right);
  CHECK_THAT(cosine(by_row.row(0), by_row.row(1)), right);
  CHECK_THAT(cosine(turned.col(0), turned.col(1)), right);
  CHECK_THAT(cosine(turned_by_row.col(0), turned_by_row.col(1)), right);
  CHECK_THAT(cosine(vector, by_row.row(1)), right);
  CHECK_THAT(cosine(2 * vector, dense.row(1)), right);
  CHECK_THAT(cosine(dense.row(0).sparseView(), dense.row(1).transpose().sparseView()), right);
  CHECK_THAT(cosine(dense.row(0).array(), Eigen::Map<const Eigen::Vector4f>{array.data()}), right);
  CHECK_THAT(cosine(Eigen::Vector4i{3, 0, 4, 0}, 3 * dense.row(1)), right);
}

TEST_CASE("A dense zero is observed, except by a set measure") {
  const Eigen::Vector3d a{1, 0, 2};
  const Eigen::Vector3d b{1, 3, 0};
  CHECK_THAT(Manhattan{}.distance(a, b), near(5));
  CHECK_THAT(Jaccard{}(a, b), near(1.0 / 3));
  CHECK_THAT(Tversky{}(a, b), near(0.5));
}

TEST_CASE("A comparison refuses bad vectors and options") {
  const Eigen::VectorXd three = Eigen::VectorXd::Ones(3);
  const Eigen::VectorXd four = Eigen::VectorXd::Ones(4);
  Eigen::VectorXd broken = three;
  broken[1] = std::numeric_limits<double>::quiet_NaN();
  CHECK_THROWS_WITH(Cosine{}(three, four), says("size is 4"));
  CHECK_THROWS_WITH(Cosine{}(Eigen::Matrix2d::Ones(), four), says("2 by 2"));
  CHECK_THROWS_WITH(Cosine{}(three, broken), says("position 1"));
  CHECK_THROWS_WITH(Cosine{.ridge = -1}(three, three), says("ridge is -1"));
  CHECK_THROWS_WITH(CenteredCosine{.weighting = Weighting::bm25}(three, three), says("weighting"));
  CHECK_THROWS_WITH(Minkowski{0.5}(three, three), says("p is 0.5"));
  CHECK_THROWS_WITH(Minkowski{1e6}(three, three), says("Chebyshev"));
  CHECK_THROWS_WITH(Hamming{.weight = DistanceWeight::chance}(three, three), says("chance"));
  CHECK_THROWS_WITH(Tversky{-1}(three, three), says("alpha is -1"));
  CHECK_THROWS_WITH(AsymmetricCosine{2}(three, three), says("alpha is 2"));
  CHECK_THROWS_WITH(Mahalanobis{-1}(three, three), says("rank is -1"));
  CHECK_THROWS_WITH(compare(Cosine{}, Vectors{table("1 / 2"), Axis::users}, 0, 2),
                    says("target is 2"));
}

}  // namespace
}  // namespace nearkin::test
