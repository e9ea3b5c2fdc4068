#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

#include "nearkin/core/execution.hpp"
#include "nearkin/data/id_map.hpp"
#include "nearkin/data/merge.hpp"
#include "nearkin/data/ratings.hpp"
#include "nearkin/data/records.hpp"
#include "nearkin/data/source.hpp"

namespace nearkin {

/// One row in memory. Any other struct or tuple of a user, an item and a number serves as well.
template <Identifier UserId = std::string, Identifier ItemId = UserId>
struct Rating {
  /// Not an aggregate, so that a forgotten value does not become a rating of 0.
  template <std::convertible_to<double> Number>
  Rating(IdView<UserId> user_id, IdView<ItemId> item_id, Number number)
      : user{user_id}, item{item_id}, value{static_cast<double>(number)} {}

  UserId user;
  ItemId item;
  double value;
};

/// One click or purchase. Any other struct or pair of a user and an item serves as well.
template <Identifier UserId = std::string, Identifier ItemId = UserId>
struct Event {
  Event(IdView<UserId> user_id, IdView<ItemId> item_id) : user{user_id}, item{item_id} {}

  UserId user;
  ItemId item;
};

namespace detail {

template <class Range>
concept Iterable = requires(const Range& range) { std::begin(range) != std::end(range); };

}  // namespace detail

/// A ratings matrix and the host's ids for it. It is immutable, and copies share their arrays.
///
///     Dataset films{{"alice", "Batman", 5}, {"bob", "Batman", 4.5}};
///     auto clicks = Dataset<int>::from_events({{0, 17}, {0, 42}, {8, 17}});
///
/// `read_ratings` makes one from a file, and `RecordsBuilder` from rows that have times.
template <Identifier UserId = std::string, Identifier ItemId = UserId>
class Dataset {
 public:
  Dataset(std::initializer_list<Rating<UserId, ItemId>> rows, const MergeOptions& options = {})
      : Dataset{gather(rows, options)} {}

  /// Takes any range of (user, item, value). With `Feedback::events` the values are amounts.
  template <detail::Iterable Range>
  explicit Dataset(const Range& rows, const MergeOptions& options = {})
      : Dataset{gather(rows, options)} {}

  /// Takes any range of (user, item). The feedback is `events`, whatever the options say.
  template <detail::Iterable Range = std::initializer_list<Event<UserId, ItemId>>>
  [[nodiscard]] static Dataset from_events(const Range& events, MergeOptions options = {}) {
    RecordsBuilder<UserId, ItemId> builder;
    for (const auto& [user, item] : events) builder.add(user, item);
    options.feedback = Feedback::events;
    return Dataset{std::move(builder).finish(options)};
  }

  /// Merges the rows as `records.merging` says. An id that is left with no entry is left out.
  explicit Dataset(const Records<UserId, ItemId>& records, const Execution& execution = {})
      : Dataset{merged(records, execution)} {}

  /// Takes a matrix and its ids as they are. Throws `DataError` if their sizes differ.
  Dataset(IdMap<UserId> users, IdMap<ItemId> items, Ratings ratings)
      : users_{std::move(users)},
        items_{std::move(items)},
        ratings_{std::move(ratings)},
        report_{.rows = ratings_.size()} {
    check_shape(users_, items_, ratings_.users(), ratings_.items());
  }

  [[nodiscard]] const Ratings& ratings() const { return ratings_; }
  [[nodiscard]] const IdMap<UserId>& users() const { return users_; }
  [[nodiscard]] const IdMap<ItemId>& items() const { return items_; }
  /// What was merged or dropped.
  [[nodiscard]] const MergeReport& report() const { return report_; }
  /// How the file was understood.
  [[nodiscard]] const FileReport& source() const { return source_; }

  /// A copy with no trace of these users: their ids, their entries, the items that only they had,
  /// and the reports that counted them. Unknown ids are passed over.
  template <detail::Iterable Range = std::initializer_list<IdView<UserId>>>
  [[nodiscard]] Dataset without_users(const Range& erased) const {
    std::vector<bool> is_erased(users_.size());
    for (const auto& id : erased) {
      if (const Index user = users_.find(id); user != unknown) is_erased[user] = true;
    }
    const auto kept_row = [&](Index user) {
      return is_erased[user] ? VectorView{} : ratings_.by_user()[user];
    };
    return without_empty_ids(users_, items_,
                             detail::transpose(users_.size(), items_.size(), kept_row),
                             ratings_.feedback());
  }

 private:
  template <class Range>
  static Records<UserId, ItemId> gather(const Range& rows, const MergeOptions& options) {
    RecordsBuilder<UserId, ItemId> builder;
    for (const auto& [user, item, value] : rows) {
      builder.add(user, item, static_cast<double>(value));
    }
    return std::move(builder).finish(options);
  }

  static void check_shape(const IdMap<UserId>& users, const IdMap<ItemId>& items, Index user_count,
                          Index item_count) {
    if (users.size() == user_count && items.size() == item_count) return;
    throw DataError{detail::concat("there are ids for ", users.size(), " users and ", items.size(),
                                   " items; expected ", user_count, " and ", item_count)};
  }

  static Dataset merged(const Records<UserId, ItemId>& records, const Execution& execution) {
    check_shape(records.users, records.items, records.rows.users, records.rows.items);
    detail::RowMerger merger{records.rows, records.merging, [&](Index user, Index item) {
                               return detail::name_pair(records.users[user], records.items[item]);
                             }};
    Dataset dataset = without_empty_ids(records.users, records.items, merger.by_item(execution),
                                        records.merging.feedback);
    dataset.report_ = merger.report();
    dataset.source_ = records.source;
    return dataset;
  }

  static Dataset without_empty_ids(IdMap<UserId> users, IdMap<ItemId> items, SparseRows by_item,
                                   Feedback feedback) {
    std::vector<Index> places(users.size(), unknown);
    for (const Index user : by_item.indices) places[user] = 0;
    by_item.columns = 0;
    for (Index& place : places) place = place == unknown ? unknown : by_item.columns++;
    if (by_item.columns != users.size()) {
      users = users.select([&](Index user) { return places[user] != unknown; });
      detail::renumber(by_item.indices, places);
    }
    auto& offsets = by_item.offsets;
    if (std::adjacent_find(offsets.begin(), offsets.end()) != offsets.end()) {
      items = items.select([&](Index item) { return by_item.degree(item) > 0; });
      offsets.erase(std::unique(offsets.begin(), offsets.end()), offsets.end());
    }
    return Dataset(std::move(users), std::move(items),
                   Ratings{std::move(by_item), Axis::items, feedback});
  }

  IdMap<UserId> users_;
  IdMap<ItemId> items_;
  Ratings ratings_;
  MergeReport report_;
  FileReport source_;
};

template <class UserId, class ItemId>
Dataset(const std::vector<Rating<UserId, ItemId>>&, const MergeOptions& = {})
    -> Dataset<UserId, ItemId>;

}  // namespace nearkin
