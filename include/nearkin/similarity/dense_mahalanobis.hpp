#pragma once

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <Eigen/SparseCore>
#include <cmath>
#include <concepts>
#include <limits>
#include <utility>

#include "nearkin/core/error.hpp"
#include "nearkin/core/numbers.hpp"

namespace nearkin {

/// The distance √((a − b)'Σ⁻¹(a − b)) between feature vectors, for a full covariance Σ. Setting it
/// up costs O(D³) and a distance O(D²). In a sparse vector, a missing entry is 0.
template <std::floating_point Real = double>
class DenseMahalanobis {
 public:
  // Unaligned, so that files built with different -march flags can share one object.
  using Matrix = Eigen::Matrix<Real, Eigen::Dynamic, Eigen::Dynamic, Eigen::DontAlign>;
  using Column = Eigen::Matrix<Real, Eigen::Dynamic, 1, Eigen::DontAlign>;

  /// Throws `InvalidArgument` unless the covariance is symmetric and positive definite.
  template <class Derived>
  explicit DenseMahalanobis(const Eigen::MatrixBase<Derived>& covariance)
      : root_{cholesky(covariance.template cast<Real>())}, center_{Column::Zero(root_.rows())} {}

  /// From one sample a row: their mean is the center, and their covariance (over n − 1), with
  /// `ridge` added to its diagonal, is Σ.
  template <class Derived>
  [[nodiscard]] static DenseMahalanobis of_samples(const Eigen::MatrixBase<Derived>& samples,
                                                   Real ridge = 0) {
    detail::require(samples.rows() >= 2, "the number of samples", samples.rows(), "2 or more");
    detail::require_at_least("ridge", ridge, 0);
    Matrix centered = samples.template cast<Real>();
    const Column center = centered.colwise().mean().transpose();
    centered.rowwise() -= center.transpose();
    Matrix covariance = centered.transpose() * centered / static_cast<Real>(samples.rows() - 1);
    covariance.diagonal().array() += ridge;
    DenseMahalanobis measure{covariance};
    measure.center_ = center;
    return measure;
  }

  /// The samples' mean, or zeros for a supplied covariance.
  [[nodiscard]] const Column& center() const { return center_; }

  template <class A, class B>
  [[nodiscard]] Real distance(const A& a, const B& b) const {
    Column gap = as_column(a) - as_column(b);
    root_.template triangularView<Eigen::Lower>().solveInPlace(gap);
    return gap.norm();
  }

  template <class A>
  [[nodiscard]] Real distance_to_center(const A& a) const {
    return distance(a, center_);
  }

  /// 1/(1 + distance).
  template <class A, class B>
  [[nodiscard]] Real operator()(const A& a, const B& b) const {
    return 1 / (1 + distance(a, b));
  }

 private:
  static Matrix cholesky(const Matrix& covariance) {
    detail::require(covariance.rows() == covariance.cols() && covariance.size() > 0,
                    "the covariance's shape",
                    detail::concat(covariance.rows(), " by ", covariance.cols()), "a square");
    for (const Real value : covariance.reshaped()) {
      detail::require_finite("an entry of the covariance", value);
    }
    const Real rounding = Eigen::NumTraits<Real>::dummy_precision();
    detail::require(covariance.isApprox(covariance.transpose(), std::sqrt(rounding)),
                    "the covariance", "not symmetric", "a symmetric one");
    const Eigen::LLT<Matrix> solver{covariance};
    Matrix root = solver.matrixL();
    // Cholesky passes a singular matrix whose last pivot rounds to just above zero.
    const bool definite =
        solver.info() == Eigen::Success &&
        (root.diagonal().array().square() > rounding * covariance.diagonal().array()).all();
    detail::require(definite, "the covariance", "singular or not positive definite",
                    "more samples than features and no feature that follows from the others, or a "
                    "ridge");
    return root;
  }

  template <class Derived>
  [[nodiscard]] Column as_column(const Eigen::EigenBase<Derived>& vector) const {
    const auto& values = vector.derived().eval();
    const bool is_row = values.rows() == 1;
    detail::require(values.size() == root_.rows() && (is_row || values.cols() == 1),
                    "the vector's shape", detail::concat(values.rows(), " by ", values.cols()),
                    detail::concat("one row or column of ", root_.rows()));
    Column column(root_.rows());
    for (Eigen::Index at = 0; at < column.size(); ++at) {
      column[at] = static_cast<Real>(values.coeff(is_row ? 0 : at, is_row ? at : 0));
      detail::require_finite("an entry of the vector", column[at]);
    }
    return column;
  }

  Matrix root_;
  Column center_;
};

}  // namespace nearkin
