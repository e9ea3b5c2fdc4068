#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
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

/// Merges the runs that are already in order, as ids often are. `std::stable_sort` would not use
/// them, and in libstdc++ 12 it makes clang 19 warn.
template <class Before>
void merge_sort(std::span<IdKey> keys, Before before) {
  std::vector<std::size_t> edges{0};
  for (std::size_t at = 1; at <= keys.size(); ++at) {
    if (at == keys.size() || before(keys[at], keys[at - 1])) edges.push_back(at);
  }
  const std::size_t runs = edges.size() - 1;
  Buffer<IdKey> spare(runs > 1 ? keys.size() : 0);
  IdKey* from = keys.data();
  IdKey* to = spare.data();
  const auto edge = [&](std::size_t run) { return edges[std::min(run, runs)]; };
  for (std::size_t step = 1; step < runs; step *= 2, std::swap(from, to)) {
    for (std::size_t run = 0; run < runs; run += 2 * step) {
      IdKey* const middle = from + edge(run + step);
      std::merge(from + edge(run), middle, middle, from + edge(run + 2 * step), to + edge(run),
                 before);
    }
  }
  if (from != keys.data()) std::copy_n(from, keys.size(), keys.data());
}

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

  constexpr std::size_t ids_worth_a_thread = 1U << 13U;
  const unsigned workers =
      worker_count(execution, std::min(lists.size(), keys.size() / ids_worth_a_thread));
  parallel_for(execution, "numbering ids", lists.size(), workers, [&](std::size_t list, unsigned) {
    const std::span own{keys.data() + starts[list], lists[list].size()};
    for (Index index = 0; index < own.size(); ++index) {
      own[index] = {IdKey::prefix_of(lists[list][index]), static_cast<Index>(list), index};
    }
    merge_sort(own, before);
  });
  merge_sort(std::span{keys}, before);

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
