#pragma once

#include <array>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include "nearkin/core/error.hpp"
#include "nearkin/data/quote.hpp"
#include "nearkin/data/rows.hpp"
#include "nearkin/io/number.hpp"
#include "nearkin/io/text.hpp"

namespace nearkin {

/// How to read a date such as 03/04/2024.
enum class DateOrder : std::uint8_t { detect, day_first, month_first };

namespace detail {

inline constexpr Time one_second = 1'000'000;
inline constexpr Time one_minute = 60 * one_second;
inline constexpr Time one_hour = 60 * one_minute;
inline constexpr Time one_day = 24 * one_hour;

inline constexpr std::string_view expected_time =
    "epoch seconds or milliseconds, or a date such as 2024-03-05 or 2024-03-05T10:00:00+01:00";

/// An epoch number, whose size tells its unit: each is read rightly from 1973 to 2255.
[[nodiscard]] inline std::optional<Time> epoch_time(double number) {
  const double size = std::abs(number);
  if (size < 1e11) return std::llround(number * 1e6);
  if (size < 1e14) return std::llround(number * 1e3);
  if (size < 1e17) return std::llround(number);
  // In integers, as a host's -ffast-math would round a division differently.
  if (size < 9e18) return (std::llround(number) + 500) / 1000;
  return std::nullopt;
}

/// The start of a day, if the calendar has it.
[[nodiscard]] inline std::optional<Time> midnight(int year, int month, int day) {
  const auto civil = std::chrono::year{year} / month / day;
  if (!civil.ok()) return std::nullopt;
  return std::chrono::sys_days{civil}.time_since_epoch().count() * one_day;
}

/// The day that a number such as 20240305 spells, from 1900 to 2099.
[[nodiscard]] inline std::optional<Time> compact_date(double number) {
  if (number < 1900'00'00 || number > 2100'00'00 || number != std::floor(number))
    return std::nullopt;
  const auto digits = static_cast<int>(number);
  return midnight(digits / 1'00'00, digits / 100 % 100, digits % 100);
}

/// Reads a date, then perhaps a time of day, then perhaps a zone.
class DateParser {
 public:
  DateParser(std::string_view text, DateOrder order) : text_{text}, order_{order} {}

  /// With `DateOrder::detect`, reads only dates whose form tells their order.
  [[nodiscard]] std::optional<Time> parse() {
    Time time = date();
    if (!text_.empty()) {
      if (!take(text_, "T")) skip_gap();
      time += time_of_day();
      skip_gap();
      time -= zone();
    }
    return valid_ && text_.empty() ? std::optional{time} : std::nullopt;
  }

 private:
  /// A number, or a month's name.
  struct Part {
    int value = 0;
    /// 0 for a name.
    std::size_t digits = 0;
  };

  void expect(bool holds) { valid_ = valid_ && holds; }

  void skip_gap() {
    while (take(text_, " ") || take(text_, ",") || take(text_, narrow_space)) {
    }
  }

  Part number(std::size_t most_digits) {
    Part part;
    for (; part.digits < most_digits && !text_.empty() && is_digit(text_[0]); ++part.digits) {
      part.value = part.value * 10 + (text_[0] - '0');
      text_.remove_prefix(1);
    }
    expect(part.digits > 0);
    return part;
  }

  Time two_digits(int highest) {
    const Part part = number(2);
    expect(part.digits == 2 && part.value <= highest);
    return part.value;
  }

  Part date_part() {
    static constexpr std::array<std::string_view, 12> months{
        "january", "february", "march",     "april",   "may",      "june",
        "july",    "august",   "september", "october", "november", "december"};
    const std::string_view word = take_while(text_, is_letter);
    if (word.empty()) return number(4);
    int month = 0;
    for (const std::string_view name : months) {
      ++month;
      if (word.size() >= 3 && equals_ignoring_case(word, name.substr(0, word.size()))) {
        return {month};
      }
    }
    valid_ = false;
    return {};
  }

  std::string_view date_mark() {
    const std::string_view mark =
        take_while(text_, [](char c) { return std::string_view{"-/., "}.find(c) != npos; });
    expect(!mark.empty());
    return mark;
  }

