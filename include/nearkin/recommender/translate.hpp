#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "nearkin/data/dataset.hpp"
#include "nearkin/neighbors/budget.hpp"
#include "nearkin/recommender/id_queries.hpp"

// Ids to indices, and back.

namespace nearkin {
namespace detail {

template <Identifier Id>
[[nodiscard]] Index index_of(const IdMap<Id>& map, IdArgument<Id> id) {
  if constexpr (IntegerId<Id>) {
    return id.value ? map.find(*id.value) : unknown;
  } else {
    return map.find(id);
  }
}

template <Identifier Id, class Range>
[[nodiscard]] std::vector<Index> indices_of(const IdMap<Id>& map, const Range& ids) {
  std::vector<Index> indices;
  if constexpr (requires { ids.size(); }) indices.reserve(ids.size());
  for (const auto& id : ids) indices.push_back(map.find(id));
  return indices;
}

/// The result refers to both arguments.
template <Identifier Id>
[[nodiscard]] ListOptions list_options(const IdMap<Id>& map, const Filter<Id>& filter) {
  ListOptions options{.n = filter.n,
                      .deny = indices_of(map, filter.deny),
                      .include_seen = filter.include_seen,
                      .fill = filter.fill,
                      .workspace = filter.workspace};
  if (filter.allow) options.allow = indices_of(map, *filter.allow);
  if (filter.accept) options.accept = [&](Index index) { return filter.accept(map[index]); };
  return options;
}

template <Identifier UserId, Identifier ItemId>
[[nodiscard]] Visitor visitor_of(const Dataset<UserId, ItemId>& data,
                                 const Guest<UserId, ItemId>& guest) {
  Visitor visitor{guest.user ? data.users().find(*guest.user) : unknown,
                  indices_of(data.items(), guest.items)};
  const bool events = data.ratings().feedback() == Feedback::events;
  for (const auto& [item, value] : guest.ratings) {
    if (!is_valid_rating(value) || (events && static_cast<float>(value) <= 0)) {
      require(false, "the value for item " + show_id(item), value,
              events ? "a positive weight" : "a finite rating");
    }
    visitor.ratings.push_back({data.items().find(item), static_cast<float>(value)});
  }
  return visitor;
}

template <Identifier ItemId>
[[nodiscard]] Picks<ItemId> picks_of(const IdMap<ItemId>& items,
                                     std::span<const Recommendation> list, bool unknown_user) {
  Picks<ItemId> picks;
  picks.unknown_user = unknown_user;
  picks.reserve(list.size());
  for (const Recommendation& entry : list) {
    picks.push_back(
        {items[entry.item], entry.score, entry.neighbors, entry.source, entry.fallback});
  }
  return picks;
}

/// `visitor` is the guest's.
template <Identifier UserId, Identifier ItemId>
[[nodiscard]] Picks<ItemId> picks_of(const IdMap<ItemId>& items,
                                     std::span<const Recommendation> list,
                                     const Guest<UserId, ItemId>& guest, const Visitor& visitor) {
  Picks<ItemId> picks = picks_of(items, list, guest.user && visitor.user == unknown);
  for (std::size_t at = 0; at < guest.items.size(); ++at) {
    if (visitor.items[at] == unknown) picks.unknown_items.push_back(guest.items[at]);
  }
  for (std::size_t at = 0; at < guest.ratings.size(); ++at) {
    if (visitor.ratings[at].item == unknown) picks.unknown_items.push_back(guest.ratings[at].first);
  }
  return picks;
}

template <Identifier Id>
[[nodiscard]] Matches<Id> matches_of(const IdMap<Id>& map, std::span<const Similar> list) {
  Matches<Id> matches;
  matches.reserve(list.size());
  for (const Similar& entry : list) {
    matches.push_back({map[entry.neighbor], entry.similarity, entry.overlap});
  }
  return matches;
}

/// `neighbors` says whether the parts are users or items.
template <Identifier UserId, Identifier ItemId>
[[nodiscard]] Reasons<UserId, ItemId> reasons_of(const Dataset<UserId, ItemId>& data,
                                                 const Explanation& explanation, Axis neighbors) {
  Reasons<UserId, ItemId> reasons{explanation.value, explanation.base, explanation.clipping};
  for (const auto& [neighbor, similarity, rating, amount] : explanation.parts) {
    if (neighbors == Axis::users) {
      reasons.users.push_back({data.users()[neighbor], similarity, rating, amount});
    } else {
      reasons.items.push_back({data.items()[neighbor], similarity, rating, amount});
    }
  }
  return reasons;
}

/// `translate(list, its place)` for each list, which is freed as soon as it has been translated.
template <class List, class Translate>
[[nodiscard]] auto translate_each(std::vector<List> lists, Translate translate) {
  std::vector<decltype(translate(lists.front(), 0))> translated;
  translated.reserve(lists.size());
  for (List& list : lists) {
    translated.push_back(translate(std::exchange(list, {}), translated.size()));
  }
  return translated;
}

}  // namespace detail

/// The same refusal, with the hub's id in its message in place of its index.
template <Identifier UserId, Identifier ItemId>
[[nodiscard]] TooMuchWork name_hub(const TooMuchWork& error, const IdMap<UserId>& users,
                                   const IdMap<ItemId>& items) {
  const bool is_user = error.axis == Axis::users;
  std::string message = error.what();
  const std::string by_index = detail::concat(noun(error.axis), ' ', error.hub);
  const std::size_t place = message.find(by_index);
  if (place == std::string::npos || error.hub >= (is_user ? users.size() : items.size())) {
    return error;
  }
  const std::string id =
      is_user ? detail::show_id(users[error.hub]) : detail::show_id(items[error.hub]);
  message.replace(place, by_index.size(), detail::concat(noun(error.axis), ' ', id));
  return {message, error.axis, error.hub};
}

template <Identifier UserId, Identifier ItemId>
[[nodiscard]] TooMuchWork name_hub(const TooMuchWork& error, const Dataset<UserId, ItemId>& data) {
  return name_hub(error, data.users(), data.items());
}

}  // namespace nearkin
