#pragma once

#include <charconv>
#include <concepts>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>

#include "nearkin/io/text.hpp"
#include "nearkin/recommender/names.hpp"

// How each type of a recipe's fields is written. `parse(print(x))` is x, to the bit.

namespace nearkin::detail {

template <std::integral Integer>
[[nodiscard]] std::optional<Integer> parse_integer(std::string_view text) {
  Integer value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size()) return {};
  return value;
}

/// Correctly rounded, which the reader's faster `parse_number` is only up to 15 digits. `strtod`
/// is given no decimal mark, so that the locale plays no part; libc++ 19 has no `from_chars` here.
template <std::floating_point Real>
[[nodiscard]] std::optional<Real> parse_exactly(std::string_view text) {
  const bool negative = !take(text, "+") && take(text, "-");
  const std::string_view whole = take_while(text, is_digit);
  const std::string_view fraction = take(text, ".") ? take_while(text, is_digit) : "";
  std::optional<int> exponent = 0;
  if (!text.empty()) {
    if (!take(text, "e+") && !take(text, "e") && !take(text, "E+") && !take(text, "E")) return {};
    exponent = parse_integer<int>(text);
  }
  if (!exponent || (whole.empty() && fraction.empty())) return {};
  const std::string digits =
      concat(negative ? "-" : "", whole, fraction, 'e', *exponent - std::ssize(fraction));
  Real value = 0;
  if constexpr (std::same_as<Real, float>) {
    value = std::strtof(digits.c_str(), nullptr);
  } else {
    value = std::strtod(digits.c_str(), nullptr);
  }
  return is_finite(value) ? std::optional{value} : std::nullopt;
}

template <class T>
[[nodiscard]] T or_refuse(const std::optional<T>& value, std::string_view field,
                          std::string_view text, std::string_view expected) {
  if (value) return *value;
  throw InvalidArgument{concat(field, " is ", quote(text), "; expected ", expected)};
}

template <class T>
struct ValueText;

template <NamedEnum Enum>
struct ValueText<Enum> {
  static std::string form() { return join(names_of<Enum>, "|"); }
  static std::string print(Enum value) { return std::string{name(value)}; }
  static Enum parse(std::string_view field, std::string_view text) {
    return from_name<Enum>(text, field);
  }
};

template <>
struct ValueText<bool> {
  static std::string form() { return {}; }
  static std::string print(bool value) { return value ? "true" : "false"; }
  static bool parse(std::string_view field, std::string_view text) {
    return find_name(field, text, std::to_array<std::string_view>({"false", "true"})) == 1;
  }
};

template <std::integral Integer>
struct ValueText<Integer> {
  static std::string form() { return "N"; }
  static std::string print(Integer value) { return concat(value); }
  static Integer parse(std::string_view field, std::string_view text) {
    return or_refuse(parse_integer<Integer>(text), field, text,
                     std::signed_integral<Integer> ? "a whole number" : "a whole number from 0");
  }
};

/// A count that may be `all`.
struct CountText {
  static std::string form() { return "N|all"; }
  static std::string print(std::int64_t value) { return value == all ? "all" : concat(value); }
  static std::int64_t parse(std::string_view field, std::string_view text) {
    if (text == "all") return all;
    return or_refuse(parse_integer<std::int64_t>(text), field, text, "a whole number, or all");
  }
};

template <>
struct ValueText<double> {
  static std::string form() { return "X"; }
  static std::string print(double value) { return concat(value); }
  static double parse(std::string_view field, std::string_view text) {
    return or_refuse(parse_exactly<double>(text), field, text, "a finite number, such as 0.5");
  }
};

template <>
struct ValueText<Scale> {
  static std::string form() { return "LOW,HIGH"; }
  static std::string print(Scale value) { return concat(value.low, ',', value.high); }
  static Scale parse(std::string_view field, std::string_view text) {
    const auto end = [&](std::string_view part) {
      return or_refuse(parse_exactly<float>(trim(part)), field, text, "two numbers, such as 1,5");
    };
    const std::size_t comma = text.find(',');
    return {end(text.substr(0, comma)),
            end(comma == std::string_view::npos ? "" : text.substr(comma + 1))};
  }
};

}  // namespace nearkin::detail
