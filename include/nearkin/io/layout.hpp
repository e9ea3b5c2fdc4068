#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "nearkin/data/source.hpp"
#include "nearkin/io/columns.hpp"
#include "nearkin/io/grid.hpp"
#include "nearkin/io/read_options.hpp"
#include "nearkin/io/sample.hpp"

namespace nearkin::detail {

/// What the rows of a file hold, as worked out from its first lines.
struct Layout {
  FileReport source;
  /// Where the first row starts.
  std::size_t offset = 0;
  /// A row has at least `least_width` fields, and none with text beyond `width`.
  std::size_t least_width = 0;
  std::size_t width = 0;
  std::vector<GridItem> grid_items{};
};

/// Whether a row whose names are not the usual ones is a header: it holds no number, none of its
/// fields recurs below, and it has a known name or stands over a column of numbers.
[[nodiscard]] inline bool stands_out(const SampleRow& row, SampleRows below) {
  bool differs = false;
  for (std::size_t at = 0; at < row.fields.size(); ++at) {
    const std::string_view name = row[at];
    if (name.empty()) continue;
    const auto same = [&](const SampleRow& other) {
      return other[at] == name && other.fields != row.fields;
    };
    if (is_digit(name[0]) || is_number(name) || is_missing_value(name) ||
        is_one_of(plain_name(name), {"inf", "infinity"}) || count_rows(below, same) > 0) {
      return false;
    }
    const Role role = meaning_of(name).role;
    const Content content = content_of(below, at);
    differs = differs || (role != Role::none && role != Role::other) ||
              (content != Content::text && content != Content::nothing);
  }
  return differs;
}

/// Whether a row may be the header "0,1,2" that pandas writes over columns with no names.
[[nodiscard]] inline bool numbers_the_columns(const SampleRow& row, SampleRows below) {
  for (std::size_t at = 0; at < row.fields.size(); ++at) {
    if (row[at] != concat(at)) return false;
  }
  return row.fields.size() >= 3 && !below.empty() && below[0][0] != "0";
}

/// Whether a row is the line that database shells and Markdown draw under a header.
[[nodiscard]] inline bool is_rule(const SampleRow& row) {
  std::string text;
  for (const std::string& field : row.fields) text += field;
  return text.find("---") != std::string::npos &&
         text.find_first_not_of("-+:") == std::string::npos;
}

/// Works out a layout from the head of a file.
class LayoutFinder {
 public:
  /// With `ids_only`, the rating and the time are neither looked for nor read.
  LayoutFinder(const TextInput& input, const ReadOptions& options, bool ids_only)
      : options_{&options},
        ids_only_{ids_only},
        is_grid_{options.grid && !ids_only},
        entries_{entries_of(options, ids_only)},
        sample_{take_sample(input, options.separator, header_test())},
        rows_{sample_.rows} {
    layout_.source.name = input.name();
    layout_.source.separator = sample_.separator;
    layout_.source.grid = is_grid_;
  }

  [[nodiscard]] Layout find() && {
    const SampleRow header = take_header();
    if (!header.fields.empty() && !rows_.empty() && is_rule(rows_[0])) rows_ = rows_.subspan(1);
    if (rows_.empty()) refuse(header, "there is a header but no rows under it");
    layout_.source.header_line = header.line;
    layout_.source.first_line = rows_[0].line;
    layout_.offset = rows_[0].offset;
    if (is_grid_) {
      lay_out_grid(header);
    } else {
      lay_out_columns(header);
    }
    return std::move(layout_);
  }

 private:
  static std::vector<std::string> entries_of(const ReadOptions& options, bool ids_only) {
    if (options.grid && (!options.columns.empty() || options.header == false)) {
      throw InvalidArgument{"a grid has a header of items, and no columns to choose"};
    }
    if (options.columns.empty()) return {};
    std::vector<std::string> entries = split_columns(options.columns);
    if (ids_only) entries[2] = entries[3] = "";
    return entries;
  }

  [[nodiscard]] HeaderTest header_test() const {
    return [this](const SampleRow& row) {
      if (options_->header == false) return false;
      const auto is_here = [&](const std::string& entry) {
        return is_column_number(entry) || !columns_called(row, entry).empty();
      };
      const bool by_name = !std::all_of(entries_.begin(), entries_.end(), is_column_number);
      return (by_name && std::all_of(entries_.begin(), entries_.end(), is_here)) ||
             (names_any(row, Role::user) && names_any(row, Role::item));
    };
  }

  [[noreturn]] void refuse(const SampleRow& row, const std::string& problem) const {
    LineError{row.line, problem}.raise(layout_.source.name, 0);
  }

