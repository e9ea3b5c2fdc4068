#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <span>
#include <vector>

#include "nearkin/core/buffer.hpp"
#include "nearkin/core/index.hpp"

namespace nearkin {

/// One user's or one item's stored entries, in rising order of index.
struct VectorView {
  std::span<const Index> indices;
  std::span<const float> values;
  /// Which row of the fitted data this is, or `unknown` for a vector from elsewhere.
  Index row = unknown;

  [[nodiscard]] std::size_t size() const { return indices.size(); }
  [[nodiscard]] bool empty() const { return indices.empty(); }

  /// 0 for an empty vector.
  [[nodiscard]] double mean() const {
    if (empty()) return 0;
    return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(size());
  }
};

/// Calls `visit(i, j)` for each pair of positions where `a.indices[i] == b.indices[j]`, in order.
template <class Visit>
void for_each_shared(const VectorView& a, const VectorView& b, Visit visit) {
  std::size_t i = 0;
  std::size_t j = 0;
  while (i < a.size() && j < b.size()) {
    const Index left = a.indices[i];
    const Index right = b.indices[j];
    if (left == right) visit(i, j);
    i += left <= right ? 1 : 0;
    j += right <= left ? 1 : 0;
  }
}

/// How many entries both vectors have.
[[nodiscard]] inline Index overlap(const VectorView& a, const VectorView& b) {
  Index count = 0;
  for_each_shared(a, b, [&](std::size_t, std::size_t) { ++count; });
  return count;
}

/// Compressed sparse rows with 64-bit offsets. Indices rise within a row.
struct SparseRows {
  Index columns = 0;
  std::vector<std::size_t> offsets{0};
  detail::Buffer<Index> indices{};
  detail::Buffer<float> values{};

  [[nodiscard]] Index rows() const { return static_cast<Index>(offsets.size() - 1); }
  [[nodiscard]] std::size_t entries() const { return indices.size(); }
  [[nodiscard]] std::size_t degree(Index row) const { return offsets[row + 1] - offsets[row]; }

  [[nodiscard]] VectorView operator[](Index row) const {
    return {{indices.data() + offsets[row], degree(row)},
            {values.data() + offsets[row], degree(row)},
            row};
  }
};

namespace detail {

/// Transposes `count` rows, where `row_at(i)` gives the i-th as a `VectorView`.
template <class RowAt>
[[nodiscard]] SparseRows transpose(Index count, Index columns, RowAt row_at) {
  SparseRows result{.columns = count,
                    .offsets = std::vector<std::size_t>(std::size_t{columns} + 1)};
  for (Index row = 0; row < count; ++row) {
    for (const Index column : row_at(row).indices) ++result.offsets[column + 1];
  }
  std::partial_sum(result.offsets.begin(), result.offsets.end(), result.offsets.begin());
  result.indices.resize(result.offsets.back());
  result.values.resize(result.offsets.back());
  std::vector<std::size_t> next = result.offsets;
  for (Index row = 0; row < count; ++row) {
    const VectorView vector = row_at(row);
    for (std::size_t entry = 0; entry < vector.size(); ++entry) {
      const std::size_t place = next[vector.indices[entry]]++;
      result.indices[place] = row;
      result.values[place] = vector.values[entry];
    }
  }
  return result;
}

[[nodiscard]] inline SparseRows transpose(const SparseRows& matrix) {
  return transpose(matrix.rows(), matrix.columns, [&](Index row) { return matrix[row]; });
}

}  // namespace detail
}  // namespace nearkin
