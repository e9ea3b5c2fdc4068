#pragma once

#include <algorithm>
#include <cstddef>
#include <new>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "nearkin/core/execution.hpp"
#include "nearkin/data/records.hpp"
#include "nearkin/io/block_parser.hpp"
#include "nearkin/io/block_pipeline.hpp"
#include "nearkin/io/day_numbers.hpp"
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
      parsers_.clear();
      throw LimitExceeded{concat(input_.name(), ": out of memory after ", lines_,
                                 " lines; allow more memory, or read fewer rows")};
    }
  }

 private:
  /// Rows up to `end` hold the numbers that one parser gave its ids, until `number_ids`.
  struct Run {
    std::size_t end;
    unsigned parser;
  };

  void read_blocks(const Execution& execution) {
    // Reading and joining are serial, and each worker holds the ids again, so more do not pay.
    constexpr std::size_t most_workers = 8;
    const unsigned count = worker_count(execution, input_.is_one_block() ? 1 : most_workers);
    parsers_.assign(count, {layout_, *options_});
    BlockPipeline{input_, layout_.source.separator}.run(
        execution, count,
        [&](std::string_view block, unsigned worker) { parsers_[worker].parse(block); },
        [&](unsigned worker) {
          join(worker);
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

  void check_ids(std::size_t count, Axis axis) const {
    if (count > options_->limits.ids) refuse_count(options_->limits.ids, noun(axis), "ids");
  }

  IdMap<> number_ids(Axis axis, Buffer<Index>& column, const Execution& execution) {
    std::vector<std::vector<std::string>> lists;
    lists.reserve(parsers_.size());
    for (BlockParser& parser : parsers_) lists.push_back(parser.release_ids(axis));
    const OrderedIds<std::string> ordered = put_in_order(std::move(lists), execution);
    check_ids(ordered.map.size(), axis);
    constexpr std::size_t runs_a_task = 16;
    parallel_chunks(execution, "numbering ids", runs_.size(), runs_a_task,
                    [&](std::size_t first, std::size_t last) {
                      for (std::size_t run = first; run < last; ++run) {
                        const std::size_t start = run == 0 ? 0 : runs_[run - 1].end;
                        renumber(std::span{column}.subspan(start, runs_[run].end - start),
                                 ordered.indices[runs_[run].parser]);
                      }
                    });
    return ordered.map;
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

  void join(unsigned parser) {
    const ParsedBlock& block = parsers_[parser].block();
    for (const Axis axis : {Axis::users, Axis::items})
      check_ids(parsers_[parser].id_count(axis), axis);
    bytes_ += block.bytes;
    std::size_t at = rows_.size();
    for (const auto& date : block.unclear_dates) {
      unclear_dates_.push_back({at + date.row, date.month_first});
    }
    grow(at + block.size);
    const bool has_times = rows_.has_times();
    for (const ParsedBlock::Row& row : std::span{block.rows}.first(block.size)) {
      rows_.user[at] = row.user;
      rows_.item[at] = row.item;
      rows_.value[at] = row.value;
      if (has_times) rows_.time[at] = row.time;
      ++at;
    }
    runs_.push_back({at, parser});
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
    read_day_numbers(rows_.time, source);
    Records<> records{.merging = merging_, .source = source};
    records.users = number_ids(Axis::users, rows_.user, execution);
    records.items = number_ids(Axis::items, rows_.item, execution);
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

  std::vector<BlockParser> parsers_;
  std::vector<Run> runs_;
  Rows rows_;
  Findings findings_;
  std::vector<ParsedBlock::UnclearDate> unclear_dates_;
};

}  // namespace nearkin::detail
