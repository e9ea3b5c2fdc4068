#pragma once

#include <algorithm>
#include <cstddef>
#include <new>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "nearkin/core/execution.hpp"
#include "nearkin/data/records.hpp"
#include "nearkin/io/block_parser.hpp"
#include "nearkin/io/block_pipeline.hpp"
#include "nearkin/io/layout.hpp"

namespace nearkin::detail {

/// Joins the blocks that the parsers give into one set of records.
class RecordsReader {
 public:
  /// With `ids_only`, each row's value is 1 and it has no time.
  RecordsReader(TextInput input, const ReadOptions& options, bool ids_only)
      : input_{std::move(input)},
        options_{&options},
        layout_{LayoutFinder{input_, options, ids_only}.find()},
        merging_{options.merging},
        lines_{layout_.source.first_line - 1} {
    require(options.limits.rows <= max_rows, "limits.rows", options.limits.rows,
            concat("at most ", max_rows));
    require(options.limits.ids <= max_dimension, "limits.ids", options.limits.ids,
            concat("at most ", max_dimension));
    if (!layout_.source.rating && !layout_.source.grid) merging_.feedback = Feedback::events;
    check(merging_);
    input_.skip(layout_.offset);
  }

  [[nodiscard]] Records<> read(const Execution& execution) && {
    try {
      read_blocks(execution);
      return finish(execution);
    } catch (const LineError& error) {
      error.raise(input_.name(), lines_);
    } catch (const std::bad_alloc&) {
      rows_ = {};
      throw LimitExceeded{concat(input_.name(), ": out of memory after ", lines_,
                                 " lines; allow more memory, or read fewer rows")};
    }
  }

 private:
  struct Worker {
    BlockParser parser;
    /// For each id that the parser knows, its number in the joined table.
    std::vector<Index> users{};
    std::vector<Index> items{};
  };

  void read_blocks(const Execution& execution) {
    // Reading and joining are serial, and each worker holds the ids again, so more do not pay.
    constexpr std::size_t most_workers = 8;
    const unsigned count = worker_count(execution, input_.is_one_block() ? 1 : most_workers);
    std::vector<Worker> workers(count, Worker{{layout_, *options_}});
    BlockPipeline{input_, layout_.source.separator}.run(
        execution, count,
        [&](std::string_view block, unsigned worker) { workers[worker].parser.parse(block); },
        [&](unsigned worker) {
          join(workers[worker]);
          const Progress progress{"reading", bytes_, std::max(bytes_, input_.size())};
          if (execution.progress && !execution.progress(progress)) {
            throw Cancelled{"cancelled while reading"};
          }
        });
  }

  [[noreturn]] void refuse_count(std::size_t limit, std::string_view what,
                                 std::string_view option) const {
    throw LimitExceeded{concat(input_.name(), " has more than ", limit, " ", what,
                               "s; raise ReadLimits::", option, ", or read part of it")};
  }

  void learn_ids(const BlockParser& parser, Axis axis, std::vector<Index>& numbers) {
    IdTable<std::string>& table = axis == Axis::users ? users_ : items_;
    const std::vector<std::string>& ids = parser.ids(axis);
    while (numbers.size() < ids.size()) numbers.push_back(table.add(ids[numbers.size()]));
    if (table.size() > options_->limits.ids) refuse_count(options_->limits.ids, noun(axis), "ids");
  }

  /// Makes room by the rows a byte so far, so that a file's rows are seldom moved.
  void grow(std::size_t size) {
    if (size > options_->limits.rows) refuse_count(options_->limits.rows, "row", "rows");
    std::size_t room = rows_.user.capacity();
    if (size > room) {
      constexpr double margin = 1.05;
      const double whole =
          margin * static_cast<double>(input_.size()) / static_cast<double>(bytes_);
      const auto expected = static_cast<std::size_t>(whole * static_cast<double>(size));
      room = std::min(std::max({size, expected, room + room / 2}), options_->limits.rows);
    }
    const auto extend = [&](auto& column) {
      column.reserve(room);
      column.resize(size);
    };
    extend(rows_.user);
    extend(rows_.item);
    extend(rows_.value);
    if (layout_.source.time) extend(rows_.time);
  }

  void join(Worker& worker) {
    const ParsedBlock& block = worker.parser.block();
    learn_ids(worker.parser, Axis::users, worker.users);
    learn_ids(worker.parser, Axis::items, worker.items);
    bytes_ += block.bytes;
    std::size_t at = rows_.size();
    for (const auto& date : block.unclear_dates) {
      unclear_dates_.push_back({at + date.row, date.month_first});
    }
    grow(at + block.rows.size());
    const bool has_times = rows_.has_times();
    for (const ParsedBlock::Row& row : block.rows) {
      rows_.user[at] = worker.users[row.user];
      rows_.item[at] = worker.items[row.item];
      rows_.value[at] = row.value;
      if (has_times) rows_.time[at] = row.time;
      ++at;
    }
    findings_.add(block.findings, lines_);
    lines_ += block.lines;
  }

  Records<> finish(const Execution& execution) {
    FileReport& source = layout_.source;
    findings_.judge(*options_, source);
    if (rows_.empty()) {
      throw DataError{concat(source.name, " has no row with a user, an item and a value; ",
                             source.skipped(), " were skipped")};
    }
    if (findings_.has(Sign::month_first)) {
      for (const auto& date : unclear_dates_) rows_.time[date.row] = date.month_first;
    }
    Records<> records{.merging = merging_, .source = source};
    constexpr std::size_t rows_worth_a_thread = 1U << 16U;
    const unsigned workers = worker_count(execution, rows_.size() < rows_worth_a_thread ? 1 : 2);
    parallel_for(execution, "numbering ids", 2, workers, [&](std::size_t side, unsigned) {
      if (side == 0) records.users = put_in_order(std::move(users_), rows_.user);
      if (side == 1) records.items = put_in_order(std::move(items_), rows_.item);
    });
    rows_.users = records.users.size();
    rows_.items = records.items.size();
    records.rows = std::move(rows_);
    return records;
  }

  TextInput input_;
  const ReadOptions* options_;
  Layout layout_;
  MergeOptions merging_;
  /// What lies above the next block.
  std::size_t lines_;
  std::size_t bytes_ = 0;

  IdTable<std::string> users_;
  IdTable<std::string> items_;
  Rows rows_;
  Findings findings_;
  std::vector<ParsedBlock::UnclearDate> unclear_dates_;
};

}  // namespace nearkin::detail
