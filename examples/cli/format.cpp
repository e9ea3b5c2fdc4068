#include "format.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cwchar>
#include <iterator>
#include <optional>

#include "nearkin/core/edit_distance.hpp"
#include "nearkin/io/number.hpp"

namespace nearkin::cli {
namespace {

struct Character {
  std::string_view bytes;
  /// Unset if the bytes are not UTF-8.
  std::optional<std::uint32_t> code;
};

Character take_decoded(std::string_view& text) {
  const std::string_view bytes = detail::take_character(text);
  std::uint32_t code = static_cast<unsigned char>(bytes[0]);
  if (code < 0x80) return {bytes, code};
  if (bytes.size() == 1 || bytes.size() > 4) return {bytes, {}};
  code &= 0x7FU >> bytes.size();
  for (const char next : bytes.substr(1)) {
    code = (code << 6U) | (static_cast<unsigned char>(next) & 0x3FU);
  }
  constexpr std::array<std::uint32_t, 5> least_of_length{0, 0, 0x80, 0x800, 0x10000};
  const bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
  if (code < least_of_length[bytes.size()] || code > 0x10FFFF || is_surrogate) return {bytes, {}};
  return {bytes, code};
}

/// With those that break a line or reverse its direction, and the two that XML forbids.
bool is_control(std::uint32_t code) {
  const auto within = [&](std::uint32_t low, std::uint32_t high) {
    return code >= low && code <= high;
  };
  return code < ' ' || within(0x7F, 0x9F) || within(0x2028, 0x202E) || within(0x2066, 0x2069) ||
         within(0xFFFE, 0xFFFF);
}

bool is_printable_ascii(char c) { return c >= ' ' && c <= '~'; }

bool runs_as_formula(std::string_view text) {
  // Looking past apostrophes keeps the ids =x and '=x apart.
  const std::size_t start = text.find_first_not_of(" '");
  return start != std::string_view::npos &&
         std::string_view{"=+-@\t\r\n"}.find(text[start]) != std::string_view::npos &&
         !detail::parse_number(text, Decimal::point);
}

}  // namespace

void append_json(std::string& out, std::string_view text) {
  const auto is_plain = [](char c) { return is_printable_ascii(c) && c != '"' && c != '\\'; };
  out += '"';
  for (out += detail::take_while(text, is_plain); !text.empty();
       out += detail::take_while(text, is_plain)) {
    const auto [bytes, code] = take_decoded(text);
    if (!code) {
      for (const char byte : bytes) {
        fmt::format_to(std::back_inserter(out), "\\udc{:02x}", static_cast<unsigned char>(byte));
      }
    } else if (is_control(*code)) {
      fmt::format_to(std::back_inserter(out), "\\u{:04x}", *code);
    } else {
      if (*code < 0x80) out += '\\';
      out += bytes;
    }
  }
  out += '"';
}

void append_csv(std::string& out, std::string_view text) {
  // Most ids are numbers, and the checks below cost as much as the rest of a row.
  if (!text.empty() && std::all_of(text.begin(), text.end(), detail::is_digit)) {
    out += text;
    return;
  }
  const auto needs_quotes = [](char c) {
    return c == ',' || c == '"' || c == ';' || c == '|' || c == '\t' || detail::is_line_end(c);
  };
  // Quotes also tell a reader that NA is an id, and that the blanks around one are part of it.
  const bool quoted = std::any_of(text.begin(), text.end(), needs_quotes) ||
                      detail::trim(text).size() != text.size() || detail::is_missing_value(text);
  if (quoted) out += '"';
  if (runs_as_formula(text)) out += '\'';
  if (!quoted) {
    out += text;
    return;
  }
  for (const char c : text) out.append(c == '"' ? 2 : 1, c);
  out += '"';
}

std::size_t append_visible(std::string& out, std::string_view text) {
  std::size_t width = 0;
  for (;;) {
    const std::string_view plain = detail::take_while(text, is_printable_ascii);
    out += plain;
    width += plain.size();
    if (text.empty()) return width;
    const auto [bytes, code] = take_decoded(text);
    if (code && !is_control(*code)) {
      out += bytes;
      const int columns = ::wcwidth(static_cast<wchar_t>(*code));
      width += columns < 0 ? 1 : static_cast<std::size_t>(columns);
      continue;
    }
    for (const char byte : bytes) {
      fmt::format_to(std::back_inserter(out), "\\x{:02x}", static_cast<unsigned char>(byte));
      width += 4;
    }
  }
}

std::string visible(std::string_view text) {
  std::string shown;
  append_visible(shown, text);
  return shown;
}

std::string xml_text(std::string_view text) {
  std::string escaped;
  for (const char c : visible(text)) {
    const bool is_markup = c == '<' || c == '>' || c == '&' || c == '"';
    escaped += is_markup ? fmt::format("&#{};", int{c}) : std::string{c};
  }
  return escaped;
}

}  // namespace nearkin::cli
