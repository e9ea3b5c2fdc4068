#include "table.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <concepts>
#include <utility>

namespace nearkin::cli {
namespace {

constexpr std::size_t page_rows = 4096;
constexpr std::size_t block_bytes = std::size_t{64} << 10U;

template <std::floating_point Real>
void append_rounded(std::string& out, Real value) {
  const Real size = std::abs(value);
  const bool is_plain = size == 0 || (size >= Real{0.001F} && size < Real{1e12F});
  std::array<char, 32> digits{};
  out.append(digits.data(),
             std::to_chars(digits.data(), digits.data() + digits.size(), value,
                           is_plain ? std::chars_format::fixed : std::chars_format::scientific,
                           is_plain ? 4 : 1)
                 .ptr);
}

}  // namespace

void append_cell(std::string& out, const Cell& cell, Format format) {
  std::visit(
      [&]<class Value>(Value value) {
        if constexpr (std::same_as<Value, std::monostate>) {
          if (format == Format::json) out += "null";
        } else if constexpr (std::same_as<Value, std::string_view>) {
          if (format == Format::json) append_json(out, value);
          if (format == Format::csv) append_csv(out, value);
          if (format == Format::table) append_visible(out, value);
        } else if constexpr (std::floating_point<Value>) {
          format == Format::table ? append_rounded(out, value) : detail::append(out, value);
        } else {
          detail::append(out, value);
        }
      },
      cell);
}

Table::Table(Format format, std::vector<Heading> headings)
    : Table{format, std::move(headings), print} {
  hides_controls_ = format == Format::csv && prints_to_terminal();
}

Table::Table(Format format, std::vector<Heading> headings, Sink sink)
    : format_{format}, headings_{std::move(headings)}, sink_{std::move(sink)} {
  std::vector<Cell> names;
  for (const Heading& heading : headings_) {
    names.emplace_back(heading.name);
    if (!heading.shown) continue;
    std::string prefix = lanes_.empty() ? "" : ",";
    if (format == Format::json)
      prefix = (lanes_.empty() ? "\n{\"" : ", \"") + heading.name + "\": ";
    if (format == Format::csv) out_ += prefix + heading.name;
    lanes_.push_back({names.size() - 1, prefix});
  }
  if (format == Format::table) hold(names, {});
  if (format == Format::csv) out_ += '\n';
  if (format == Format::json) out_ += '[';
}

void Table::row(std::span<const Cell> cells, std::string_view extra) {
  ++rows_;
  if (format_ == Format::table) {
    hold(cells, extra);
    if (rows_ == page_rows) widen_for_later_rows();
    if (rows_ % page_rows == 0) align_page();
  } else {
    const std::size_t start = out_.size();
    if (format_ == Format::json && rows_ > 1) out_ += ',';
    for (const Lane& lane : lanes_) {
      out_ += lane.prefix;
      append_cell(out_, cells[lane.cell], format_);
    }
    if (hides_controls_) out_.replace(start, out_.size() - start, visible(out_.substr(start)));
    out_ += extra;
    out_ += format_ == Format::json ? '}' : '\n';
  }
  if (sink_ && out_.size() >= block_bytes) flush();
}

void Table::each(std::size_t count, std::size_t rows_each, Execution execution,
                 const std::function<void(Table&, std::size_t)>& add) {
  // The first page settles the widths.
  std::size_t first = 0;
  for (; first < count && rows_ < page_rows; ++first) add(*this, first);
  if (first == count) return;
  align_page();
  flush();

  constexpr std::size_t pages_at_once = 32;
  const std::size_t step =
      std::max<std::size_t>(page_rows / std::max<std::size_t>(rows_each, 1), 1);
  std::vector<Table> pages(pages_at_once, *this);
  for (Table& page : pages) page.sink_ = {};
  execution.progress = {};
  for (; first < count; first += pages_at_once * step) {
    detail::parallel_chunks(execution, "writing", std::min(pages_at_once * step, count - first),
                            step, [&](std::size_t from, std::size_t to) {
                              // On the stack, as neighbors in `pages` share cache lines.
                              Table page = std::move(pages[from / step]);
                              for (std::size_t at = from; at < to; ++at) add(page, first + at);
                              page.align_page();
                              pages[from / step] = std::move(page);
                            });
    for (Table& page : pages) {
      sink_(page.out_);
      page.out_.clear();
    }
  }
}

void Table::flush() {
  sink_(out_);
  out_.clear();
}

void Table::finish() {
  align_page();
  if (format_ == Format::json) out_ += rows_ == 0 ? "]\n" : "\n]\n";
  flush();
}

void Table::hold(std::span<const Cell> cells, std::string_view extra) {
  for (Lane& lane : lanes_) {
    const Cell& cell = cells[lane.cell];
    const std::size_t start = page_.size();
    std::size_t width = 0;
    if (const auto* text = std::get_if<std::string_view>(&cell)) {
      width = append_visible(page_, *text);
    } else {
      append_cell(page_, cell, Format::table);
      width = page_.size() - start;
      lane.is_numeric = lane.is_numeric || width > 0;
    }
    lane.width = std::max(lane.width, width);
    pieces_.push_back({page_.size() - start, width});
  }
  page_ += extra;
  pieces_.push_back({extra.size(), 0});
}

void Table::align_page() {
  constexpr std::size_t gap = 2;
  const char* text = page_.data();
  const auto copy = [&](const Piece& piece) {
    out_.append(text, piece.size);
    text += piece.size;
  };
  for (auto piece = pieces_.begin(); piece != pieces_.end();) {
    // Blanks are owed until something follows them, so that no line ends in any.
    std::size_t blanks = 0;
    for (const Lane& lane : lanes_) {
      const std::size_t padding = lane.width - piece->width;
      if (lane.is_numeric) blanks += padding;
      if (piece->size > 0) out_.append(std::exchange(blanks, 0), ' ');
      copy(*piece++);
      blanks += gap + (lane.is_numeric ? 0 : padding);
    }
    out_ += '\n';
    copy(*piece++);
  }
  page_.clear();
  pieces_.clear();
}

void Table::widen_for_later_rows() {
  constexpr std::size_t room_for_sign_and_digit = 2;
  std::string scratch;
  for (Lane& lane : lanes_) {
    if (lane.is_numeric) lane.width += room_for_sign_and_digit;
    for (const std::string& text : headings_[lane.cell].texts) {
      scratch.clear();
      lane.width = std::max(lane.width, append_visible(scratch, text));
    }
  }
}

}  // namespace nearkin::cli
