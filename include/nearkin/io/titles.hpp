#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "nearkin/data/id_table.hpp"
#include "nearkin/io/layout.hpp"
#include "nearkin/io/read_options.hpp"
#include "nearkin/io/text_source.hpp"

namespace nearkin {

/// Readable names for item ids, in the order of their file.
class Titles {
 public:
  /// An id keeps the first title that it is given.
  void add(std::string_view id, std::string_view title) {
    if (!title.empty() && ids_.add(id) == titles_.size()) titles_.emplace_back(title);
  }

  /// Empty if the id has no title.
  [[nodiscard]] std::string_view find(std::string_view id) const {
    const Index index = ids_.find(id);
    return index == unknown ? std::string_view{} : titles_[index];
  }

  [[nodiscard]] std::size_t size() const { return titles_.size(); }
  [[nodiscard]] bool empty() const { return titles_.empty(); }
  /// `titles()[i]` belongs to `ids()[i]`.
  [[nodiscard]] const std::vector<std::string>& ids() const { return ids_.ids(); }
  [[nodiscard]] const std::vector<std::string>& titles() const { return titles_; }

 private:
  detail::IdTable<std::string> ids_;
  std::vector<std::string> titles_;
};

namespace detail {

/// Where a header has the id and the title. Each is the header's width if no name says.
struct TitleColumns {
  explicit TitleColumns(const SampleRow& header) : id{header.fields.size()}, title{id} {
    int best_id = 0;
    int best_title = 0;
    for (std::size_t at = 0; at < header.fields.size(); ++at) {
      const std::string name = plain_name(header[at]);
      const ColumnMeaning meaning = meaning_of(header[at]);
      const int item_rank = meaning.role == Role::item ? meaning.rank : 0;
      const int as_id = name == "id" ? 3 : item_rank;
      const int as_description = name == "description" ? 1 : 0;
      const int as_title = item_rank == 1 || name == "name" ? 2 : as_description;
      if (as_id > std::max(best_id, 1)) std::tie(id, best_id) = std::pair{at, as_id};
      if (as_title > best_title) std::tie(title, best_title) = std::pair{at, as_title};
    }
    is_named = best_id > 0 && best_title > 0;
    if (!is_named) std::tie(id, title) = std::pair{0U, 1U};
  }

  std::size_t id;
  std::size_t title;
  bool is_named = false;
};

}  // namespace detail

/// Reads each item's id and then its title, from a table in any form that a ratings file may have.
/// A header may name the two columns, in any order; further columns are passed over. Of the
/// options, `separator`, `header`, `limits` and `name` apply. Titles are bytes.
[[nodiscard]] inline Titles read_titles(const TextSource& from, const ReadOptions& options = {}) {
  using detail::SampleRow;
  detail::TextInput input = from.open(options);
  const auto is_header = [&](const SampleRow& row) {
    return options.header != false && detail::TitleColumns{row}.is_named;
  };
  const detail::Sample sample = detail::take_sample(input, options.separator, is_header, false);
  const std::size_t header = detail::find_header(sample, is_header);
  const bool is_named = header < sample.rows.size();
  const detail::TitleColumns columns{is_named ? sample.rows[header] : SampleRow{}};
  detail::SampleRows rows = detail::SampleRows{sample.rows}.subspan(is_named ? header + 1 : 0);
  while (!is_named && !rows.empty() && rows[0].is_comment) rows = rows.subspan(1);
  if (!is_named && !rows.empty() &&
      options.header.value_or(detail::stands_out(rows[0], rows.subspan(1)))) {
    rows = rows.subspan(1);
  }
  if (rows.empty()) throw DataError{input.name() + " has no titles"};

  // Spaces separate the id from a title that runs to the end of the line.
  const bool runs_on = sample.separator == " " && columns.title == 1;
  // Without a header, only rows of unequal width show that a title's comma lacks its quotes.
  const bool needs_all = !is_named && sample.separator == ",";
  const std::size_t least_width =
      std::max({columns.id + 1, columns.title + 1, needs_all ? sample.width : 0});
  const std::size_t width = is_named ? sample.rows[header].fields.size() : sample.width;
  Titles titles;
  input.skip(rows[0].offset);
  detail::for_each_row(input, sample.separator, options.limits.line_bytes, rows[0].line - 1,
                       [&](const detail::FieldReader& reader) {
                         const std::span<const detail::Field> fields = reader.fields();
                         detail::require_width(fields, least_width, runs_on ? fields.size() : width,
                                               reader.line());
                         std::string_view title = fields[columns.title].text;
                         if (runs_on && !fields[1].quoted) {
                           const std::string_view row = reader.row();
                           const std::string_view rest =
                               row.substr(static_cast<std::size_t>(title.data() - row.data()));
                           title = detail::trim(rest.substr(0, rest.find_last_not_of("\r\n") + 1));
                         }
                         titles.add(fields[columns.id].text, title);
                       });
  return titles;
}

}  // namespace nearkin
