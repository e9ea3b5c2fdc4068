#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace nearkin {

/// A column of a file.
struct Column {
  /// From 1; 0 when the file has no such column.
  std::size_t number = 0;
  /// As the header has it; empty when there is no header.
  std::string name{};

  explicit operator bool() const { return number != 0; }
  bool operator==(const Column&) const = default;
};

/// How a file was understood, and what was passed over. It is blank for rows from memory.
struct FileReport {
  /// The path, or the name that a stream was given.
  std::string name{};
  /// ",", ";", "\t", "|", "::", or " " for any run of spaces and tabs.
  std::string separator{};
  /// From 1; 0 when there is no header.
  std::size_t header_line = 0;
  /// The line of the first row. Lines above it are a title, comments or the header.
  std::size_t first_line = 0;
  /// Users down and items across.
  bool grid = false;
  bool decimal_comma = false;

  Column user{};
  Column item{};
  Column rating{};
  Column time{};
  /// The other columns.
  std::vector<Column> unused{};

  /// Rows left out because the user or the item is missing, or is a grid's total.
  std::size_t missing_ids = 0;
  /// Rows left out because the rating is missing.
  std::size_t missing_ratings = 0;
  /// Rows that repeat the header, as where two exports were joined.
  std::size_t repeated_headers = 0;
  /// Why a column named as a time was not read, or how its numbers were taken for dates.
  std::string time_note{};

  /// How many rows that hold data were left out.
  [[nodiscard]] std::size_t skipped() const { return missing_ids + missing_ratings; }

  bool operator==(const FileReport&) const = default;
};

}  // namespace nearkin
