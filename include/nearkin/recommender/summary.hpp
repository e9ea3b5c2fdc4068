#pragma once

#include <cstdint>

#include "nearkin/data/dataset.hpp"

namespace nearkin {

/// What a model was fitted on. A saved model keeps it, even without its histories.
struct DataSummary {
  std::uint64_t users = 0;
  std::uint64_t items = 0;
  std::uint64_t ratings = 0;
  double mean = 0;
  /// Rows beyond the first of each pair.
  std::uint64_t repeats = 0;
  /// Rows of the file that lacked an id or a rating.
  std::uint64_t skipped = 0;

  bool operator==(const DataSummary&) const = default;
};

template <Identifier UserId, Identifier ItemId>
[[nodiscard]] DataSummary summary_of(const Dataset<UserId, ItemId>& data) {
  const Ratings& ratings = data.ratings();
  return {ratings.users(), ratings.items(),       ratings.size(),
          ratings.mean(),  data.report().repeats, data.source().skipped()};
}

}  // namespace nearkin
