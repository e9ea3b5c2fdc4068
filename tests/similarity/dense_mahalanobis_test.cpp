#include "nearkin/similarity/dense_mahalanobis.hpp"

#include <cmath>
#include <limits>

#include "support/catch.hpp"
#include "support/table.hpp"

namespace nearkin::test {
namespace {

TEST_CASE("A supplied covariance gives the distance worked out on paper") {
  // Its inverse is (2 −1 / −1 2) / 3.
  const Eigen::MatrixXd covariance{{2, 1}, {1, 2}};
  const DenseMahalanobis<> measure{covariance};
  const Eigen::Vector2d along{1, 1};
  const Eigen::Vector2d across{1, -1};
  CHECK_THAT(measure.distance_to_center(along), near(std::sqrt(2.0 / 3)));
  CHECK_THAT(measure.distance_to_center(across), near(std::sqrt(2)));
  CHECK_THAT(measure(along, across), near(1 / (1 + std::sqrt(8.0 / 3))));
  CHECK(measure(along, along) == 1);

  const auto sparse = sparse_table("1 . / 1 2");
  CHECK_THAT(measure.distance(sparse.row(0), sparse.row(1)), near(std::sqrt(8.0 / 3)));
  CHECK_THAT(DenseMahalanobis<float>{covariance}.distance(along, across), near(std::sqrt(8.0 / 3)));
}

TEST_CASE("Samples give a center and a covariance, whatever their units") {
  // The mean is (3, 5), and the variances are 2/3 and 8/3.
  const Eigen::MatrixXd samples{{2, 5}, {4, 5}, {3, 3}, {3, 7}};
  const Eigen::RowVector2d point{4, 7};
  const auto cluster = DenseMahalanobis<>::of_samples(samples);
  CHECK_THAT(cluster.center()[1], near(5));
  CHECK_THAT(cluster.distance_to_center(point), near(std::sqrt(3)));
  CHECK_THAT(DenseMahalanobis<>::of_samples(samples, 1.0 / 3).distance_to_center(point),
             near(std::sqrt(1 + 4.0 / 3)));

  const Eigen::MatrixXd units{{1e6, 0}, {5e5, 1e-4}};
  const Eigen::MatrixXd converted = samples * units;
  const Eigen::RowVector2d converted_point = point * units;
  CHECK_THAT(DenseMahalanobis<>::of_samples(converted).distance_to_center(converted_point),
             near(std::sqrt(3)));
}

TEST_CASE("A covariance that cannot be inverted, or a bad vector, is refused") {
  const auto with = [](const Eigen::MatrixXd& covariance) {
    return DenseMahalanobis<>{covariance};
  };
  const double nan = std::numeric_limits<double>::quiet_NaN();
  CHECK_THROWS_WITH(with(Eigen::MatrixXd{{1, 1}, {1, 1}}), says("singular"));
  CHECK_THROWS_WITH(with(Eigen::MatrixXd{{1, 2}, {2, 1}}), says("not positive definite"));
  CHECK_THROWS_WITH(with(Eigen::MatrixXd{{2, 1}, {0, 2}}), says("not symmetric"));
  CHECK_THROWS_WITH(with(Eigen::MatrixXd{{1, 0, 0}, {0, 1, 0}}), says("2 by 3"));
  CHECK_THROWS_AS(with(Eigen::MatrixXd{{1, 0}, {0, nan}}), InvalidArgument);

  const Eigen::MatrixXd on_a_line{{0.1, 0.3}, {0.2, 0.6}, {0.7, 2.1}};
  CHECK_THROWS_WITH(DenseMahalanobis<>::of_samples(on_a_line), says("ridge"));
  CHECK_NOTHROW(DenseMahalanobis<>::of_samples(on_a_line, 0.01));
  CHECK_THROWS_WITH(DenseMahalanobis<>::of_samples(Eigen::MatrixXd{{1, 2}}), says("samples is 1"));

  const auto plain = with(Eigen::MatrixXd::Identity(2, 2));
  CHECK_THROWS_WITH(plain.distance_to_center(Eigen::Vector3d{1, 2, 3}), says("3 by 1"));
  CHECK_THROWS_AS(plain.distance_to_center(Eigen::Vector2d{1, nan}), InvalidArgument);
}

}  // namespace
}  // namespace nearkin::test
