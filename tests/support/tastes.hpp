#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "nearkin/core/random.hpp"
#include "nearkin/data/ratings.hpp"

namespace nearkin::test {

/// Made-up ratings with a known structure: 3 + b_u + b_i + p_u · q_i over three factors, plus noise
/// with a standard deviation of 0.1. The products have one of 0.58, which no baseline explains.
inline Ratings ratings_from_tastes(Index users, Index items, double density,
                                   std::uint64_t seed = 1) {
  detail::Random random{seed};
  const auto draw = [&] { return 2 * random.unit() - 1; };
  const auto draw_taste = [&] { return std::array{draw(), draw(), draw(), draw() / 2}; };
  std::vector<std::array<double, 4>> item_tastes(items);
  for (auto& taste : item_tastes) taste = draw_taste();
  SparseRows rows{.columns = items};
  for (Index user = 0; user < users; ++user) {
    const auto p = draw_taste();
    for (Index item = 0; item < items; ++item) {
      if (random.unit() >= density) continue;
      const auto& q = item_tastes[item];
      const double product = p[0] * q[0] + p[1] * q[1] + p[2] * q[2];
      rows.indices.push_back(item);
      rows.values.push_back(static_cast<float>(3 + p[3] + q[3] + product + 0.173 * draw()));
    }
    rows.offsets.push_back(rows.indices.size());
  }
  return {std::move(rows), Axis::users};
}

/// The same entries, with `change(user, item, value)` as their values.
template <class Change>
Ratings with_values(const Ratings& ratings, Change change) {
  SparseRows rows = ratings.by_user();
  for (Index user = 0; user < rows.rows(); ++user) {
    for (std::size_t at = rows.offsets[user]; at < rows.offsets[user + 1]; ++at) {
      rows.values[at] = change(user, rows.indices[at], rows.values[at]);
    }
  }
  return {std::move(rows), Axis::users, ratings.feedback()};
}

}  // namespace nearkin::test
