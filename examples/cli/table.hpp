#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "console.hpp"
#include "format.hpp"

namespace nearkin::cli {

/// Nothing, text or a number.
using Cell = std::variant<std::monostate, std::string_view, std::int64_t, float, double>;

template <class T>
[[nodiscard]] Cell cell_of(const std::optional<T>& value) {
  return value ? Cell{*value} : Cell{};
}

/// JSON and CSV have the fewest digits that give the number back, and a table has four decimals.
void append_cell(std::string& out, const Cell& cell, Format format);

struct Heading {
  std::string name;
  /// The cells of a column that is not shown are passed over.
  bool shown = true;
  /// Whatever later rows may hold, so that a long table can be aligned before they are known.
  std::span<const std::string> texts{};
};

/// Writes rows as they come: aligned, as CSV, or as a JSON array of objects.
class Table {
 public:
  using Sink = std::function<void(std::string_view)>;

  /// To standard output.
  Table(Format format, std::vector<Heading> headings);
  Table(Format format, std::vector<Heading> headings, Sink sink);

  /// `extra` is ready to print: more members of a JSON object, or lines under a row of a table.
  void row(std::span<const Cell> cells, std::string_view extra = {});
  void row(std::initializer_list<Cell> cells) { row(std::span{cells.begin(), cells.size()}); }
  /// Calls `add(table, at)` for each `at` below `count`, across threads, and keeps their order.
  /// Each call adds about `rows_each` rows to the table that it is given.
  void each(std::size_t count, std::size_t rows_each, Execution execution,
            const std::function<void(Table&, std::size_t)>& add);
  void finish();

 private:
  struct Lane {
    std::size_t cell = 0;
    /// What comes before a cell in JSON or CSV.
    std::string prefix{};
    std::size_t width = 0;
    bool is_numeric = false;
  };
  /// A table's cell, or a row's `extra`, which waits in `page_` until the widths are known.
  struct Piece {
    std::size_t size;
    std::size_t width;
  };

  void hold(std::span<const Cell> cells, std::string_view extra);
  void align_page();
  void flush();
  void widen_for_later_rows();

  Format format_;
  std::vector<Heading> headings_;
  /// Empty in the copies that `each` hands out, which keep their text.
  Sink sink_;
  bool hides_controls_ = false;
  std::vector<Lane> lanes_;
  std::size_t rows_ = 0;
  std::string out_;
  std::string page_;
  std::vector<Piece> pieces_;
};

}  // namespace nearkin::cli