  Time date() {
    Part day = date_part();
    const bool dotted = date_mark().starts_with('.');
    Part month = date_part();
    date_mark();
    Part year = number(4);
    if (day.digits == 4) {
      std::swap(day, year);
    } else if (day.digits == 0) {
      std::swap(day, month);
    } else if (month.digits != 0) {
      // A date with dots has the day first wherever it is written.
      expect(order_ != DateOrder::detect || (dotted && year.digits == 4));
      if (order_ == DateOrder::month_first) std::swap(day, month);
    }
    if (year.digits == 2) year = {year.value + (year.value < 69 ? 2000 : 1900), 4};
    expect(year.digits == 4 && day.digits >= 1 && day.digits <= 2 && month.digits <= 2);
    const std::optional<Time> time = midnight(year.value, month.value, day.value);
    expect(time.has_value());
    return time.value_or(0);
  }

  Time time_of_day() {
    Time hour = number(2).value;
    expect(hour <= 23 && take(text_, ":"));
    Time time = two_digits(59) * one_minute;
    if (take(text_, ":")) {
      time += two_digits(60) * one_second;
      if (take(text_, ".") || take(text_, ",")) {
        Time unit = one_second;
        for (const char digit : take_while(text_, is_digit)) time += (digit - '0') * (unit /= 10);
      }
    }
    skip_gap();
    const bool afternoon = take(text_, "PM") || take(text_, "pm");
    if (afternoon || take(text_, "AM") || take(text_, "am")) {
      expect(hour >= 1 && hour <= 12);
      hour = hour % 12 + (afternoon ? 12 : 0);
    }
    return hour * one_hour + time;
  }

  Time zone() {
    if (take(text_, "Z") || take(text_, "z")) return 0;
    if (!take(text_, "UTC")) take(text_, "GMT");
    const bool west = take(text_, "-");
    if (!west && !take(text_, "+")) return 0;
    Time offset = two_digits(23) * one_hour;
    if (take(text_, ":") || (!text_.empty() && is_digit(text_[0]))) {
      offset += two_digits(59) * one_minute;
    }
    take(text_, " UTC");
    return west ? -offset : offset;
  }

  static constexpr std::size_t npos = std::string_view::npos;

  std::string_view text_;
  DateOrder order_;
  bool valid_ = true;
};

/// A time as it reads with the day first and with the month first. Most read the same both ways.
struct TimeReadings {
  std::optional<Time> day_first;
  std::optional<Time> month_first;

  [[nodiscard]] bool any() const { return day_first || month_first; }
  [[nodiscard]] bool is_unclear() const {
    return day_first && month_first && day_first != month_first;
  }
  [[nodiscard]] Time either() const { return day_first.value_or(month_first.value_or(no_time)); }
};

[[nodiscard]] inline TimeReadings read_time(std::string_view text, DateOrder order) {
  const std::optional<double> number = parse_any_number(text);
  const std::optional<Time> time = number ? epoch_time(*number) : DateParser{text, order}.parse();
  if (time || order != DateOrder::detect) return {time, time};
  return {DateParser{text, DateOrder::day_first}.parse(),
          DateParser{text, DateOrder::month_first}.parse()};
}

inline constexpr std::string_view date_order_advice =
    " could have the day or the month first; set --dates (ReadOptions::dates) to day-first or "
    "month-first";

}  // namespace detail

/// Reads epoch seconds, milliseconds, microseconds or nanoseconds, or a date with an optional time
/// and zone; UTC if it has none. Throws `InvalidArgument` for other text, or a date that reads two
/// ways.
[[nodiscard]] inline Time parse_time(std::string_view text, DateOrder order = DateOrder::detect) {
  const detail::TimeReadings time = detail::read_time(detail::trim(text), order);
  detail::require(time.any(), "the time", detail::quote(text), detail::expected_time);
  if (time.is_unclear()) {
    throw InvalidArgument{
        detail::concat("the time ", detail::quote(text), detail::date_order_advice)};
  }
  return time.either();
}

}  // namespace nearkin
