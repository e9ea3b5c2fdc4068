#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "nearkin/data/id_table.hpp"
#include "nearkin/data/ratings.hpp"
#include "nearkin/data/rows.hpp"
#include "nearkin/io/findings.hpp"
#include "nearkin/io/layout.hpp"

namespace nearkin::detail {

/// What one block of text holds.
struct ParsedBlock {
  struct Row {
    /// As numbered by the parser's own tables.
    Index user;
    Index item;
    float value;
    Time time;
  };
  /// A date that was read with the day first, and its other reading.
  struct UnclearDate {
    std::size_t row;
    Time month_first;
  };

  /// The first `size` of them are this block's.
  std::vector<Row> rows;
  std::size_t size = 0;
  std::vector<UnclearDate> unclear_dates;
  Findings findings;
  std::size_t lines = 0;
  std::size_t bytes = 0;
};

/// Turns blocks of text into rows. Each thread has its own, so ids are looked up without a lock.
class alignas(64) BlockParser {
 public:
  BlockParser(const Layout& layout, const ReadOptions& options)
      : layout_{&layout}, source_{&layout.source}, options_{&options} {}

  /// Throws `LineError`.
  void parse(std::string_view text) {
    block_.size = 0;
    block_.unclear_dates.clear();
    block_.findings = {};
    block_.bytes = text.size();
    block_.lines = for_each_row(
        text, source_->separator, options_->limits.line_bytes, [&](const FieldReader& reader) {
          line_ = reader.line();
          const std::span<const Field> fields = reader.fields();
          if (fields.size() != layout_->width) {
            require_width(fields, layout_->least_width, layout_->width, line_);
          }
          source_->grid ? parse_grid_row(fields) : parse_row(fields);
        });
  }

  [[nodiscard]] const ParsedBlock& block() const { return block_; }
  /// How many ids it has met, in any block.
  [[nodiscard]] Index id_count(Axis axis) const {
    return (axis == Axis::users ? users_ : items_).size();
  }
  [[nodiscard]] std::vector<std::string> release_ids(Axis axis) {
    return std::move(axis == Axis::users ? users_ : items_).release();
  }

 private:
  void note(Sign sign, std::string_view text) { block_.findings.note(sign, line_, text); }

  [[noreturn]] void refuse(std::string_view role, const Column& column, std::string_view text,
                           std::string_view expected) const {
    throw LineError{line_, concat("the ", role, " in ", show(column), " is ", quote(text),
                                  "; expected ", expected)};
  }

  /// The first byte settles it for nearly every row, without a call.
  static bool is_name_of(const Column& column, std::string_view text) {
    return (text.empty() || text[0] == column.name[0]) && text == column.name;
  }

  void parse_row(std::span<const Field> fields) {
    const Field& user = fields[source_->user.number - 1];
    const Field& item = fields[source_->item.number - 1];
    if (is_name_of(source_->user, user.text) && is_name_of(source_->item, item.text) &&
        source_->header_line != 0) {
      note(Sign::repeated_header, user.text);
      return;
    }
    if (is_left_out(user) || is_left_out(item)) return;
    float value = 1;
    if (source_->rating) {
      const std::string_view text = fields[source_->rating.number - 1].text;
      if (!read_value(text, source_->rating, value)) {
        note(Sign::missing_rating, text);
        return;
      }
    }
    add(user.text, item.text, value,
        source_->time ? time_of(fields[source_->time.number - 1].text) : no_time);
  }

  void parse_grid_row(std::span<const Field> fields) {
    const bool events = options_->merging.feedback == Feedback::events;
    const Field& user = fields[source_->user.number - 1];
    const bool is_summary = is_summary_label(user.text);
    for (const auto& [column, column_is_summary] : layout_->grid_items) {
      float value = 0;
      if (column.number > fields.size() ||
          !read_value(fields[column.number - 1].text, column, value) || (events && value == 0)) {
        continue;
      }
      if ((is_summary || column_is_summary) &&
          leaves_out(Sign::summary, is_summary ? user.text : column.name)) {
        continue;
      }
      if (!is_left_out(user) && !is_left_out({column.name, true})) {
        add(user.text, column.name, value, no_time);
      }
    }
  }

  bool leaves_out(Sign sign, std::string_view id) {
    if (options_->missing == Missing::keep) return false;
    note(sign, id);
    return true;
  }

  bool is_left_out(const Field& id) {
    const std::string_view text = id.text;
    const bool is_usual = !text.empty() && (is_digit(text[0]) || text.size() > 4) &&
                          (text.size() < 5 || text[text.size() - 3] != '+');
    return !is_usual && is_lost(id);
  }

  [[gnu::noinline]] bool is_lost(const Field& id) {
    const std::string_view text = id.text;
    if (text.empty() || (!id.quoted && is_one_of(text, {"NA", "NULL", "NaN", "\\N", "null", "nan",
                                                        "#N/A", "<NA>"}))) {
      return leaves_out(Sign::missing_id, text);
    }
    // Distinct ISBNs or bar codes would become one item. R's 1e+05 is exact, and has no mark.
    const bool is_rounded = text.find_first_of(".,") == 1 && text.find("E+") != text.npos;
    return is_rounded && is_number(text) && leaves_out(Sign::rounded_id, text);
  }

