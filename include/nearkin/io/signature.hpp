#pragma once

#include <array>
#include <string_view>

#include "nearkin/core/error.hpp"

namespace nearkin::detail {

/// How an archive starts. The high byte and the line ends show a transfer that changed either.
inline constexpr std::string_view archive_magic = "\x89nearkin\r\n\x1A\n";

/// Throws `DataError`, naming the format and the step to take, unless `head` can start a table.
inline void require_plain_text(std::string_view head, std::string_view name) {
  using namespace std::string_view_literals;
  struct Signature {
    std::string_view start;
    std::string_view verdict;
  };
  constexpr std::string_view utf16 =
      "UTF-16 text; save it as CSV UTF-8, or convert it with `iconv -f UTF-16 -t UTF-8`";
  constexpr std::string_view json = "JSON; export it as CSV, as `jq -r @csv` does";
  constexpr std::string_view markup = "XML or HTML; export it as CSV";
  static constexpr std::array signatures = std::to_array<Signature>({
      {"\xFF\xFE\0\0"sv, "UTF-32 text; convert it with `iconv -f UTF-32 -t UTF-8`"},
      {"\xFF\xFE", utf16},
      {"\xFE\xFF", utf16},
      {"\x1F\x8B", "a gzip file; unpack it, or pipe it in through `zcat`"},
      {"\xFD\x37zXZ", "an xz file; unpack it, or pipe it in through `xzcat`"},
      {"\x28\xB5\x2F\xFD", "a zstd file; unpack it, or pipe it in through `zstdcat`"},
      {"BZh91AY", "a bzip2 file; unpack it, or pipe it in through `bzcat`"},
      {"PK\x03\x04", "an xlsx workbook or a zip file; save the sheet as CSV, or unzip it"},
      {"\xD0\xCF\x11\xE0", "an xls workbook; save the sheet as CSV"},
      {"PAR1\x15", "a Parquet file; export it as CSV"},
      {"SQLite format 3", "an SQLite database; export the table as CSV"},
      {"%%MatrixMarket", "a Matrix Market file; remove its comments and its line of sizes"},
      {archive_magic, "a saved model; load it as one"},
      {"{\"", json},
      {"[{", json},
      {"[[", json},
      {"{\n", json},
      {"[\n", json},
      {"{\r", json},
      {"[\r", json},
      {"<?xml", markup},
      {"<!DOCTYPE", markup},
      {"<html", markup},
  });
  for (const Signature& signature : signatures) {
    if (head.starts_with(signature.start)) throw DataError{concat(name, " is ", signature.verdict)};
  }
  if (head.find('\0') != std::string_view::npos) {
    throw DataError{concat(name,
                           " holds zero bytes, so it is UTF-16 or not text; save it as CSV "
                           "UTF-8, or convert it with `iconv -f UTF-16LE -t UTF-8`")};
  }
}

}  // namespace nearkin::detail
