#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "nearkin/core/execution.hpp"
#include "nearkin/data/group_by.hpp"
#include "nearkin/data/ratings.hpp"
#include "nearkin/data/rows.hpp"

namespace nearkin {

/// What a pair of events weighs, given its total.
enum class EventWeights : std::uint8_t {
  one,  ///< 1, however often it happened.
  raw,  ///< The total.
  log,  ///< ln(1 + total).
};

/// What becomes of several rows of one user and item.
enum class Repeats : std::uint8_t {
  last,  ///< The one with the latest time, then the later row.
  sum,
  max,
  mean,
  error,  ///< Throws `DataError`.
};

struct MergeOptions {
  Feedback feedback = Feedback::ratings;
  /// For events only.
  EventWeights weights = EventWeights::one;
  /// Unset, it is `last` for ratings and `sum` for events.
  std::optional<Repeats> repeats{};
  /// Users and items with more entries than this, before any is left out, are left out.
  std::int64_t max_degree = all;
};

/// What became of the rows: `rows - repeats - returned - hub_entries` entries remain.
struct MergeReport {
  std::size_t rows = 0;
  /// Rows beyond the first of each pair.
  std::size_t repeats = 0;
  /// Pairs of events dropped because their total is not positive.
  std::size_t returned = 0;
  /// Users and items over `max_degree`, and the entries that left with them.
  std::size_t hub_users = 0;
  std::size_t hub_items = 0;
  std::size_t hub_entries = 0;

  bool operator==(const MergeReport&) const = default;
};

struct Merged {
  Ratings ratings;
  MergeReport report;
};

namespace detail {

/// Names a user and an item in a message.
using PairName = std::function<std::string(Index user, Index item)>;

inline void check(const MergeOptions& options) {
  require(options.max_degree >= 1, "max_degree", options.max_degree, "at least 1");
  if (options.feedback == Feedback::ratings && options.weights != EventWeights::one) {
    throw InvalidArgument{
        "weights apply only to events; read the rows as events (--implicit; Feedback::events)"};
  }
}

/// Merges rows into one entry a pair, held by item.
class RowMerger {
 public:
  RowMerger(const Rows& rows, const MergeOptions& options, PairName name)
      : rows_{&rows}, options_{options}, name_{std::move(name)} {
    check(options);
    check(rows);
    report_.rows = rows.size();
  }

  [[nodiscard]] SparseRows by_item(const Execution& execution) {
    const Groups<Entry> groups = sort(execution);
    SparseRows matrix{.columns = rows_->users, .offsets = groups.offsets};
    matrix.indices.resize(rows_->size());
    matrix.values.resize(rows_->size());
    Index* const users = matrix.indices.data();
    float* const values = matrix.values.data();
    const bool events = is_events();
    const bool counts_once = events && options_.weights == EventWeights::one;
    const bool takes_log = options_.weights == EventWeights::log;
    std::size_t kept = 0;
    for (Index item = 0; item < rows_->items; ++item) {
      const Entry* const end = groups.elements.data() + groups.offsets[item + 1];
      for (const Entry* next = groups.elements.data() + groups.offsets[item]; next != end;) {
        const Entry* const first = next++;
        while (next != end && next->user == first->user) ++next;
        const double total = next == first + 1 ? checked(first->value, first->user, item)
                                               : combine({first, next}, item);
        if (events && total <= 0) {
          ++report_.returned;
          continue;
        }
        const double weight = takes_log ? std::log1p(total) : total;
        users[kept] = first->user;
        values[kept++] = counts_once ? 1 : static_cast<float>(checked(weight, first->user, item));
      }
      matrix.offsets[item + 1] = kept;
    }
    matrix.indices.resize(kept);
    matrix.values.resize(kept);
    if (options_.max_degree != all) leave_out_hubs(matrix);
    return matrix;
  }

  [[nodiscard]] const MergeReport& report() const { return report_; }

 private:
  struct Entry {
    Index user;
    float value;
    std::uint32_t row;
  };

  [[nodiscard]] bool is_events() const { return options_.feedback == Feedback::events; }

