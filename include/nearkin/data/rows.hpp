#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>

#include "nearkin/core/buffer.hpp"
#include "nearkin/core/error.hpp"
#include "nearkin/core/index.hpp"

namespace nearkin {

/// Microseconds since 1970-01-01 00:00 UTC.
using Time = std::int64_t;

/// The time of a row whose time field is empty. It is earlier than any other.
inline constexpr Time no_time = std::numeric_limits<Time>::min();

/// The most rows that one `Rows` holds.
inline constexpr std::size_t max_rows = std::numeric_limits<std::uint32_t>::max();

/// Ratings or events as they were recorded: in their own order, with repeats not yet merged.
/// `merge`, in merge.hpp, makes a matrix of them.
struct Rows {
  Index users = 0;
  Index items = 0;
  detail::Buffer<Index> user{};
  detail::Buffer<Index> item{};
  /// 1 for an event that has no amount.
  detail::Buffer<float> value{};
  /// Empty when the rows have no times.
  detail::Buffer<Time> time{};

  [[nodiscard]] std::size_t size() const { return user.size(); }
  [[nodiscard]] bool empty() const { return user.empty(); }
  [[nodiscard]] bool has_times() const { return !time.empty(); }

  /// The rows for which `keep(row)` holds, in order, with the same counts of users and items.
  template <class Keep>
  [[nodiscard]] Rows select(Keep keep) const {
    Rows kept{.users = users, .items = items};
    for (std::size_t row = 0; row < size(); ++row) {
      if (!keep(row)) continue;
      kept.user.push_back(user[row]);
      kept.item.push_back(item[row]);
      kept.value.push_back(value[row]);
      if (has_times()) kept.time.push_back(time[row]);
    }
    return kept;
  }
};

namespace detail {

/// Throws `DataError` unless the columns are equally long and every index is within the shape.
inline void check(const Rows& rows) {
  const std::size_t size = rows.size();
  if (rows.item.size() != size || rows.value.size() != size ||
      (rows.has_times() && rows.time.size() != size)) {
    throw DataError{concat("the rows hold ", size, " users, ", rows.item.size(), " items, ",
                           rows.value.size(), " values and ", rows.time.size(),
                           " times; expected one of each a row, or no times")};
  }
  if (size > max_rows || rows.users > max_dimension || rows.items > max_dimension) {
    throw LimitExceeded{concat(size, " rows of ", rows.users, " users and ", rows.items,
                               " items are too many; the most is ", max_rows, " rows and ",
                               max_dimension, " ids a side")};
  }
  for (std::size_t row = 0; row < size; ++row) {
    if (rows.user[row] >= rows.users || rows.item[row] >= rows.items) {
      throw DataError{concat("row ", row, " has user ", rows.user[row], " and item ",
                             rows.item[row], "; expected indices below ", rows.users, " and ",
                             rows.items)};
    }
  }
}

}  // namespace detail
}  // namespace nearkin
