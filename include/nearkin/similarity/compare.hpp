#pragma once

#include <Eigen/SparseCore>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <type_traits>
#include <vector>

#include "nearkin/core/numbers.hpp"
#include "nearkin/similarity/measure.hpp"

namespace nearkin {

struct Comparison {
  /// How many entries the two share.
  Index overlap = 0;
  /// 0 where it is undefined.
  double similarity = 0;
  /// Empty if the measure is no distance, or if the distance is undefined.
  std::optional<double> distance{};
};

namespace detail {

template <class Bound>
[[nodiscard]] Comparison compare_bound(const Bound& measure, const VectorView& a,
                                       const VectorView& b) {
  std::vector<float> room(a.size() + b.size());
  const VectorView x = prepared(measure, a, room.data());
  const VectorView y = prepared(measure, b, room.data() + a.size());
  Comparison result;
  typename Bound::Sums sums{};
  for_each_shared(x, y, [&](std::size_t i, std::size_t j) {
    add_entry(measure, sums, x.values[i], y.values[j]);
    ++result.overlap;
  });
  const auto source = profile_of(measure, x, a);
  const auto target = profile_of(measure, y, b);
  if constexpr (requires { measure.distance(sums, source, target); }) {
    result.distance = measure.distance(sums, source, target);
  }
  if (result.overlap > 0 || result.distance) {
    const auto value = static_cast<double>(measure.finish(sums, source, target));
    result.similarity = is_finite(value) ? value : 0;
  }
  return result;
}

/// Appends an Eigen vector. A dense one is fully observed, unless `drop_zeros`.
template <class Derived>
void append_row(SparseRows& rows, const Eigen::EigenBase<Derived>& vector, bool drop_zeros) {
  require(vector.rows() == 1 || vector.cols() == 1, "the shape",
          concat(vector.rows(), " by ", vector.cols()), "one row or one column");
  const auto append = [&](Eigen::Index position, double value) {
    if (!is_valid_rating(value)) refuse_rating(value, concat("position ", position));
    rows.indices.push_back(static_cast<Index>(position));
    rows.values.push_back(static_cast<float>(value));
  };
  if constexpr (std::derived_from<Derived, Eigen::SparseMatrixBase<Derived>>) {
    using Evaluator = Eigen::internal::evaluator<Derived>;
    const Evaluator evaluator{vector.derived()};
    const bool by_row = (Evaluator::Flags & Eigen::RowMajorBit) != 0;
    for (Eigen::Index outer = 0; outer < (by_row ? vector.rows() : vector.cols()); ++outer) {
      for (typename Evaluator::InnerIterator entry{evaluator, outer}; entry; ++entry) {
        const bool along = (by_row ? vector.rows() : vector.cols()) == 1;
        append(along ? Eigen::Index{entry.index()} : outer, static_cast<double>(entry.value()));
      }
    }
  } else {
    const auto& values = vector.derived().eval();
    for (Eigen::Index position = 0; position < values.size(); ++position) {
      const auto value = static_cast<double>(values(position));
      if (!drop_zeros || std::fpclassify(value) != FP_ZERO) append(position, value);
    }
  }
  rows.offsets.push_back(rows.indices.size());
}

template <class A, class B>
[[nodiscard]] SparseRows two_rows(const A& a, const B& b, bool drop_zeros) {
  const Eigen::Index size = a.rows() * a.cols();
  require(size == b.rows() * b.cols(), "the second vector's size", b.rows() * b.cols(),
          concat("the first's, ", size));
  require(size <= max_dimension, "the vectors' size", size, "at most 2147483647");
  SparseRows rows{.columns = static_cast<Index>(size)};
  append_row(rows, a, drop_zeros);
  append_row(rows, b, drop_zeros);
  return rows;
}

template <class M>
concept ComparesSets = M::compares_sets;

}  // namespace detail

/// Compares two of the vectors, with the measure fitted on them all.
template <Measure M>
[[nodiscard]] Comparison compare(const M& measure, const Vectors& vectors, std::int64_t source,
                                 std::int64_t target) {
  const VectorView a = vectors[detail::checked_index(source, vectors.size(), "source")];
  const VectorView b = vectors[detail::checked_index(target, vectors.size(), "target")];
  return detail::with_bound(measure, vectors,
                            [&](const auto& bound) { return detail::compare_bound(bound, a, b); });
}

/// Compares two Eigen vectors of one size, sparse or dense, as if they were all the data. A dense
/// one is fully observed, except that a set measure counts its non-zeros. Values are taken as
/// `float`.
template <Measure M, class A, class B>
[[nodiscard]] Comparison compare(const M& measure, const A& source, const B& target) {
  return compare(measure, Vectors{detail::two_rows(source, target, detail::ComparesSets<M>)}, 0, 1);
}

}  // namespace nearkin