  /// The first row that is as wide as the table, and so is no title; the first row if none is.
  [[nodiscard]] std::size_t top_of_table() const {
    for (std::size_t at = 0; at < rows_.size(); ++at) {
      const SampleRow& row = rows_[at];
      const bool lacks_corner = is_grid_ && row.fields.size() + 1 == sample_.width &&
                                at + 1 < rows_.size() && is_grid_row(rows_[at + 1]);
      const bool is_full = row.fields.size() >= sample_.width && row.used_width() >= 2;
      if (!row.is_comment && (is_full || lacks_corner)) return at;
    }
    return 0;
  }

  /// Whether the rows above such a header are data or a title, the other reading would be wrong.
  void refuse_late_header(SampleRows rows) const {
    const HeaderTest is_header = header_test();
    for (const SampleRow& row : rows) {
      if (row.has_number() || !is_header(row)) continue;
      refuse(row,
             "this looks like a header, but the rows above it look like data; move it to the "
             "top or remove them, or set --header (ReadOptions::header) to no if it is a row");
    }
  }

  /// Moves past the header and any title above it. Without a header, nothing is a title.
  SampleRow take_header() {
    const std::size_t named = find_header(sample_, header_test());
    if (named < sample_.rows.size()) {
      if (is_grid_) {
        refuse(sample_.rows[named],
               "the header names a user and an item column, so this is no grid; leave out --grid "
               "(ReadOptions::grid)");
      }
      rows_ = SampleRows{sample_.rows}.subspan(named + 1);
      return sample_.rows[named];
    }
    while (!rows_.empty() && rows_[0].is_comment) rows_ = rows_.subspan(1);
    if (rows_.empty()) throw DataError{layout_.source.name + " is empty"};
    if (rows_[0].fields.empty()) unclosed_quote(rows_[0].line).raise(layout_.source.name, 0);
    const std::size_t top = top_of_table();
    const SampleRow& row = rows_[top];
    const SampleRows below = rows_.subspan(top + 1);
    if (!is_grid_ && entries_.empty() && options_->header != false && looks_like_grid(row, below)) {
      refuse(row, concat("this looks like a grid, with users down and items across; if so, set "
                         "--grid (ReadOptions::grid), and if not, ",
                         columns_advice));
    }
    if (!is_grid_ && !options_->header && numbers_the_columns(row, below)) {
      refuse(row,
             "this could be a header that numbers the columns, or a row; set --header "
             "(ReadOptions::header) to yes or no");
    }
    if (!is_grid_ && !options_->header.value_or(stands_out(row, below))) {
      refuse_late_header(below);
      return {};
    }
    rows_ = below;
    return row;
  }

  void lay_out_grid(SampleRow header) {
    // R, and tables aligned with spaces, leave out the corner.
    const bool lacks_corner = header.fields.size() + 1 == sample_.width && !header[0].empty() &&
                              meaning_of(header[0]).role != Role::user;
    if (lacks_corner) header.fields.insert(header.fields.begin(), "");
    if (!options_->header && !is_corner(header[0]) && is_grid_row(header)) {
      refuse(header,
             "this looks like a user's ratings, but a grid starts with its items; add a "
             "header, or set --header (ReadOptions::header) to yes if this is one");
    }
    layout_.width = header.fields.size();
    layout_.least_width = header.used_width();
    try {
      layout_.grid_items = grid_items(header, rows_, layout_.source);
    } catch (const LineError& error) {
      error.raise(layout_.source.name, 0);
    }
  }

  void lay_out_columns(SampleRow header) {
    const bool has_header = !header.fields.empty();
    // R puts a quoted number before each row, and nothing above them.
    const auto has_row_name = [&](const SampleRow& row) {
      return row.starts_quoted && row.fields.size() == header.fields.size() + 1 &&
             is_number(row[0]) && !row.fields.back().empty();
    };
    if (has_header && header.starts_quoted && most_rows(rows_, has_row_name))
      header.fields.insert(header.fields.begin(), "");
    layout_.width = has_header ? header.fields.size() : sample_.width;
    layout_.least_width = has_header ? header.used_width() : sample_.width;
    if (layout_.width < 2) {
      refuse(
          has_header ? header : rows_[0],
          "there is one column, but a user and an item are needed; if the separator is not a "
          "comma, semicolon, tab, bar, space or \"::\", set --separator (ReadOptions::separator)");
    }
    FileReport& source = layout_.source;
    ColumnChooser chooser{source, header, rows_, layout_.width};
    if (!entries_.empty()) {
      chooser.follow(entries_);
    } else {
      chooser.choose_ids();
      if (!ids_only_) chooser.choose_rating_and_time(options_->merging.feedback);
    }
    const std::size_t last_read = std::max(
        {source.user.number, source.item.number, source.rating.number, source.time.number});
    layout_.least_width = ids_only_ ? last_read : std::max(layout_.least_width, last_read);
  }

  const ReadOptions* options_;
  bool ids_only_;
  bool is_grid_;
  std::vector<std::string> entries_;
  Sample sample_;
  /// The sample's rows that are not yet passed over.
  SampleRows rows_;
  Layout layout_;
};

}  // namespace nearkin::detail
