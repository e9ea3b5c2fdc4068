#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "nearkin/io/text.hpp"

namespace nearkin {

/// The decimal mark. The other mark may then stand between thousands.
enum class Decimal : std::uint8_t { detect, point, comma };

namespace detail {

inline constexpr std::array<double, 23> powers_of_ten{
    1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
    1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

/// A decimal number's first 18 digits and its power of ten. `from_chars` would not do: it knows
/// no decimal comma, takes "nan", and lacks floats in libc++ 19.
class Digits {
 public:
  /// Takes the digits at the front of `text`, and returns how many there were.
  std::size_t take_from(std::string_view& text, bool is_fraction) {
    const std::string_view digits = take_while(text, is_digit);
    for (const char digit : digits) {
      const bool fits = mantissa_ < full;
      if (fits) mantissa_ = mantissa_ * 10 + (digit - '0');
      exponent_ += (fits ? 0 : 1) - (is_fraction ? 1 : 0);
    }
    return digits.size();
  }

  /// Takes an exponent such as "e-3", if there is one. False if it is malformed.
  bool take_exponent_from(std::string_view& text) {
    if (!take(text, "e") && !take(text, "E")) return true;
    const bool negative = !take(text, "+") && take(text, "-");
    Digits power;
    if (power.take_from(text, false) == 0) return false;
    exponent_ += negative ? -power.mantissa_ : power.mantissa_;
    return true;
  }

  /// Correctly rounded up to 15 digits and a power of 22. A huge number stays finite.
  [[nodiscard]] double value() const {
    constexpr std::int64_t highest = 280;
    const auto size = static_cast<std::size_t>(std::min(std::abs(exponent_), highest));
    const double power = size < powers_of_ten.size() ? powers_of_ten[size] : std::pow(10.0, size);
    const auto mantissa = static_cast<double>(mantissa_);
    return exponent_ < 0 ? mantissa / power : mantissa * power;
  }

 private:
  static constexpr std::int64_t full = 100'000'000'000'000'000;

  std::int64_t mantissa_ = 0;
  std::int64_t exponent_ = 0;
};

/// Reads the whole of `text` as a number whose decimal mark is a point, or else a comma.
[[nodiscard]] inline std::optional<double> parse_number(std::string_view text, Decimal decimal) {
  const std::string_view mark = decimal == Decimal::comma ? "," : ".";
  const std::string_view other_mark = decimal == Decimal::comma ? "." : ",";
  constexpr std::string_view minus_sign = "\xE2\x88\x92";
  const bool negative = !take(text, "+") && (take(text, "-") || take(text, minus_sign));

  Digits digits;
  const bool starts_with_zero = text.starts_with('0');
  std::size_t count = digits.take_from(text, false);
  if (count >= 1 && count <= 3 && !starts_with_zero) {
    while (take(text, other_mark) || take(text, " ") || take(text, "'") ||
           take(text, no_break_space) || take(text, narrow_space)) {
      if (digits.take_from(text, false) != 3) return std::nullopt;
    }
  }
  if (take(text, mark)) count += digits.take_from(text, true);
  if (count == 0 || !digits.take_exponent_from(text) || !text.empty()) return std::nullopt;
  return negative ? 0 - digits.value() : digits.value();
}

struct PlainNumber {
  double value = 0;
  /// The digits after the point; -1 if the text is no plain number.
  int decimals = -1;
};

/// A short cut for what most ratings are: a sign, and up to 9 digits with perhaps a point inside.
[[nodiscard]] inline PlainNumber parse_plain_number(std::string_view text) {
  const bool negative = text.starts_with('-');
  text.remove_prefix(negative ? 1 : 0);
  if (text.empty() || text.size() > 9) return {};
  int digits = 0;
  std::size_t decimals = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (is_digit(text[at])) {
      digits = digits * 10 + (text[at] - '0');
    } else if (text[at] == '.' && decimals == 0 && at + 1 < text.size()) {
      decimals = text.size() - at - 1;
    } else {
      return {};
    }
  }
  return {(negative ? -digits : digits) / powers_of_ten[decimals], static_cast<int>(decimals)};
}

/// Reads a number by either decimal mark, the point first.
[[nodiscard]] inline std::optional<double> parse_any_number(std::string_view text) {
  const std::optional<double> number = parse_number(text, Decimal::point);
  return number ? number : parse_number(text, Decimal::comma);
}

[[nodiscard]] inline bool is_number(std::string_view text) {
  return parse_any_number(text).has_value();
}

/// Whether a field stands for no value, as databases, R, pandas, spreadsheets and books write it.
[[nodiscard]] inline bool is_missing_value(std::string_view text) {
  return is_one_of(text, {"", "NA", "N/A", "n/a", "#N/A", "<NA>", "NULL", "null", "NaN", "nan",
                          "None", "\\N", ".", "-", "?"});
}

}  // namespace detail
}  // namespace nearkin
