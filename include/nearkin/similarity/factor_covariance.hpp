#pragma once

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "nearkin/core/execution.hpp"
#include "nearkin/core/random.hpp"
#include "nearkin/data/sparse_rows.hpp"

namespace nearkin::detail {

/// The inverse of a covariance FF' + Ψ, by Woodbury: x'(FF' + Ψ)⁻¹y = x̃·ỹ − (W'x̃)·(W'ỹ), where
/// x̃ is x times `scales`.
struct Whitening {
  std::size_t rank = 0;
  std::vector<float> scales{};      ///< Ψ^−½
  std::vector<float> directions{};  ///< W: `rank` numbers for each position.
};

/// Estimates the covariance X'X / N of sparse rows with mean 0 as a low rank plus a diagonal.
/// It is a template so that only a program that uses it compiles Eigen's dense solvers.
template <class Real>
class FactorCovariance {
  using Matrix = Eigen::Matrix<Real, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  using Column = Eigen::Matrix<Real, Eigen::Dynamic, 1>;

 public:
  /// `ridge` times the mean variance is added to Ψ. Costs O(entries·rank + dimension·rank²).
  [[nodiscard]] static Whitening whitening(const SparseRows& rows, std::size_t rank, double ridge,
                                           const Execution& execution) {
    const SparseRows columns = transpose(rows);
    const auto count = static_cast<Real>(std::max<Index>(rows.rows(), 1));
    const Matrix basis = leading_subspace(rows, columns, rank, execution);
    const Matrix scores = times(rows, basis, execution);
    const Matrix factors = basis.lazyProduct(root(gram(scores) / count));

    Column variances(columns.rows());
    for (Index column = 0; column < columns.rows(); ++column) {
      Real squares = 0;
      for (const Real value : columns[column].values) squares += value * value;
      variances[column] = squares / count;
    }
    const Real total = variances.sum();
    const Real floor = total > 0 ? ridge * total / static_cast<Real>(columns.rows()) : 1;
    const Column scales =
        ((variances - factors.rowwise().squaredNorm()).array().max(0) + floor).rsqrt();

    const Matrix scaled = scales.asDiagonal() * factors;
    const Matrix core = Matrix::Identity(scaled.cols(), scaled.cols()) + gram(scaled);
    const Matrix directions = scaled.lazyProduct(inverse_root(core));
    return {rank,
            {scales.data(), scales.data() + scales.size()},
            {directions.data(), directions.data() + directions.size()}};
  }

 private:
  /// Subspace iteration from a fixed random start.
  static Matrix leading_subspace(const SparseRows& rows, const SparseRows& columns,
                                 std::size_t rank, const Execution& execution) {
    constexpr int iterations = 3;
    Matrix basis(rows.columns, rank);
    Random random{1};
    for (Eigen::Index at = 0; at < basis.size(); ++at) basis.data()[at] = random.unit() - 0.5;
    for (int iteration = 0; iteration < iterations; ++iteration) {
      const Matrix grown = times(columns, times(rows, basis, execution), execution);
      basis = grown.lazyProduct(inverse_root(gram(grown)));
    }
    return basis;
  }

  static Matrix times(const SparseRows& sparse, const Matrix& dense, const Execution& execution) {
    constexpr std::size_t entries_per_task = 50'000;
    Matrix product = Matrix::Zero(sparse.rows(), dense.cols());
    const std::size_t chunk = 1 + sparse.rows() / (1 + sparse.entries() / entries_per_task);
    parallel_chunks(execution, "estimating the covariance", sparse.rows(), chunk,
                    [&](std::size_t first, std::size_t last) {
                      for (auto row = static_cast<Index>(first); row < last; ++row) {
                        const VectorView vector = sparse[row];
                        for (std::size_t entry = 0; entry < vector.size(); ++entry) {
                          product.row(row) +=
                              Real{vector.values[entry]} * dense.row(vector.indices[entry]);
                        }
                      }
                    });
    return product;
  }

  static Matrix gram(const Matrix& tall) {
    Matrix sum = Matrix::Zero(tall.cols(), tall.cols());
    for (Eigen::Index row = 0; row < tall.rows(); ++row) {
      for (Eigen::Index at = 0; at < tall.cols(); ++at)
        sum.row(at) += tall(row, at) * tall.row(row);
    }
    return sum;
  }

  /// L, where LL' = `square`. A trace of the diagonal is added, as the data's own rank may be
  /// lower.
  static Matrix root(Matrix square) {
    constexpr Real trace_share = 1e-12;
    square.diagonal().array() += trace_share * square.trace() + Real{1e-100};
    return square.llt().matrixL();
  }

  /// L^−T, for the same L.
  static Matrix inverse_root(const Matrix& square) {
    Matrix inverse = Matrix::Identity(square.rows(), square.cols());
    root(square).template triangularView<Eigen::Lower>().solveInPlace(inverse);
    return inverse.transpose();
  }
};

}  // namespace nearkin::detail
