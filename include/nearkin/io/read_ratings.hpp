#pragma once

#include <filesystem>
#include <istream>
#include <new>
#include <utility>

#include "nearkin/core/execution.hpp"
#include "nearkin/data/dataset.hpp"
#include "nearkin/data/records.hpp"
#include "nearkin/io/read_options.hpp"
#include "nearkin/io/records_reader.hpp"
#include "nearkin/io/text_source.hpp"

namespace nearkin {

/// Reads a file's rows in their own order, without merging repeats. See `read_ratings`.
[[nodiscard]] inline Records<> read_records(const TextSource& from, const ReadOptions& options = {},
                                            const Execution& execution = {}) {
  return detail::RecordsReader{from.open(options), options, false}.read(execution);
}

/// Reads only the user and the item of each row, in order, so the rating may be absent or blank.
[[nodiscard]] inline Records<> read_pairs(const TextSource& from, const ReadOptions& options = {},
                                          const Execution& execution = {}) {
  return detail::RecordsReader{from.open(options), options, true}.read(execution);
}

namespace detail {

[[nodiscard]] inline Dataset<> merge_within_memory(const Records<>& records,
                                                   const Execution& execution) {
  try {
    return Dataset{records, execution};
  } catch (const std::bad_alloc&) {
    throw LimitExceeded{concat(records.source.name, ": out of memory while merging ",
                               records.rows.size(),
                               " rows; allow more memory, or read fewer rows")};
  }
}

}  // namespace detail

/// Reads a table of ratings or events from a path or a stream, in one pass, so a pipe works too.
/// The separator, the header and the columns are worked out from the first rows, and
/// `source()` tells how. Ids are bytes. Time and memory are linear in the rows.
///
/// Throws `DataError` for a file that is broken or can be read two ways, naming the line and the
/// option that settles it, and `LimitExceeded` past `options.limits`.
[[nodiscard]] inline Dataset<> read_ratings(const TextSource& from, const ReadOptions& options = {},
                                            const Execution& execution = {}) {
  const Records<> records = read_records(from, options, execution);
  Dataset data = detail::merge_within_memory(records, execution);
  if (data.ratings().size() == 0) {
    throw DataError{detail::concat(data.source().name, ": nothing is left, as ",
                                   data.report().returned, " pairs have no positive total and ",
                                   data.report().hub_entries, " belong to hubs")};
  }
  return data;
}

}  // namespace nearkin
