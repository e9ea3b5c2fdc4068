#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "nearkin/core/lanes.hpp"
#include "nearkin/similarity/cosine.hpp"
#include "nearkin/similarity/factor_covariance.hpp"

namespace nearkin {
namespace detail {

struct BoundMahalanobis {
  using Sums = CountedDot;
  static constexpr bool symmetric = true;
  /// Up to this rank, a pair needs nothing from the heap.
  static constexpr std::size_t usual_rank = 8;

  struct Projection {
    float inverse_norm = 0;
    /// W'x̃: its start, and then the rest.
    std::array<float, usual_rank> z{};
    std::vector<float> more{};
    /// The vector's product with itself.
    double square = 0;
  };

  Preparation residuals;
  Whitening whitening;

  void prepare(const VectorView& raw, std::span<float> values) const {
    residuals.prepare(raw, values);
    for (std::size_t entry = 0; entry < raw.size(); ++entry) {
      values[entry] *= whitening.scales[raw.indices[entry]];
    }
  }

  [[nodiscard]] Projection profile(const VectorView& vector) const {
    const std::size_t rank = whitening.rank;
    std::array<float, Whitening::most_rank> z;  // NOLINT(*-member-init): filled by the next lines
    std::fill_n(z.begin(), usual_rank, 0.0F);
    multiply(vector, whitening.directions.data(), rank, z.data());
    Projection result{.more{z.data() + usual_rank, z.data() + std::max(rank, usual_rank)}};
    std::copy_n(z.begin(), usual_rank, result.z.begin());
    result.square = std::max(0.0, Preparation::sum_of_squares(vector.values) -
                                      Preparation::sum_of_squares({z.data(), rank}));
    result.inverse_norm = inverse_root(result.square);
    return result;
  }

  [[nodiscard]] NEARKIN_KERNEL float finish(Sums shared, const Projection& source,
                                            const Projection& target) const {
    return within_one(product(shared, source, target) *
                      (source.inverse_norm * target.inverse_norm));
  }

  [[nodiscard]] std::optional<double> distance(Sums shared, const Projection& source,
                                               const Projection& target) const {
    const double square = source.square + target.square - 2.0 * product(shared, source, target);
    return std::sqrt(std::max(square, 0.0));
  }

 private:
  [[nodiscard]] NEARKIN_KERNEL float product(Sums shared, const Projection& a,
                                             const Projection& b) const {
    using Floats = Lanes<float, Portable>;
    const auto part = [&](std::size_t first) {
      return Floats::load(&a.z[first]) * Floats::load(&b.z[first]);
    };
    const float start = (part(0) + part(Floats::size)).sum();
    if (whitening.rank <= usual_rank) return shared.dot - start;
    return shared.dot - std::inner_product(a.more.begin(), a.more.end(), b.more.begin(), start);
  }
};

}  // namespace detail

/// The cosine of two vectors of baseline residuals under the product x'Σ⁻¹y, in [−1, 1]. A missing
/// entry is a residual of 0, and the covariance Σ = FF' + Ψ is estimated from all the vectors, so
/// that what everyone varies in counts less. A pair costs O(shared entries + rank). For feature
/// vectors, or a covariance of your own, see `DenseMahalanobis`.
struct Mahalanobis {
  /// The columns of F. The number of vectors, or their dimension, may lower it.
  std::int64_t rank = 8;
  /// Adds this many times the mean variance to the diagonal Ψ.
  double ridge = 100;

  [[nodiscard]] double default_shrink() const { return 25; }

  template <class Real = double>
  [[nodiscard]] detail::BoundMahalanobis fit(const Vectors& vectors) const {
    constexpr auto most_rank = static_cast<std::int64_t>(detail::Whitening::most_rank);
    detail::require(rank >= 0 && rank <= most_rank, "rank", rank, "0 to 256");
    detail::require_at_least("ridge", ridge, 1e-3);
    const detail::Preparation residuals{vectors, detail::Offset::baseline};
    SparseRows rows = vectors.rows();
    for (Index row = 0; row < rows.rows(); ++row) {
      residuals.prepare(vectors[row], {rows.values.data() + rows.offsets[row], rows.degree(row)});
    }
    const std::size_t used = detail::at_most(rank, std::min(vectors.size(), vectors.dimension()));
    return {residuals,
            detail::FactorCovariance<Real>::whitening(rows, used, ridge, vectors.execution())};
  }

  template <class A, class B>
  [[nodiscard]] double operator()(const A& a, const B& b) const {
    return compare(*this, a, b).similarity;
  }

  /// √((x − y)'Σ⁻¹(x − y)) on the residuals.
  template <class A, class B>
  [[nodiscard]] double distance(const A& a, const B& b) const {
    return compare(*this, a, b).distance.value_or(0);
  }
};

}  // namespace nearkin