  [[gnu::always_inline]] void add(std::string_view user, std::string_view item, float value,
                                  Time time) {
    // The capacity is checked here, as `push_back` is not inlined and its copy stalls.
    if (block_.size == block_.rows.size()) block_.rows.resize(2 * block_.size + 1);
    block_.rows[block_.size++] = {index_of(user, Axis::users), index_of(item, Axis::items), value,
                                  time};
  }

  [[gnu::always_inline]] Index index_of(std::string_view id, Axis axis) {
    const Index index = (axis == Axis::users ? users_ : items_).find(id);
    return index != unknown ? index : add_new_id(id, axis);
  }

  [[gnu::noinline]] Index add_new_id(std::string_view id, Axis axis) {
    if (id.size() > options_->limits.id_bytes) {
      throw LineError{
          line_,
          concat("the ", noun(axis), " ", quote(id), " is longer than ", options_->limits.id_bytes,
                 " bytes; check the columns, or raise ReadLimits::id_bytes"),
          true};
    }
    require_one_line(id, noun(axis), line_);
    return (axis == Axis::users ? users_ : items_).add(id);
  }

  /// False if the field stands for no value.
  bool read_value(std::string_view text, const Column& column, float& value) {
    if (text.size() == 1 && is_digit(text[0])) {
      value = static_cast<float>(text[0] - '0');
      return true;
    }
    return read_other_value(text, column, value);
  }

  [[gnu::noinline]] bool read_other_value(std::string_view text, const Column& column,
                                          float& value) {
    const auto [plain, decimals] = parse_plain_number(text);
    // Three decimals could be thousands.
    if (decimals >= 0 && decimals != 3 && options_->decimal != Decimal::comma) {
      if (decimals > 0) note(Sign::decimal_point, text);
      value = static_cast<float>(plain);
      return true;
    }
    text = trim(text);
    const Decimal decimal = options_->decimal;
    const auto number =
        decimal == Decimal::detect ? detect_number(text) : parse_number(text, decimal);
    if (number && is_valid_rating(*number)) {
      value = static_cast<float>(*number);
      return true;
    }
    if (is_missing_value(text)) return false;
    refuse(
        "rating", column, text,
        number ? concat("a number between -", max_rating, " and ", max_rating) : "a finite number");
  }

  /// Takes a mark that could be either kind as a decimal one, and notes what the number shows.
  std::optional<double> detect_number(std::string_view text) {
    const auto mark =
        std::find_if(text.rbegin(), text.rend(), [](char c) { return c == '.' || c == ','; });
    if (mark == text.rend()) return parse_number(text, Decimal::point);
    const bool is_comma = *mark == ',';
    const auto as_decimal = parse_number(text, is_comma ? Decimal::comma : Decimal::point);
    const auto as_thousands = mark - text.rbegin() == 3
                                  ? parse_number(text, is_comma ? Decimal::point : Decimal::comma)
                                  : std::nullopt;
    if (as_decimal && as_thousands) {
      note(is_comma ? Sign::unclear_comma : Sign::unclear_point, text);
    } else if (as_decimal || as_thousands) {
      note(is_comma == as_decimal.has_value() ? Sign::decimal_comma : Sign::decimal_point, text);
    }
    return as_decimal ? as_decimal : as_thousands;
  }

  Time time_of(std::string_view text) {
    constexpr std::size_t digits_of_seconds = 11;
    std::uint64_t seconds = 0;
    std::size_t at = 0;
    for (; at < text.size() && is_digit(text[at]); ++at) {
      seconds = seconds * 10 + static_cast<unsigned>(text[at] - '0');
    }
    const bool is_seconds = at == text.size() && at >= 1 && at <= digits_of_seconds;
    return is_seconds ? static_cast<Time>(seconds) * one_second : other_time_of(trim(text));
  }

  [[gnu::noinline]] Time other_time_of(std::string_view text) {
    const TimeReadings time = read_time(text, options_->dates);
    if (!time.any()) {
      if (is_missing_value(text) || text == "NaT") return no_time;
      refuse("time", source_->time, text, expected_time);
    }
    if (time.is_unclear()) {
      note(Sign::unclear_date, text);
      block_.unclear_dates.push_back({block_.size, time.month_first.value_or(no_time)});
    } else if (time.day_first != time.month_first) {
      note(time.day_first ? Sign::day_first : Sign::month_first, text);
    }
    return time.either();
  }

  const Layout* layout_;
  const FileReport* source_;
  const ReadOptions* options_;
  IdTable<std::string> users_;
  IdTable<std::string> items_;
  ParsedBlock block_;
  std::size_t line_ = 0;
};

}  // namespace nearkin::detail
