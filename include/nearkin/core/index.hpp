#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string_view>

#include "nearkin/core/error.hpp"

namespace nearkin {

/// The position of a user or an item, from 0.
using Index = std::uint32_t;

/// Stands for a user or an item that the model was not fitted on.
inline constexpr Index unknown = std::numeric_limits<Index>::max();

/// For `k`, `keep` and `n`: no limit.
inline constexpr std::int64_t all = std::numeric_limits<std::int64_t>::max();

/// The most users, and the most items, that one matrix holds.
inline constexpr Index max_dimension = std::numeric_limits<std::int32_t>::max();

/// Which side of the ratings matrix is compared.
enum class Axis : std::uint8_t { users, items };

[[nodiscard]] constexpr Axis other(Axis axis) {
  return axis == Axis::users ? Axis::items : Axis::users;
}

/// "user" or "item".
[[nodiscard]] constexpr std::string_view noun(Axis axis) {
  return axis == Axis::users ? "user" : "item";
}

namespace detail {

/// Narrows a caller's index, which must be below `count`.
[[nodiscard]] inline Index checked_index(std::int64_t index, Index count, std::string_view name) {
  if (index < 0 || index >= count) {
    throw InvalidArgument{concat(name, " is ", index, "; expected an index below ", count)};
  }
  return static_cast<Index>(index);
}

/// The same, but lets `unknown` through.
[[nodiscard]] inline Index checked_or_unknown(std::int64_t index, Index count,
                                              std::string_view name) {
  return index == unknown ? unknown : checked_index(index, count, name);
}

/// A caller's count, which may be `all`, cut down to what there is.
[[nodiscard]] constexpr std::size_t at_most(std::int64_t wanted, std::size_t available) {
  const auto count = static_cast<std::size_t>(wanted);
  return count < available ? count : available;
}

}  // namespace detail
}  // namespace nearkin
