#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

// Users' text, which may be any bytes, in each form that the program writes.

namespace nearkin::cli {

enum class Format : std::uint8_t { table, csv, json };

/// In quotes. A byte that is not UTF-8 becomes U+DC80 to U+DCFF, which no valid text holds, so
/// nothing is lost. Python calls this "surrogateescape".
void append_json(std::string& out, std::string_view text);

/// Quoted if need be, and behind an apostrophe if a spreadsheet would run it as a formula.
void append_csv(std::string& out, std::string_view text);

/// With `\xNN` for each byte of a control character, and each that is not UTF-8. Returns how many
/// of a terminal's columns it fills.
std::size_t append_visible(std::string& out, std::string_view text);

[[nodiscard]] std::string visible(std::string_view text);

/// `visible`, with XML's markup escaped.
[[nodiscard]] std::string xml_text(std::string_view text);

}  // namespace nearkin::cli
