#pragma once

#include <algorithm>
#include <cstddef>
#include <tuple>
#include <vector>

#include "nearkin/data/merge.hpp"

namespace nearkin::test {

/// A user, an item and a value.
using Cell = std::tuple<Index, Index, float>;
using Cells = std::vector<Cell>;

inline Rows rows_of(Index users, Index items, const Cells& cells,
                    const std::vector<Time>& times = {}) {
  Rows rows{.users = users, .items = items, .time = {times.begin(), times.end()}};
  for (const auto& [user, item, value] : cells) {
    rows.user.push_back(user);
    rows.item.push_back(item);
    rows.value.push_back(value);
  }
  return rows;
}

inline Ratings matrix_of(Index users, Index items, const Cells& cells,
                         Feedback feedback = Feedback::ratings) {
  return merge(rows_of(users, items, cells), {.feedback = feedback}).ratings;
}

inline Cells cells_of(const Rows& rows) {
  Cells cells;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    cells.emplace_back(rows.user[row], rows.item[row], rows.value[row]);
  }
  return cells;
}

/// The entries of all the matrices together, sorted.
inline Cells cells_of(const std::vector<Ratings>& parts) {
  Cells cells;
  for (const Ratings& part : parts) {
    for (Index user = 0; user < part.users(); ++user) {
      const VectorView row = part.by_user()[user];
      for (std::size_t at = 0; at < row.size(); ++at) {
        cells.emplace_back(user, row.indices[at], row.values[at]);
      }
    }
  }
  std::sort(cells.begin(), cells.end());
  return cells;
}

inline Cells cells_of(const Ratings& ratings) { return cells_of(std::vector{ratings}); }

/// One user's ratings of 1 for the given items, of 20.
inline Cells ones_at(const std::vector<Index>& items = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,
                                                        10, 11, 12, 13, 14, 15, 16, 17, 18, 19}) {
  Cells cells;
  for (const Index item : items) cells.emplace_back(0, item, 1);
  return cells;
}

}  // namespace nearkin::test
