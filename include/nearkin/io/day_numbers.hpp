#pragma once

#include <algorithm>
#include <span>
#include <string>

#include "nearkin/data/rows.hpp"
#include "nearkin/data/source.hpp"
#include "nearkin/io/columns.hpp"
#include "nearkin/io/time.hpp"

namespace nearkin::detail {

/// Corrects a column of dates that were written as numbers, and so read as seconds of 1970:
/// 20240305, or a spreadsheet's 45356. Only a whole column can show that, as a counter passes
/// through such numbers too. The order of the rows is the same either way.
inline void read_day_numbers(std::span<Time> times, FileReport& source) {
  const auto convert_if_all = [&](auto to_time, const char* form) {
    const auto fits = [&](Time time) { return time == no_time || to_time(time) != no_time; };
    if (!std::all_of(times.begin(), times.end(), fits)) return;
    for (Time& time : times) {
      if (time == no_time) continue;
      time = to_time(time);
      if (source.time_note.empty()) source.time_note = show(source.time) + " is read as " + form;
    }
  };
  convert_if_all(
      [](Time time) {
        const Time seconds = time % one_second == 0 ? time / one_second : 0;
        return compact_date(static_cast<double>(seconds)).value_or(no_time);
      },
      "YYYYMMDD");
  const std::string name = plain_name(source.time.name);
  if (name.find("date") == std::string::npos && name != "timestamp") return;
  convert_if_all(
      [](Time time) {
        constexpr Time day_of_1970 = 25'569;
        // 1982 to 2091, which leaves out the days that R and SAS count from 1970 and 1960.
        if (time < 30'000 * one_second || time > 70'000 * one_second) return no_time;
        return (time - day_of_1970 * one_second) * (one_day / one_second);
      },
      "a spreadsheet's days since 1900");
}

}  // namespace nearkin::detail
