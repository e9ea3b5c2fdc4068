#pragma once

#include <algorithm>
#include <cstddef>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "nearkin/data/source.hpp"
#include "nearkin/io/columns.hpp"
#include "nearkin/io/row_checks.hpp"
#include "nearkin/io/sample.hpp"

namespace nearkin::detail {

/// Whether every field after the first is a number or stands for none.
[[nodiscard]] inline bool is_grid_row(const SampleRow& row) {
  return row.fields.size() >= 2 &&
         std::all_of(row.fields.begin() + 1, row.fields.end(), [](const std::string& cell) {
           return is_missing_value(cell) || is_number(cell);
         });
}

/// Whether a field reads as the top left of a grid.
[[nodiscard]] inline bool is_corner(std::string_view field) {
  const Role role = meaning_of(field).role;
  return role == Role::user || role == Role::item ||
         is_one_of(plain_name(field), {"", "id", "name"});
}

/// Whether a table has the signs of a grid: no column after the first that is named for a role,
/// and a different label and only numbers in each row.
[[nodiscard]] inline bool looks_like_grid(const SampleRow& top, SampleRows below) {
  const Role corner = meaning_of(top[0]).role;
  const bool has_corner = is_corner(top[0]);
  const bool names_a_pair =
      corner == Role::item ? names_any(top, Role::user) : names_any(top, Role::item);
  if (top.used_width() < 3 || below.size() < 2 || (!has_corner && top.has_number()) ||
      names_a_pair || names_any(top, Role::rating) || names_any(top, Role::amount)) {
    return false;
  }
  std::set<std::string_view> labels;
  return std::all_of(below.begin(), below.end(), [&](const SampleRow& row) {
    return is_grid_row(row) && labels.insert(row[0]).second;
  });
}

/// Whether a label is what spreadsheets and pandas put on a row or a column of sums or means.
[[nodiscard]] inline bool is_summary_label(std::string_view label) {
  const auto is_it = [&](std::string_view word) { return equals_ignoring_case(label, word); };
  const auto words = {"total", "totals", "grand total", "sum", "average", "avg", "mean", "all"};
  return std::any_of(words.begin(), words.end(), is_it);
}

/// A column of a grid's ratings.
struct GridItem {
  Column column;
  bool is_summary = false;
};

/// Enters a grid's column of users and its unused columns in `source`, and returns the rest.
/// `header` has a field over every column. Throws `LineError`.
[[nodiscard]] inline std::vector<GridItem> grid_items(const SampleRow& header, SampleRows rows,
                                                      FileReport& source) {
  const auto holds_labels = [&](std::size_t at) {
    const Content content = content_of(rows, at);
    return content == Content::text || content == Content::dates || content == Content::epochs;
  };
  // A film may be called "Player" or "Time", so a name alone seldom decides.
  const auto names_users = [&](std::size_t at) {
    const std::string name = plain_name(header[at]);
    return is_one_of(name, {"user", "userid", "customerid"}) ||
           ((name == "name" || meaning_of(name).role == Role::user) && holds_labels(at));
  };
  const auto is_aside = [&](std::size_t at) {
    const std::string name = plain_name(header[at]);
    return (is_one_of(name, {"note", "notes", "remark", "remarks", "comment", "comments"}) ||
            meaning_of(name).role == Role::time || names_users(at)) &&
           holds_labels(at);
  };

  std::size_t user = 0;
  while (user < header.fields.size() && !names_users(user)) ++user;
  if (user == header.fields.size()) user = 0;
  source.user = {user + 1, std::string{header[user]}};
  if (meaning_of(header[user]).role == Role::item) {
    throw LineError{header.line,
                    concat("the corner ", quote(header[user]),
                           " says that items go down, but a grid has users down and items across; "
                           "transpose it, or empty the corner if users do go down")};
  }
  std::vector<GridItem> items;
  for (std::size_t at = 0; at < header.fields.size(); ++at) {
    const Column column{at + 1, std::string{header[at]}};
    const bool is_index = at == 0 && is_one_of(plain_name(column.name), {"", "id", "index"});
    if (at == user) continue;
    if (is_index || is_aside(at)) {
      source.unused.push_back(column);
    } else {
      items.push_back({column, is_summary_label(column.name)});
    }
  }
  if (items.empty()) throw LineError{header.line, "expected a header with the items of the grid"};
  return items;
}

}  // namespace nearkin::detail
