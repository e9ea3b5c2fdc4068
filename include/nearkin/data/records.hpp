#pragma once

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

#include "nearkin/data/id_map.hpp"
#include "nearkin/data/id_order.hpp"
#include "nearkin/data/merge.hpp"
#include "nearkin/data/rows.hpp"
#include "nearkin/data/source.hpp"

namespace nearkin {

/// Rows in their own order and their ids, before repeats merge. A `Dataset` is made from them.
template <Identifier UserId = std::string, Identifier ItemId = UserId>
struct Records {
  IdMap<UserId> users{};
  IdMap<ItemId> items{};
  Rows rows{};
  /// How the rows are to merge. A file without a rating column makes the feedback `events`.
  MergeOptions merging{};
  FileReport source{};

  /// Renumbers the rows by other maps. Throws `InvalidArgument` if they lack one of these ids.
  void renumber(const IdMap<UserId>& all_users, const IdMap<ItemId>& all_items) {
    const std::vector<Index> user_indices = indices_of_all(users, all_users);
    const std::vector<Index> item_indices = indices_of_all(items, all_items);
    detail::check(rows);
    detail::renumber(rows.user, user_indices);
    detail::renumber(rows.item, item_indices);
    users = all_users;
    items = all_items;
    rows.users = users.size();
    rows.items = items.size();
  }

 private:
  template <class Id>
  static std::vector<Index> indices_of_all(const IdMap<Id>& some, const IdMap<Id>& all_ids) {
    std::vector<Index> indices = some.indices_in(all_ids);
    for (Index index = 0; index < some.size(); ++index) {
      if (indices[index] != unknown) continue;
      throw InvalidArgument{"the new ids lack " + detail::show_id(some[index])};
    }
    return indices;
  }
};

/// The ids of both maps.
template <Identifier Id>
[[nodiscard]] IdMap<Id> unite(const IdMap<Id>& a, const IdMap<Id>& b) {
  std::vector<Id> ids;
  std::set_union(a.ids().begin(), a.ids().end(), b.ids().begin(), b.ids().end(),
                 std::back_inserter(ids), detail::IdOrder{});
  return IdMap<Id>{std::move(ids)};
}

/// Renumbers two sets of records, such as a training file and a test file, by the ids of both, so
/// that their matrices have one shape.
template <Identifier UserId, Identifier ItemId>
void share_ids(Records<UserId, ItemId>& a, Records<UserId, ItemId>& b) {
  const IdMap<UserId> users = unite(a.users, b.users);
  const IdMap<ItemId> items = unite(a.items, b.items);
  a.renumber(users, items);
  b.renumber(users, items);
}

/// Gathers rows one at a time, as from a database cursor.
template <Identifier UserId = std::string, Identifier ItemId = UserId>
class RecordsBuilder {
 public:
  /// Throws `DataError` for a value that is not finite or is beyond `max_rating`.
  void add(IdView<UserId> user, IdView<ItemId> item, double value = 1, Time time = no_time) {
    if (!detail::is_valid_rating(value)) {
      detail::refuse_rating(value, detail::name_pair(UserId{user}, ItemId{item}));
    }
    rows_.user.push_back(users_.add(user));
    rows_.item.push_back(items_.add(item));
    rows_.value.push_back(static_cast<float>(value));
    if (time != no_time || rows_.has_times()) {
      rows_.time.resize(rows_.size(), no_time);
      rows_.time.back() = time;
    }
  }

  [[nodiscard]] Records<UserId, ItemId> finish(const MergeOptions& merging = {}) && {
    IdMap<UserId> users = detail::put_in_order(std::move(users_), rows_.user);
    IdMap<ItemId> items = detail::put_in_order(std::move(items_), rows_.item);
    rows_.users = users.size();
    rows_.items = items.size();
    return {std::move(users), std::move(items), std::move(rows_), merging};
  }

 private:
  detail::IdTable<UserId> users_;
  detail::IdTable<ItemId> items_;
  Rows rows_;
};

}  // namespace nearkin
