#pragma once

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "nearkin/data/ratings.hpp"
#include "nearkin/data/source.hpp"
#include "nearkin/io/column_names.hpp"
#include "nearkin/io/sample.hpp"
#include "nearkin/io/time.hpp"

namespace nearkin::detail {

inline constexpr std::string_view columns_advice =
    "set --columns (ReadOptions::columns) to USER,ITEM[,RATING[,TIME]], by name or number";

/// A column as a message shows it.
[[nodiscard]] inline std::string show(const Column& column) {
  return concat("column ", column.number,
                column.name.empty() ? "" : " (" + quote(column.name) + ")");
}

/// Splits "USER,ITEM[,RATING[,TIME]]" into four entries, of which the last two may be empty.
[[nodiscard]] inline std::vector<std::string> split_columns(const std::string& columns) {
  const Sample sample{columns + '\n', ","};
  const bool is_list = sample.rows.size() == 1 && sample.width <= 4 && !sample.rows[0][0].empty() &&
                       !sample.rows[0][1].empty();
  require(is_list, "columns", quote(columns), "USER,ITEM[,RATING[,TIME]], by name or number");
  std::vector<std::string> entries = sample.rows[0].fields;
  entries.resize(4);
  return entries;
}

[[nodiscard]] inline bool is_column_number(std::string_view entry) {
  return std::all_of(entry.begin(), entry.end(), is_digit);
}

/// The numbers of the columns called `name`: exactly, or else but for case and punctuation.
[[nodiscard]] inline std::vector<std::size_t> columns_called(const SampleRow& header,
                                                             std::string_view name) {
  std::vector<std::size_t> exact;
  std::vector<std::size_t> close;
  const std::string plain = plain_name(name);
  for (std::size_t at = 0; at < header.fields.size(); ++at) {
    if (header[at] == name) exact.push_back(at + 1);
    if (!plain.empty() && plain_name(header[at]) == plain) close.push_back(at + 1);
  }
  return exact.empty() ? close : exact;
}

[[nodiscard]] inline bool names_any(const SampleRow& row, Role role) {
  return std::any_of(row.fields.begin(), row.fields.end(),
                     [&](const std::string& name) { return meaning_of(name).role == role; });
}

/// What most of a column's sampled fields hold.
enum class Content : std::uint8_t { nothing, text, numbers, zeros, epochs, dates };

[[nodiscard]] inline Content content_of(SampleRows rows, std::size_t column) {
  constexpr double earliest_epoch = 1e8;  // March 1973.
  std::size_t filled = 0;
  std::size_t numbers = 0;
  std::size_t zeros = 0;
  std::size_t epochs = 0;
  std::size_t dates = 0;
  for (const SampleRow& row : rows) {
    if (is_missing_value(row[column])) continue;
    ++filled;
    if (const auto number = parse_any_number(row[column])) {
      ++numbers;
      if (*number == 0) ++zeros;
      if (*number >= earliest_epoch || compact_date(*number)) ++epochs;
    } else if (read_time(row[column], DateOrder::detect).any()) {
      ++dates;
    }
  }
  if (filled == 0) return Content::nothing;
  if (zeros == filled) return Content::zeros;
  if (2 * epochs > filled) return Content::epochs;
  if (2 * numbers >= filled) return Content::numbers;
  return 2 * (dates + epochs) >= filled ? Content::dates : Content::text;
}

/// Gives the columns their roles in a `FileReport`, or refuses where that would take a guess.
class ColumnChooser {
 public:
  /// `header` has no fields if the file has no header.
  ColumnChooser(FileReport& source, SampleRow header, SampleRows rows, std::size_t width)
      : source_{&source}, header_{std::move(header)}, rows_{rows} {
    for (std::size_t at = 0; at < width; ++at) {
      source.unused.push_back({at + 1, std::string{header_[at]}});
    }
  }

  /// Follows the entries of `split_columns`.
  void follow(const std::vector<std::string>& entries) {
    const std::vector<Column> columns = source_->unused;
    auto entry = entries.begin();
    for (Column* role : {&source_->user, &source_->item, &source_->rating, &source_->time}) {
      const std::string& name = *entry++;
      if (name.empty()) continue;
      std::vector<std::size_t> numbers = columns_called(header_, name);
      if (is_column_number(name)) {
        numbers = {0};
        std::from_chars(name.data(), name.data() + name.size(), numbers[0]);
      }
      if (numbers.size() != 1 || numbers[0] == 0 || numbers[0] > columns.size()) {
        throw DataError{concat(source_->name, numbers.size() > 1 ? " has more than one" : " has no",
                               " column ", quote(name), "; it has ", list(columns))};
      }
      require(assign(*role, columns[numbers[0] - 1]), "a column named twice", quote(name),
              "a different column for each role");
    }
  }

  void choose_ids() {
    assign(source_->user, named(Role::user));
    assign(source_->item, named(Role::item));
    if (source_->user && source_->item) return;
    // A column with no name under a header is a data frame's index.
    const auto is_candidate = [&](const Column& column) {
      return !has_header() || (!column.name.empty() && role_of(column) == Role::none);
    };
    std::vector<Column> candidates = unused_where(is_candidate);
    for (Column* role : {&source_->user, &source_->item}) {
      if (*role) continue;
      if (candidates.empty()) refuse("it is unclear which columns hold the user and the item");
      assign(*role, candidates.front());
      candidates.erase(candidates.begin());
    }
    // Ids that were found by position are only certain if nothing else could be one.
    const bool rating_is_named =
        !unused_where([&](const Column& column) {
           return role_of(column) == Role::rating || role_of(column) == Role::amount;
         }).empty();
    std::erase_if(candidates, [&](const Column& column) { return !could_be_id(column); });
    if (has_header() && candidates.size() > (rating_is_named ? 0U : 1U)) {
      refuse("it is unclear which columns hold the user and the item");
    }
  }

