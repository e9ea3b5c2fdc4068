#pragma once

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <algorithm>
#include <array>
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
  static constexpr std::size_t most_rank = 256;

  std::size_t rank = 0;
  std::vector<float> scales{};      ///< Ψ^−½
  std::vector<float> directions{};  ///< W: `rank` numbers for each position.
};

/// Sets `sum` to Σ factor_at(i) × row_at(i) over `terms` rows of `width` numbers. On so few, Eigen
/// takes longer to set up than to run, and keeps no sum in a register.
template <class Real, class FactorAt, class RowAt>
void sum_multiples(Real* sum, std::size_t width, std::size_t terms, FactorAt factor_at,
                   RowAt row_at) {
  const auto sum_block = [&]<std::size_t Block>(std::size_t first, std::array<Real, Block> sums) {
    for (std::size_t term = 0; term < terms; ++term) {
      const Real factor = factor_at(term);
      const Real* const row = row_at(term) + first;
#pragma GCC unroll 8
      for (std::size_t at = 0; at < Block; ++at) sums[at] += factor * row[at];
    }
    std::copy(sums.begin(), sums.end(), sum + first);
  };
  std::size_t first = 0;
  for (; first + 8 <= width; first += 8) sum_block(first, std::array<Real, 8>{});
  for (; first < width; ++first) sum_block(first, std::array<Real, 1>{});
}

/// The product of a sparse vector and a row-major matrix of this width.
template <class Real>
void multiply(const VectorView& vector, const Real* matrix, std::size_t width, Real* product) {
  sum_multiples(
      product, width, vector.size(), [&](std::size_t entry) { return vector.values[entry]; },
      [&](std::size_t entry) { return matrix + vector.indices[entry] * width; });
}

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
    const SparseRows columns = transpose(rows, execution);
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
    Matrix product(sparse.rows(), dense.cols());
    const auto rank = static_cast<std::size_t>(dense.cols());
    parallel_chunks(execution, "estimating the covariance", sparse.rows(),
                    rows_per_task(sparse, 50'000), [&](std::size_t first, std::size_t last) {
                      for (auto row = static_cast<Index>(first); row < last; ++row) {
                        multiply(sparse[row], dense.data(), rank, product.data() + row * rank);
                      }
                    });
    return product;
  }

  static Matrix gram(const Matrix& tall) {
    // In bands of rows, which stay in the cache for all the columns.
    constexpr Eigen::Index band = 256;
    const Eigen::Index width = tall.cols();
    Matrix sum = Matrix::Zero(width, width);
    Matrix part(width, width);
    for (Eigen::Index first = 0; first < tall.rows(); first += band) {
      const auto row_at = [&](std::size_t at) {
        return &tall(first + static_cast<Eigen::Index>(at), 0);
      };
      for (Eigen::Index column = 0; column < width; ++column) {
        sum_multiples(
            &part(column, 0), static_cast<std::size_t>(width),
            static_cast<std::size_t>(std::min(band, tall.rows() - first)),
            [&](std::size_t at) { return row_at(at)[column]; }, row_at);
      }
      sum += part;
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
