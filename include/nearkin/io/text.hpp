#pragma once

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>

namespace nearkin::detail {

// <cctype> follows the host's locale; these do not.

[[nodiscard]] constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
[[nodiscard]] constexpr bool is_blank(char c) { return c == ' ' || c == '\t'; }
[[nodiscard]] constexpr bool is_line_end(char c) { return c == '\n' || c == '\r'; }
[[nodiscard]] constexpr char to_lower(char c) {
  return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}
[[nodiscard]] constexpr bool is_letter(char c) { return to_lower(c) >= 'a' && to_lower(c) <= 'z'; }

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
inline constexpr std::string_view no_break_space = "\xC2\xA0";
inline constexpr std::string_view narrow_space = "\xE2\x80\xAF";

[[nodiscard]] constexpr bool equals_ignoring_case(std::string_view a, std::string_view b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [](char x, char y) { return to_lower(x) == to_lower(y); });
}

[[nodiscard]] constexpr bool is_one_of(std::string_view text,
                                       std::initializer_list<std::string_view> choices) {
  return std::find(choices.begin(), choices.end(), text) != choices.end();
}

/// Removes `prefix` from the front of `text`, if it is there.
constexpr bool take(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

/// Removes and returns the characters at the front of `text` for which `holds` does.
template <class Predicate>
constexpr std::string_view take_while(std::string_view& text, Predicate holds) {
  std::size_t count = 0;
  while (count < text.size() && holds(text[count])) ++count;
  const std::string_view taken = text.substr(0, count);
  text.remove_prefix(count);
  return taken;
}

/// Without spaces, tabs and no-break spaces at either end.
[[nodiscard]] constexpr std::string_view trim(std::string_view text) {
  while (take(text, " ") || take(text, "\t") || take(text, no_break_space)) {
  }
  while (!text.empty() && (is_blank(text.back()) || text.ends_with(no_break_space))) {
    text.remove_suffix(is_blank(text.back()) ? 1 : no_break_space.size());
  }
  return text;
}

}  // namespace nearkin::detail
