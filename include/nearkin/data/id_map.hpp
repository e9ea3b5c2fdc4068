#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "nearkin/core/error.hpp"
#include "nearkin/core/index.hpp"
#include "nearkin/data/id_table.hpp"
#include "nearkin/data/quote.hpp"

namespace nearkin {

/// A `string_view` parameter that refuses the literal 0, which C++ would take for a null pointer.
struct TextId : std::string_view {
  template <std::convertible_to<std::string_view> Text>
    requires(!std::same_as<Text, std::nullptr_t>)
  TextId(const Text& text) : std::string_view{text} {}  // NOLINT(*-explicit-*, *-decay)
};

/// How a function takes an id: an integer by value, and text without a copy.
template <Identifier Id>
using IdView = std::conditional_t<IntegerId<Id>, Id, TextId>;

namespace detail {

/// The order of ids: integers by value; text by length and then bytes, which puts "9" before "10".
struct IdOrder {
  template <IntegerId Id>
  bool operator()(Id a, Id b) const {
    return a < b;
  }
  bool operator()(std::string_view a, std::string_view b) const {
    return a.size() != b.size() ? a.size() < b.size() : a < b;
  }
};

/// An id as a message shows it.
template <Identifier Id>
[[nodiscard]] std::string show_id(const Id& id) {
  if constexpr (IntegerId<Id>) {
    return concat(id);
  } else {
    return quote(id);
  }
}

template <Identifier UserId, Identifier ItemId>
[[nodiscard]] std::string name_pair(const UserId& user, const ItemId& item) {
  return concat("user ", show_id(user), ", item ", show_id(item));
}

}  // namespace detail

/// The host's ids and their indices. Ids are numbered in order (integers by value, text by length
/// and then bytes), so the numbering does not depend on the order of the rows. It is immutable,
/// and copies share one table.
template <Identifier Id = std::string>
class IdMap {
 public:
  IdMap() : IdMap{std::vector<Id>{}} {}

  /// Takes ids that are distinct and in order, as `ids()` gives them; throws `DataError` if not.
  explicit IdMap(std::vector<Id> ids) : table_{build(std::move(ids))} {}

  /// Takes ids in any order, with repeats.
  [[nodiscard]] static IdMap of(std::vector<Id> ids) {
    std::sort(ids.begin(), ids.end(), detail::IdOrder{});
    ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
    return IdMap{std::move(ids)};
  }

  [[nodiscard]] Index size() const { return table_->size(); }
  [[nodiscard]] bool empty() const { return size() == 0; }
  [[nodiscard]] const std::vector<Id>& ids() const { return table_->ids(); }

  /// The id at `index`, which must be below `size()`.
  [[nodiscard]] const Id& operator[](Index index) const { return ids()[index]; }

  /// The id's index, or `unknown`. Takes constant time and allocates nothing.
  [[nodiscard]] Index find(TextId id) const
    requires(!IntegerId<Id>)
  {
    return table_->find(id);
  }

  /// An integer that `Id` cannot hold is unknown; it does not wrap around to another id.
  template <IntegerId Integer>
    requires IntegerId<Id>
  [[nodiscard]] Index find(Integer id) const {
    return std::in_range<Id>(id) ? table_->find(static_cast<Id>(id)) : unknown;
  }

  /// For each of these ids, its index in `other`, or `unknown`.
  [[nodiscard]] std::vector<Index> indices_in(const IdMap& other) const {
    std::vector<Index> indices(size());
    for (Index index = 0; index < size(); ++index) indices[index] = other.find((*this)[index]);
    return indices;
  }

  /// The ids for which `keep(index)` holds.
  template <class Keep>
  [[nodiscard]] IdMap select(Keep keep) const {
    std::vector<Id> kept;
    for (Index index = 0; index < size(); ++index) {
      if (keep(index)) kept.push_back((*this)[index]);
    }
    return IdMap{std::move(kept)};
  }

  bool operator==(const IdMap& other) const { return ids() == other.ids(); }

 private:
  static std::shared_ptr<const detail::IdTable<Id>> build(std::vector<Id> ids) {
    if (ids.size() > max_dimension) {
      throw LimitExceeded{detail::concat(ids.size(), " ids are more than ", max_dimension)};
    }
    for (std::size_t at = 1; at < ids.size(); ++at) {
      if (!detail::IdOrder{}(ids[at - 1], ids[at])) {
        throw DataError{detail::concat("the id ", detail::show_id(ids[at]), " at index ", at,
                                       " is repeated or out of order")};
      }
    }
    return std::make_shared<const detail::IdTable<Id>>(std::move(ids));
  }

  std::shared_ptr<const detail::IdTable<Id>> table_;
};

namespace detail {

/// Replaces each index by `replacements[index]`.
inline void renumber(std::span<Index> indices, std::span<const Index> replacements) {
  for (Index& index : indices) index = replacements[index];
}

}  // namespace detail
}  // namespace nearkin
