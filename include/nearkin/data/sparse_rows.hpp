#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "nearkin/core/buffer.hpp"
#include "nearkin/core/execution.hpp"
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

/// Transposes `count` rows, where `row_at(i)` gives the i-th as a `VectorView`. They are cut into
/// `parts`, which may run at once; each needs 8 bytes a column.
template <class RowAt>
[[nodiscard]] SparseRows transpose(Index count, Index columns, RowAt row_at, unsigned parts = 1,
                                   const Execution& execution = {}) {
  std::vector<std::vector<std::size_t>> places(parts);
  for (std::vector<std::size_t>& part : places) part.resize(columns);
  const auto for_each_row = [&](auto visit) {
    parallel_for(execution, "sorting entries", parts, parts,
                 [&](std::size_t part, unsigned /*worker*/) {
                   const std::size_t last = count * (part + 1) / parts;
                   for (auto row = static_cast<Index>(count * part / parts); row < last; ++row) {
                     visit(row, row_at(row), places[part].data());
                   }
                 });
  };
  for_each_row([](Index /*row*/, const VectorView& vector, std::size_t* counts) {
    for (const Index column : vector.indices) ++counts[column];
  });
  SparseRows result{.columns = count,
                    .offsets = std::vector<std::size_t>(std::size_t{columns} + 1)};
  std::size_t entries = 0;
  for (Index column = 0; column < columns; ++column) {
    for (std::vector<std::size_t>& part : places) entries += std::exchange(part[column], entries);
    result.offsets[column + 1] = entries;
  }
  result.indices.resize(entries);
  result.values.resize(entries);
  for_each_row([indices = result.indices.data(), values = result.values.data()](
                   Index row, const VectorView& vector, std::size_t* next) {
    for (std::size_t entry = 0; entry < vector.size(); ++entry) {
      const std::size_t place = next[vector.indices[entry]]++;
      indices[place] = row;
      values[place] = vector.values[entry];
    }
  });
  return result;
}

/// How many parts are worth their threads and their memory.
[[nodiscard]] inline unsigned parts_to_transpose(const SparseRows& matrix,
                                                 const Execution& execution) {
  constexpr std::size_t entries_worth_a_thread = 100'000;
  return worker_count(
      execution, matrix.entries() / std::max<std::size_t>(entries_worth_a_thread, matrix.columns));
}

[[nodiscard]] inline SparseRows transpose(const SparseRows& matrix,
                                          const Execution& execution = {.threads = 1}) {
  return transpose(
      matrix.rows(), matrix.columns, [&](Index row) { return matrix[row]; },
      parts_to_transpose(matrix, execution), execution);
}

/// How many rows make a task of about this many entries.
[[nodiscard]] inline std::size_t rows_per_task(const SparseRows& matrix, std::size_t entries) {
  return 1 + matrix.rows() / (1 + matrix.entries() / entries);
}

}  // namespace detail
}  // namespace nearkin