  void choose_rating_and_time(Feedback feedback) {
    const bool events = feedback == Feedback::events;
    assign(source_->rating, named(events ? Role::amount : Role::rating));
    if (!source_->rating) assign(source_->rating, named(events ? Role::rating : Role::amount));
    choose_named_time();
    if (!source_->rating) choose_by_content(events);
  }

 private:
  [[nodiscard]] bool has_header() const { return !header_.fields.empty(); }
  [[nodiscard]] static Role role_of(const Column& column) { return meaning_of(column.name).role; }
  [[nodiscard]] Content content(const Column& column) const {
    return content_of(rows_, column.number - 1);
  }
  [[nodiscard]] bool could_be_id(const Column& column) const {
    const Content held = content(column);
    return held == Content::text || held == Content::numbers;
  }

  template <class Predicate>
  [[nodiscard]] std::vector<Column> unused_where(Predicate holds) const {
    std::vector<Column> found = source_->unused;
    std::erase_if(found, [&](const Column& column) { return !holds(column); });
    return found;
  }

  /// False if the column is taken.
  bool assign(Column& role, const Column& column) {
    role = column;
    return std::erase(source_->unused, role) == 1;
  }

  [[nodiscard]] static std::string list(const std::vector<Column>& columns) {
    constexpr std::size_t longest = 12;
    std::string text;
    for (std::size_t at = 0; at < std::min(columns.size(), longest); ++at) {
      text += concat(at == 0 ? "" : ", ", show(columns[at]));
    }
    return columns.size() > longest ? text + ", ..." : text;
  }

  [[noreturn]] void refuse(std::string_view problem, std::string_view other_way = "") const {
    throw DataError{concat(source_->name, ", line ",
                           has_header() ? source_->header_line : source_->first_line, ": ", problem,
                           "; ", columns_advice, other_way)};
  }

  /// The unused columns whose names fit the role best.
  [[nodiscard]] std::vector<Column> best_named(Role role) const {
    auto found = unused_where([&](const Column& column) { return role_of(column) == role; });
    int best = 0;
    for (const Column& column : found) best = std::max(best, meaning_of(column.name).rank);
    std::erase_if(found, [&](const Column& column) { return meaning_of(column.name).rank < best; });
    return found;
  }

  [[nodiscard]] Column named(Role role) const {
    const std::vector<Column> found = best_named(role);
    if (found.size() > 1) refuse(concat("it is unclear which to read of ", list(found)));
    return found.empty() ? Column{} : found.front();
  }

  /// Most jobs need no time, so a doubtful column is left out with a note, and not refused.
  void choose_named_time() {
    const std::vector<Column> found = best_named(Role::time);
    if (found.size() > 1) {
      source_->time_note = concat("no time is read, as it could be any of ", list(found));
    } else if (found.size() == 1 && content(found[0]) == Content::text) {
      source_->time_note = concat("no time is read, as ", show(found[0]), " holds no known form");
    } else if (found.size() == 1) {
      assign(source_->time, found[0]);
    }
  }

  /// Among columns whose names say nothing, one of numbers is the rating and one of times the time.
  void choose_by_content(bool events) {
    const std::vector<Column> rest = unused_where([&](const Column& column) {
      const bool is_index = has_header() && column.number == 1 && column.name.empty();
      return !is_index && content(column) != Content::nothing && role_of(column) != Role::time;
    });
    std::vector<Column> numbers;
    std::vector<Column> times;
    for (const Column& column : rest) {
      const Content held = content(column);
      if (held == Content::text || role_of(column) != Role::none) continue;
      // Some published sets have had their times set to 0.
      const bool is_time = held == Content::zeros ? !numbers.empty() : held != Content::numbers;
      (is_time ? times : numbers).push_back(column);
    }
    // A named header that shows no amount leaves each row as one event.
    if (events && has_header() && (numbers.size() != 1 || rest.size() > 1 + times.size())) {
      numbers.clear();
    }
    if (numbers.size() > 1) {
      refuse(concat("the rating could be any of ", list(numbers)),
             ", or --grid (ReadOptions::grid) if users go down and items across");
    }
    if (times.size() == 1 && !source_->time) assign(source_->time, times[0]);
    const auto before_rating = [&](const Column& column) {
      return (numbers.empty() || column.number < numbers[0].number) && column != source_->time;
    };
    const auto doubt = std::find_if(rest.begin(), rest.end(), before_rating);
    if (doubt != rest.end() && !(events && numbers.empty())) {
      refuse(concat("no rating column is evident, and ", show(*doubt), " is unexplained"),
             ", or --implicit (Feedback::events) if each row is an event");
    }
    if (!numbers.empty()) assign(source_->rating, numbers[0]);
  }

  FileReport* source_;
  SampleRow header_;
  SampleRows rows_;
};

}  // namespace nearkin::detail
