#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "nearkin/core/error.hpp"
#include "nearkin/data/quote.hpp"
#include "nearkin/data/source.hpp"
#include "nearkin/io/read_options.hpp"
#include "nearkin/io/row_checks.hpp"

namespace nearkin::detail {

/// Something about a field that can only be judged once the whole file is read.
enum class Sign : std::uint8_t {
  missing_id,
  rounded_id,  ///< 9.78031E+12
  summary,     ///< A cell in a grid's row or column of totals.
  missing_rating,
  repeated_header,
  decimal_point,  ///< 4.5
  decimal_comma,  ///< 4,5
  unclear_point,  ///< 1.234
  unclear_comma,  ///< 1,234
  day_first,      ///< 13/04/2024
  month_first,    ///< 04/13/2024
  unclear_date,   ///< 03/04/2024
  count,
};

/// How often each sign was seen, and where first.
class Findings {
 public:
  void note(Sign sign, std::size_t line, std::string_view text) {
    Sighting& sighting = sightings_[static_cast<std::size_t>(sign)];
    if (sighting.count++ == 0) sighting = {1, line, quote(text)};
  }

  /// Adds those of a later block, above which lie `lines_above` lines.
  void add(const Findings& later, std::size_t lines_above) {
    for (std::size_t sign = 0; sign < sightings_.size(); ++sign) {
      Sighting& mine = sightings_[sign];
      const Sighting& theirs = later.sightings_[sign];
      if (mine.count == 0) mine = {0, lines_above + theirs.line, theirs.text};
      mine.count += theirs.count;
    }
  }

  [[nodiscard]] std::size_t count(Sign sign) const { return first(sign).count; }
  [[nodiscard]] bool has(Sign sign) const { return count(sign) > 0; }

  /// Throws `DataError` for whatever neither the options nor the rest of the file settle, and
  /// enters the counts in `source`.
  void judge(const ReadOptions& options, FileReport& source) const {
    judge_missing(options.missing, source.name);
    judge_numbers(source);
    if (has(Sign::unclear_date) && has(Sign::day_first) == has(Sign::month_first)) {
      refuse(Sign::unclear_date, source.name,
             concat("the date ", first(Sign::unclear_date).text, date_order_advice));
    }
    source.missing_ids = count(Sign::missing_id) + count(Sign::rounded_id) + count(Sign::summary);
    source.missing_ratings = count(Sign::missing_rating);
    source.repeated_headers = count(Sign::repeated_header);
    source.decimal_comma = options.decimal == Decimal::comma || has(Sign::decimal_comma);
  }

 private:
  struct Sighting {
    std::size_t count = 0;
    std::size_t line = 0;
    std::string text;
  };

  [[nodiscard]] const Sighting& first(Sign sign) const {
    return sightings_[static_cast<std::size_t>(sign)];
  }

  [[noreturn]] void refuse(Sign sign, std::string_view name, const std::string& problem) const {
    LineError{first(sign).line, problem}.raise(name, 0);
  }

  void judge_missing(Missing missing, std::string_view name) const {
    const auto refuse_any = [&](Sign sign, std::string_view problem, std::string_view other_way) {
      if (!has(sign)) return;
      refuse(sign, name,
             concat(problem, " (", first(sign).text, ") in ", count(sign),
                    count(sign) == 1 ? " row" : " rows, of which this is the first",
                    "; set --missing (ReadOptions::missing) to skip to leave such rows out",
                    other_way));
    };
    if (missing == Missing::skip) return;
    constexpr std::string_view keep = ", or to keep if that is an id";
    refuse_any(Sign::missing_id, "the user or the item is missing", keep);
    refuse_any(Sign::rounded_id, "a spreadsheet has rounded the user or the item",
               concat(keep, "; better, export the column again as text"));
    refuse_any(Sign::missing_rating, "the rating is missing", "");
    if (has(Sign::summary)) {
      refuse(Sign::summary, name,
             concat(first(Sign::summary).text,
                    " seems to sum up the grid; set --missing "
                    "(ReadOptions::missing) to skip to leave it out",
                    keep));
    }
  }

  /// An unclear mark has been read as a decimal one, which the other numbers must bear out. A
  /// point needs no proof, except between semicolons, which go with decimal commas.
  void judge_numbers(const FileReport& source) const {
    const bool points = has(Sign::decimal_point);
    const bool commas = has(Sign::decimal_comma);
    const bool point_holds = !commas && (points || source.separator != ";");
    const bool comma_holds = commas && !points;
    for (const Sign sign : {Sign::unclear_comma, Sign::unclear_point}) {
      if (!has(sign) || (sign == Sign::unclear_comma ? comma_holds : point_holds)) continue;
      refuse(sign, source.name,
             concat("the mark in ", first(sign).text,
                    " could start decimals or separate thousands; set --decimal "
                    "(ReadOptions::decimal) to point or comma"));
    }
  }

  std::array<Sighting, static_cast<std::size_t>(Sign::count)> sightings_{};
};

}  // namespace nearkin::detail
