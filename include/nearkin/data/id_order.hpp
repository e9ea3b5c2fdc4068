#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "nearkin/core/buffer.hpp"
#include "nearkin/core/execution.hpp"
#include "nearkin/data/id_map.hpp"

namespace nearkin::detail {

/// The ids of several lists in one map.
template <Identifier Id>
struct OrderedIds {
  IdMap<Id> map;
  /// `indices[list][i]` is where the list's i-th id went.
  std::vector<std::vector<Index>> indices;
};

/// An id's place in its list, with a number that settles most comparisons without a look at it.
struct IdKey {
  /// A text's size and then its first 7 bytes; 0 for an integer.
  std::uint64_t prefix;
  Index list;
  Index index;

  template <Identifier Id>
  [[nodiscard]] static std::uint64_t prefix_of(const Id& id) {
    if constexpr (IntegerId<Id>) {
      return 0;
    } else {
      constexpr std::size_t longest = 255;
      std::uint64_t prefix = std::min(id.size(), longest);
      for (std::size_t at = 0; at + 1 < sizeof prefix; ++at) {
        const bool counts = at < id.size() && id.size() < longest;
        prefix = prefix << 8U | (counts ? static_cast<unsigned char>(id[at]) : 0U);
      }
      return prefix;
    }
  }
};

/// Orders and unites lists of distinct ids, such as each thread's own.
template <Identifier Id>
[[nodiscard]] OrderedIds<Id> put_in_order(std::vector<std::vector<Id>> lists,
                                          const Execution& execution) {
  const auto id_at = [&](const IdKey& key) -> Id& { return lists[key.list][key.index]; };
  const auto before = [&](const IdKey& a, const IdKey& b) {
    return a.prefix != b.prefix ? a.prefix < b.prefix : IdOrder{}(id_at(a), id_at(b));
  };
  std::vector<std::size_t> starts{0};
  for (const std::vector<Id>& list : lists) starts.push_back(starts.back() + list.size());
  Buffer<IdKey> keys(starts.back());
  const auto start_of = [&](std::size_t list) {
    return keys.data() + starts[std::min(list, lists.size())];
  };

  constexpr std::size_t ids_worth_a_thread = 1U << 13U;
  const unsigned workers =
      worker_count(execution, std::min(lists.size(), keys.size() / ids_worth_a_thread));
  parallel_for(execution, "numbering ids", lists.size(), workers, [&](std::size_t list, unsigned) {
    for (Index index = 0; index < lists[list].size(); ++index) {
      start_of(list)[index] = {IdKey::prefix_of(lists[list][index]), static_cast<Index>(list),
                               index};
    }
    std::stable_sort(start_of(list), start_of(list + 1), before);
  });
  for (std::size_t run = 1; run < lists.size(); run *= 2) {
    for (std::size_t list = 0; list + run < lists.size(); list += 2 * run) {
      std::inplace_merge(start_of(list), start_of(list + run), start_of(list + 2 * run), before);
    }
  }

  std::vector<std::vector<Index>> indices;
  indices.reserve(lists.size());
  for (const std::vector<Id>& list : lists) indices.emplace_back(list.size());
  const auto is_new = [&](std::size_t at) { return at == 0 || before(keys[at - 1], keys[at]); };
  std::size_t count = 0;
  for (std::size_t at = 0; at < keys.size(); ++at) {
    if (is_new(at)) ++count;
    indices[keys[at].list][keys[at].index] = static_cast<Index>(count - 1);
  }
  std::vector<Id> ordered;
  ordered.reserve(count);
  for (const IdKey& key : keys) {
    if (indices[key.list][key.index] == ordered.size()) ordered.push_back(std::move(id_at(key)));
  }
  lists.clear();
  return {IdMap<Id>{std::move(ordered)}, std::move(indices)};
}

/// Orders the ids of a table, and renumbers `uses`, which are indices into the table, to match.
template <Identifier Id>
[[nodiscard]] IdMap<Id> put_in_order(IdTable<Id> table, std::span<Index> uses) {
  std::vector<std::vector<Id>> lists;
  lists.push_back(std::move(table).release());
  const OrderedIds<Id> ordered = put_in_order(std::move(lists), Execution{});
  renumber(uses, ordered.indices[0]);
  return ordered.map;
}

}  // namespace nearkin::detail
