#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "nearkin/core/error.hpp"
#include "nearkin/data/quote.hpp"
#include "nearkin/io/fields.hpp"
#include "nearkin/io/number.hpp"
#include "nearkin/io/text_input.hpp"

namespace nearkin::detail {

struct SampleRow {
  std::vector<std::string> fields;
  std::size_t line = 0;
  /// Where the row starts in the file.
  std::size_t offset = 0;
  /// It starts with "# " or "% ", or is Excel's "sep=;".
  bool is_comment = false;
  bool starts_quoted = false;

  /// Empty beyond the row's end.
  [[nodiscard]] std::string_view operator[](std::size_t column) const {
    return column < fields.size() ? std::string_view{fields[column]} : std::string_view{};
  }

  /// Its width without the empty fields at its end.
  [[nodiscard]] std::size_t used_width() const {
    std::size_t width = fields.size();
    while (width > 0 && fields[width - 1].empty()) --width;
    return width;
  }

  [[nodiscard]] std::size_t filled() const {
    return fields.size() - static_cast<std::size_t>(std::count(fields.begin(), fields.end(), ""));
  }

  [[nodiscard]] bool has_number(std::size_t from = 0) const {
    const auto tail = std::span{fields}.subspan(std::min(from, fields.size()));
    return std::any_of(tail.begin(), tail.end(), is_number);
  }
};

using SampleRows = std::span<const SampleRow>;

template <class Predicate>
[[nodiscard]] std::size_t count_rows(SampleRows rows, Predicate holds) {
  return static_cast<std::size_t>(std::count_if(rows.begin(), rows.end(), holds));
}

template <class Predicate>
[[nodiscard]] bool most_rows(SampleRows rows, Predicate holds) {
  return 2 * count_rows(rows, holds) > rows.size();
}

/// The first rows of a file, split by one separator.
struct Sample {
  Sample(std::string_view head, std::string_view separator_text) : separator{separator_text} {
    constexpr std::size_t enough_rows = 200;
    FieldReader reader{head, separator};
    std::map<std::size_t, std::size_t> widths;
    while (rows.size() < enough_rows && reader.next()) {
      SampleRow& row = rows.emplace_back(SampleRow{{}, reader.line(), reader.offset()});
      for (const Field& field : reader.fields()) row.fields.emplace_back(field.text);
      std::string_view text = reader.row();
      take(text, byte_order_mark);
      const bool marked = !take_while(text, [](char c) { return c == '#' || c == '%'; }).empty();
      row.is_comment = marked ? is_blank(text[0]) || is_line_end(text[0]) : take(text, "sep=");
      row.starts_quoted = reader.fields()[0].quoted;
      // NumPy writes a header as "# user item".
      if (row.is_comment && separator == " " && row.fields.size() > 1)
        row.fields.erase(row.fields.begin());
      if (!row.is_comment) ++widths[row.fields.size()];
    }
    if (reader.fault() != FieldReader::Fault::none) {
      // Kept as a row with no fields, so that reading starts no later and reports the fault.
      rows.push_back({{}, reader.line(), reader.offset()});
    }
    std::size_t counted = 0;
    std::size_t most = 0;
    for (const auto& [row_width, count] : widths) {
      counted += count;
      if (count >= most) std::tie(width, most) = std::pair{row_width, count};
    }
    if (counted > 0) agreement = static_cast<double>(most) / static_cast<double>(counted);
  }

  std::string separator;
  std::vector<SampleRow> rows;
  /// The commonest number of fields, and how much of the sample has it.
  std::size_t width = 0;
  double agreement = 0;
};

/// Tells a header by the names in it.
using HeaderTest = std::function<bool(const SampleRow&)>;

/// The first row that passes the test and has no row of data above it; `rows.size()` if none.
[[nodiscard]] inline std::size_t find_header(const Sample& sample, const HeaderTest& is_header) {
  // A title with a comma in it is as wide as a table of two columns, but there are few of them.
  constexpr std::size_t most_wide_titles = 2;
  std::size_t wide_titles = 0;
  for (std::size_t at = 0; at < sample.rows.size(); ++at) {
    const SampleRow& row = sample.rows[at];
    const bool is_prose = row.is_comment && row.fields.size() != sample.width;
    if (!is_prose && is_header(row)) return at;
    if (row.is_comment || row.filled() < sample.width) continue;
    if (row.has_number() || wide_titles == most_wide_titles) break;
    ++wide_titles;
  }
  return sample.rows.size();
}

[[nodiscard]] inline std::string_view checked_separator(std::string_view name) {
  if (name == "tab" || name == "\\t") return "\t";
  if (name == "space") return " ";
  require(name == "::" || (name.size() == 1 && name != "\"" && !is_line_end(name[0])), "separator",
          quote(name), R"(one character, "::", "tab" or "space")");
  return name;
}

/// Whether spaces only seem to separate, in rows such as "Ann Lee,Rocky 2".
[[nodiscard]] inline bool splits_inside_fields(const Sample& spaced, const Sample& other) {
  if (other.width < 2) return false;
  if (other.separator == "\t") return true;
  return most_rows(spaced.rows, [&](const SampleRow& row) {
    // A decimal comma after the two ids is no sign of it.
    for (std::size_t column = 0; column < row.fields.size(); ++column) {
      const bool holds_it = row[column].find(other.separator) != std::string_view::npos;
      if (holds_it && (column < 2 || !is_number(row[column]))) return true;
    }
    return false;
  });
}

/// Splits the head by the given separator, or else by the one that explains it best: it shows a
/// header, then a number after the ids (if the table `has_values`), then the most rows of one
/// width.
[[nodiscard]] inline Sample take_sample(const TextInput& input, std::string_view separator,
                                        const HeaderTest& is_header, bool has_values = true) {
  if (!separator.empty()) return {input.head(), checked_separator(separator)};
  std::vector<Sample> samples;
  for (const std::string_view candidate : {"\t", "::", ",", ";", "|"}) {
    samples.emplace_back(input.head(), candidate);
  }
  Sample spaced{input.head(), " "};
  if (std::none_of(samples.begin(), samples.end(),
                   [&](const Sample& other) { return splits_inside_fields(spaced, other); })) {
    samples.push_back(std::move(spaced));
  }
  const auto merit = [&](const Sample& sample) {
    const bool splits = sample.width >= 2;
    const bool has_header = find_header(sample, is_header) < sample.rows.size();
    const bool has_value = has_values && most_rows(sample.rows, [](const SampleRow& row) {
                             return row.has_number(2);
                           });
    return std::tuple{splits, has_header, has_value, sample.agreement};
  };
  const auto best =
      std::max_element(samples.begin(), samples.end(),
                       [&](const Sample& a, const Sample& b) { return merit(a) < merit(b); });
  // Commas, semicolons and bars all occur in text, so none of them outranks another.
  const auto is_punctuation = [](const Sample& sample) {
    return is_one_of(sample.separator, {",", ";", "|"});
  };
  for (auto rival = best + 1; rival != samples.end(); ++rival) {
    if (best->width >= 2 && is_punctuation(*best) && is_punctuation(*rival) &&
        merit(*rival) == merit(*best)) {
      throw DataError{concat(input.name(), ": the separator could be ", quote(best->separator),
                             " or ", quote(rival->separator),
                             "; set --separator (ReadOptions::separator)")};
    }
  }
  return std::move(*best);
}

}  // namespace nearkin::detail