  /// By item, then user, then row.
  [[nodiscard]] Groups<Entry> sort(const Execution& execution) const {
    const Index* const user = rows_->user.data();
    const Index* const item = rows_->item.data();
    const float* const value = rows_->value.data();
    const auto entry_at = [=](std::size_t row) {
      return Entry{user[row], value[row], static_cast<std::uint32_t>(row)};
    };
    const std::size_t size = rows_->size();
    if (std::is_sorted(user, user + size)) {
      return group_by(
          size, rows_->items, [=](std::size_t row) { return item[row]; }, entry_at, execution);
    }
    struct ItemEntry {
      Index item;
      Entry entry;
    };
    const auto by_user = group_by(
        size, rows_->users, [=](std::size_t row) { return user[row]; },
        [=](std::size_t row) { return ItemEntry{item[row], entry_at(row)}; }, execution);
    const ItemEntry* const sorted = by_user.elements.data();
    return group_by(
        size, rows_->items, [=](std::size_t at) { return sorted[at].item; },
        [=](std::size_t at) { return sorted[at].entry; }, execution);
  }

  [[gnu::noinline]] double combine(std::span<const Entry> entries, Index item) {
    report_.repeats += entries.size() - 1;
    const Entry* last = entries.data();
    double sum = 0;
    double magnitude = 0;
    float highest = last->value;
    for (const Entry& entry : entries) {
      if (!rows_->has_times() || rows_->time[entry.row] >= rows_->time[last->row]) last = &entry;
      sum += checked(entry.value, entry.user, item);
      magnitude += std::abs(entry.value);
      highest = std::max(highest, entry.value);
    }
    // 0.1 and 0.4 bought, then 0.5 returned, must cancel, though their floats do not.
    const bool is_rounding =
        std::abs(sum) < 1 && std::abs(sum) <= magnitude * std::numeric_limits<float>::epsilon() / 2;
    if (is_rounding) sum = 0;
    switch (options_.repeats.value_or(is_events() ? Repeats::sum : Repeats::last)) {
      case Repeats::last:
        return last->value;
      case Repeats::sum:
        return sum;
      case Repeats::max:
        return highest;
      case Repeats::mean:
        return sum / static_cast<double>(entries.size());
      case Repeats::error:
        break;
    }
    throw DataError{concat(name_(last->user, item), " is in ", entries.size(),
                           " rows; to merge them, set --repeats (MergeOptions::repeats) to last, "
                           "sum, max or mean")};
  }

  [[noreturn, gnu::noinline]] void refuse(double value, Index user, Index item) const {
    refuse_rating(value, name_(user, item));
  }

  [[nodiscard]] double checked(double value, Index user, Index item) const {
    if (!is_valid_rating(value)) refuse(value, user, item);
    return value;
  }

  void leave_out_hubs(SparseRows& by_item) {
    const auto is_hub = [&](std::size_t degree) {
      return std::cmp_greater(degree, options_.max_degree);
    };
    std::vector<Index> user_degree(by_item.columns);
    for (const Index user : by_item.indices) ++user_degree[user];
    report_.hub_users =
        static_cast<std::size_t>(std::count_if(user_degree.begin(), user_degree.end(), is_hub));
    std::size_t kept = 0;
    std::size_t at = 0;
    for (Index item = 0; item < by_item.rows(); ++item) {
      const std::size_t end = by_item.offsets[item + 1];
      const bool is_hub_item = is_hub(end - at);
      report_.hub_items += is_hub_item ? 1 : 0;
      for (; at < end; ++at) {
        if (is_hub_item || is_hub(user_degree[by_item.indices[at]])) continue;
        by_item.indices[kept] = by_item.indices[at];
        by_item.values[kept++] = by_item.values[at];
      }
      by_item.offsets[item + 1] = kept;
    }
    report_.hub_entries = at - kept;
    by_item.indices.resize(kept);
    by_item.values.resize(kept);
  }

  const Rows* rows_;
  MergeOptions options_;
  PairName name_;
  MergeReport report_;
};

}  // namespace detail

/// Merges rows into a matrix of the same shape, in time linear in rows, users and items.
/// Throws `DataError` for an index outside the shape, or a value that `Ratings` refuses.
[[nodiscard]] inline Merged merge(const Rows& rows, const MergeOptions& options = {},
                                  const Execution& execution = {}) {
  detail::RowMerger merger{rows, options, [](Index user, Index item) {
                             return detail::concat("user ", user, ", item ", item);
                           }};
  SparseRows by_item = merger.by_item(execution);
  return {Ratings{std::move(by_item), Axis::items, options.feedback}, merger.report()};
}

}  // namespace nearkin
