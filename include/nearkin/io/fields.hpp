#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <forward_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "nearkin/io/plain_row.hpp"
#include "nearkin/io/text.hpp"

namespace nearkin::detail {

struct Field {
  std::string_view text;
  bool quoted = false;
};

/// Splits text into rows and fields, by RFC 4180 with any separator and any line ending. Blanks
/// around a field are dropped unless they are inside its quotes, and so are rows with no text.
class FieldReader {
 public:
  enum class Fault : std::uint8_t {
    none,
    open_quote,   ///< The text ends inside quotes.
    stray_quote,  ///< Quotes span lines and then close in the middle of a field.
  };

  /// `text` must be empty or end with a line end, which stops every scan without a bounds check.
  /// The separator is one character or "::"; " " means any run of blanks, and "" none at all.
  FieldReader(std::string_view text, std::string_view separator)
      : start_{text.data()},
        at_{start_},
        end_{start_ + text.size()},
        row_start_{start_},
        separator_{separator.empty() ? '\n' : separator.front()},
        doubled_{separator.size() == 2} {
    kinds_[' '] = kinds_['\t'] = separator_ == ' ' ? stop : blank;
    kinds_['"'] = special;
    kinds_[0xC2] = kinds_[0xA0] = special;  // The two bytes of a no-break space.
    kinds_['\n'] = kinds_['\r'] = kinds_[static_cast<unsigned char>(separator_)] = stop;
  }

  /// Moves to the next row. False at the end of the text, or at a fault.
  [[gnu::always_inline]] bool next() {
    while (at_ != end_ && fault_ == Fault::none) {
      row_start_ = at_;
      line_ = lines_ + 1;
      if (read_plain_row() || (read_row() && fault_ == Fault::none)) return true;
    }
    if (fault_ == Fault::none) row_start_ = end_;
    return false;
  }

  /// Valid until `next`.
  [[nodiscard]] std::span<const Field> fields() const { return {fields_.data(), count_}; }
  /// The row as it is written, with its line end.
  [[nodiscard]] std::string_view row() const { return {row_start_, at_}; }
  /// Where this row, or the one with the fault, starts in the text.
  [[nodiscard]] std::size_t offset() const { return static_cast<std::size_t>(row_start_ - start_); }
  /// The line that the row starts on, from 1.
  [[nodiscard]] std::size_t line() const { return line_; }
  /// How many lines have ended so far.
  [[nodiscard]] std::size_t lines() const { return lines_; }
  [[nodiscard]] Fault fault() const { return fault_; }

 private:
  enum Kind : std::uint8_t { plain, blank, special, stop };

  [[nodiscard]] Kind kind(char c) const { return kinds_[static_cast<unsigned char>(c)]; }

  [[nodiscard]] bool ends_field(const char* at) const {
    return kind(*at) == stop && (!doubled_ || *at != ':' || at[1] == ':');
  }

  [[nodiscard]] const char* past_blanks(const char* at) const {
    while (kind(*at) == blank) ++at;
    return at;
  }

  void end_row(const char* at, std::size_t count) {
    at_ = at + (*at == '\r' && at + 1 != end_ && at[1] == '\n' ? 2 : 1);
    ++lines_;
    count_ = count;
  }

  /// A short cut to what `read_row` gives. False, having read nothing, if it does not apply.
  [[gnu::always_inline]] bool read_plain_row() {
    const char* const start = at_;
    if (static_cast<std::size_t>(end_ - start) < PlainRow::window || separator_ == '\n')
      return false;
    const PlainRow row{start, separator_};
    if (row.size == 0 || *start == separator_) return false;
    std::uint64_t ends = row.separators;
    if (doubled_) {
      ends &= ends >> 1U;
      if ((ends & ends >> 1U) != 0) return false;
    } else if (separator_ == ' ' &&
               (ends & (ends >> 1U | std::uint64_t{1} << (row.size - 1))) != 0) {
      return false;
    }
    const std::size_t gap = doubled_ ? 2 : 1;
    Field* const fields = fields_.data();
    std::size_t count = 0;
    const char* first = start;
    for (; ends != 0; ends &= ends - 1) {
      const char* const end = start + std::countr_zero(ends);
      fields[count++] = {{first, end}};
      first = end + gap;
    }
    fields[count++] = {{first, start + row.size}};
    end_row(start + row.size, count);
    return true;
  }

  /// False if every field is empty.
  [[gnu::noinline]] bool read_row() {
    const char* at = at_;
    // Joining files leaves their byte-order marks at the start of rows.
    if (*at == byte_order_mark[0] && std::string_view{at, end_}.starts_with(byte_order_mark)) {
      at += byte_order_mark.size();
    }
    if (!unescaped_.empty()) unescaped_.clear();
    std::size_t count = 0;
    std::size_t bytes = 0;
    for (;;) {
      if (separator_ == ' ') {
        while (is_blank(*at)) ++at;
        if (is_line_end(*at)) break;
      }
      if (count == fields_.size()) fields_.resize(2 * count);
      Field& field = fields_[count++];
      const char* const first = at;
      while (kind(*at) == plain) ++at;
      if (ends_field(at)) {
        field = {{first, at}};
      } else {
        at = read_unusual_field(first, field);
      }
      bytes += field.text.size();
      if (is_line_end(*at)) break;
      at += doubled_ ? 2 : 1;
    }
    end_row(at, count);
    return bytes != 0;
  }

  /// Reads a field that has blanks or quotes, and returns its end.
  const char* read_unusual_field(const char* first, Field& field) {
    first = past_blanks(first);
    if (*first == '"') {
      if (const char* const end = read_quoted_field(first + 1, field)) return end;
    }
    const char* end = first;
    while (!ends_field(end)) ++end;
    field = {trim({first, end})};
    return end;
  }

  /// Null if the quotes turn out to be part of the text, as in `"Weird Al" Yankovic`.
  const char* read_quoted_field(const char* first, Field& field) {
    const char* at = first;
    std::size_t breaks = 0;
    bool escaped = false;
    for (; at != end_ && (*at != '"' || at[1] == '"'); ++at) {
      if (*at == '"') {
        escaped = true;
        ++at;
      } else if (*at == '\r' || (*at == '\n' && at[-1] != '\r')) {
        ++breaks;
      }
    }
    const char* const end = at == end_ ? nullptr : past_blanks(at + 1);
    if (end == nullptr || !ends_field(end)) {
      if (breaks == 0) return nullptr;
      fault_ = end == nullptr ? Fault::open_quote : Fault::stray_quote;
      return end_ - 1;
    }
    lines_ += breaks;
    field = {escaped ? unescape({first, at}) : std::string_view{first, at}, true};
    return end;
  }

  std::string_view unescape(std::string_view text) {
    std::string& plain_text = unescaped_.emplace_front();
    for (std::size_t at = 0; at < text.size(); at += text[at] == '"' ? 2U : 1U) {
      plain_text += text[at];
    }
    return plain_text;
  }

  const char* start_;
  const char* at_;
  const char* end_;
  const char* row_start_;
  char separator_;
  bool doubled_;
  Fault fault_ = Fault::none;
  std::array<Kind, 256> kinds_{};
  std::vector<Field> fields_ = std::vector<Field>(PlainRow::window);
  std::size_t count_ = 0;
  std::forward_list<std::string> unescaped_;
  std::size_t line_ = 0;
  std::size_t lines_ = 0;
};

}  // namespace nearkin::detail
