#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <string_view>
#include <vector>

namespace nearkin {
namespace detail {

/// Takes a UTF-8 sequence off the front of `text`, or a single byte where there is no whole one.
[[nodiscard]] inline std::string_view take_character(std::string_view& text) {
  const auto leading_ones = [&](std::size_t at) {
    return static_cast<std::size_t>(std::countl_one(static_cast<unsigned char>(text[at])));
  };
  const std::size_t announced = leading_ones(0);
  std::size_t length = 1;
  while (length < std::min(announced, text.size()) && leading_ones(length) == 1) ++length;
  const std::string_view character = text.substr(0, length == announced ? length : 1);
  text.remove_prefix(character.size());
  return character;
}

}  // namespace detail

/// The fewest insertions and deletions of characters that turn `a` into `b`, so a replacement
/// counts as two. A character is a UTF-8 sequence, or any byte outside one. Costs O(|a| · |b|).
[[nodiscard]] inline std::size_t edit_distance(std::string_view a, std::string_view b) {
  struct Cell {
    std::string_view character;
    /// From what has been read of `a` to `b` as far as this character.
    std::size_t distance;
  };
  std::vector<Cell> columns;
  columns.reserve(b.size());
  while (!b.empty()) columns.push_back({detail::take_character(b), columns.size() + 1});

  std::size_t distance = columns.size();
  for (std::size_t read = 0; !a.empty(); ++read) {
    const std::string_view character = detail::take_character(a);
    std::size_t diagonal = read;
    distance = read + 1;
    for (Cell& column : columns) {
      // Most pairs differ in their first byte, which spares a call to memcmp.
      const bool same = column.character[0] == character[0] && column.character == character;
      distance = same ? diagonal : std::min(distance, column.distance) + 1;
      diagonal = column.distance;
      column.distance = distance;
    }
  }
  return distance;
}

}  // namespace nearkin
