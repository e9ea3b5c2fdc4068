#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "nearkin/io/read_options.hpp"
#include "nearkin/io/sample.hpp"
#include "nearkin/io/text_source.hpp"

namespace nearkin {
namespace detail {

/// The separator with which a spreadsheet has padded a single column, as in "17,,"; or none.
[[nodiscard]] inline std::string_view padding_separator(const TextInput& input) {
  for (const std::string_view separator : {",", ";"}) {
    const Sample sample{input.head(), separator};
    const auto is_one_id = [](const SampleRow& row) { return row.used_width() == 1; };
    if (sample.width > 1 && std::all_of(sample.rows.begin(), sample.rows.end(), is_one_id)) {
      return separator;
    }
  }
  return "";
}

}  // namespace detail

/// Reads one id a line, in order. Blanks and quotes around an id are dropped, as in a ratings
/// file, and so are empty lines and empty columns; an empty file is an empty list.
[[nodiscard]] inline std::vector<std::string> read_id_list(const TextSource& from,
                                                           const ReadOptions& options = {}) {
  detail::TextInput input = from.open(options);
  std::vector<std::string> ids;
  detail::for_each_row(input, detail::padding_separator(input), options.limits.line_bytes, 0,
                       [&](const detail::FieldReader& reader) {
                         detail::require_width(reader.fields(), 1, 1, reader.line());
                         detail::require_one_line(reader.fields()[0].text, "id", reader.line());
                         ids.emplace_back(reader.fields()[0].text);
                       });
  return ids;
}

}  // namespace nearkin
