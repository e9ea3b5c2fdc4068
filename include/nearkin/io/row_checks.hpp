#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "nearkin/core/error.hpp"
#include "nearkin/data/quote.hpp"
#include "nearkin/io/fields.hpp"

namespace nearkin::detail {

/// A fault in a block of text, before it is known how many lines lie above the block.
struct LineError : Error {
  LineError(std::size_t line_in_block, const std::string& message, bool is_over_limit = false)
      : Error{message}, line{line_in_block}, over_limit{is_over_limit} {}

  [[noreturn]] void raise(std::string_view name, std::size_t lines_above) const {
    const std::string message = concat(name, ", line ", lines_above + line, ": ", what());
    if (over_limit) throw LimitExceeded{message};
    throw DataError{message};
  }

  std::size_t line;
  bool over_limit;
};

[[nodiscard]] inline LineError long_line(std::size_t line, std::size_t limit) {
  return {line,
          concat("the row is longer than ", limit,
                 " bytes; look for a quote that is never closed, or raise ReadLimits::line_bytes"),
          true};
}

[[nodiscard]] inline LineError unclosed_quote(std::size_t line) {
  return {line,
          "a quote opens a field and is never closed; a quote inside a field is written twice, "
          "with quotes around the field"};
}

/// A row needs `least` fields, and may have only empty ones beyond `most`.
inline void require_width(std::span<const Field> fields, std::size_t least, std::size_t most,
                          std::size_t line) {
  const bool is_short = fields.size() < least;
  const auto extra = fields.subspan(std::min(fields.size(), most));
  const auto is_empty = [](const Field& field) { return field.text.empty(); };
  if (!is_short && std::all_of(extra.begin(), extra.end(), is_empty)) return;
  throw LineError{
      line,
      concat("the row that starts with ", quote(fields[0].text), " has ", fields.size(),
             fields.size() == 1 ? " field" : " fields", "; expected ", is_short ? least : most,
             is_short ? "" : ". A field that holds the separator needs quotes around it")};
}

/// Two stray quotes would otherwise make one id of the rows between them.
inline void require_one_line(std::string_view id, std::string_view role, std::size_t line) {
  if (std::none_of(id.begin(), id.end(), [](char c) { return is_line_end(c); })) return;
  throw LineError{line, concat("the ", role, " ", quote(id),
                               " holds a line break; look for a quote that is not closed")};
}

/// Calls `visit(reader)` at each row of a block, and returns how many lines the block has.
template <class Visit>
std::size_t for_each_row(std::string_view block, std::string_view separator, std::size_t line_bytes,
                         Visit visit) {
  FieldReader reader{block, separator};
  while (reader.next()) {
    if (reader.row().size() > line_bytes) throw long_line(reader.line(), line_bytes);
    visit(std::as_const(reader));
  }
  if (reader.fault() != FieldReader::Fault::none) throw unclosed_quote(reader.line());
  return reader.lines();
}

}  // namespace nearkin::detail
