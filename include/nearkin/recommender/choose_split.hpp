#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include "nearkin/evaluation/split.hpp"

// The validation data on which lists are compared.
namespace nearkin::detail {

/// The same matrix with only about `share` of its users' rows left in.
[[nodiscard]] inline Ratings sample_users(const Ratings& ratings, double share,
                                          std::uint64_t seed) {
  if (share >= 1) return ratings;
  Random random{~seed};  // Not the sequence that the hold-out draws.
  SparseRows rows{.columns = ratings.items()};
  for (Index user = 0; user < ratings.users(); ++user) {
    if (random.unit() < share) {
      const VectorView row = ratings.by_user()[user];
      rows.indices.insert(rows.indices.end(), row.indices.begin(), row.indices.end());
      rows.values.insert(rows.values.end(), row.values.begin(), row.values.end());
    }
    rows.offsets.push_back(rows.indices.size());
  }
  return {std::move(rows), Axis::users, ratings.feedback()};
}

/// The users who have an item to hold out and one to keep.
struct TestableUsers {
  std::size_t count = 0;
  std::size_t entries = 0;

  explicit TestableUsers(const Ratings& ratings) {
    for (Index user = 0; user < ratings.users(); ++user) {
      const std::size_t degree = ratings.by_user().degree(user);
      count += degree >= 2 ? 1 : 0;
      entries += degree >= 2 ? degree : 0;
    }
  }
};

/// Holds out a fifth of the items of as many users as have about `entries` between them.
[[nodiscard]] inline Split list_holdout(const Ratings& ratings, double entries,
                                        std::uint64_t seed) {
  const TestableUsers testable{ratings};
  const double share = entries / std::max(entries, static_cast<double>(testable.entries));
  const auto users = static_cast<std::int64_t>(share * static_cast<double>(testable.count));
  constexpr std::int64_t fewest_users = 500;
  return holdout_per_user(ratings, {.max_users = std::max(users, fewest_users), .seed = seed});
}

/// The least value of a held-out item that a list should have found: with ratings, their mean.
[[nodiscard]] inline std::optional<double> liked_from(const Ratings& held_out) {
  if (held_out.feedback() == Feedback::events) return {};
  return std::min<double>(held_out.mean(), held_out.range().high);
}

}  // namespace nearkin::detail
