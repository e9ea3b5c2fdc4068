#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "nearkin/data/merge.hpp"
#include "nearkin/io/number.hpp"
#include "nearkin/io/time.hpp"

namespace nearkin {

/// What becomes of a row whose id is empty or a bare word such as `NA`, `NULL` or `\N`, or whose
/// rating is missing. An id that a spreadsheet has rounded, and a grid's "Total", count as missing.
enum class Missing : std::uint8_t {
  refuse,  ///< Throws `DataError`, with the count and the first line.
  skip,    ///< Leaves the row out, and counts it.
  keep,    ///< Takes the text as an id. A missing rating is still refused.
};

/// Past one of these, reading stops with `LimitExceeded`.
struct ReadLimits {
  /// One row, with any line breaks inside its quotes.
  std::size_t line_bytes = std::size_t{16} << 20U;
  std::size_t id_bytes = 4096;
  /// At most `max_rows`.
  std::size_t rows = 1'000'000'000;
  /// Distinct users, and distinct items. At most `max_dimension`.
  std::size_t ids = 200'000'000;
};

/// How to read a file. Whatever is left unset is worked out from the file, or refused as unclear.
struct ReadOptions {
  /// "USER,ITEM[,RATING[,TIME]]", by name or 1-based number; "U,I,,T" has no rating.
  std::string columns{};
  /// The feedback becomes `events` when the file has no rating column.
  MergeOptions merging{};
  Missing missing = Missing::refuse;
  /// Users down and items across, under a header of item ids.
  bool grid = false;
  /// One character, "::", "tab" or "space".
  std::string separator{};
  std::optional<bool> header{};
  Decimal decimal = Decimal::detect;
  DateOrder dates = DateOrder::detect;
  ReadLimits limits{};
  /// What messages call a stream. A file is called by its path.
  std::string name = "input";
};

}  // namespace nearkin
