#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "nearkin/core/query.hpp"
#include "nearkin/core/results.hpp"
#include "nearkin/data/id_map.hpp"

// The queries and results of core/, with the host's ids in place of indices.

namespace nearkin {

/// An integer id as a parameter. One that `Id` cannot hold is unknown, and does not wrap around.
template <IntegerId Id>
struct NumberId {
  template <IntegerId Integer>
  NumberId(Integer id)  // NOLINT(*-explicit-*)
      : value{std::in_range<Id>(id) ? std::optional{static_cast<Id>(id)} : std::nullopt} {}

  std::optional<Id> value;
};

namespace detail {

template <class Id>
struct IdParameter : std::type_identity<TextId> {};
template <IntegerId Id>
struct IdParameter<Id> : std::type_identity<NumberId<Id>> {};

}  // namespace detail

/// How a query takes an id: any integer, or any text without a copy.
template <Identifier Id>
using IdArgument = typename detail::IdParameter<Id>::type;

/// Someone to answer for without a refit: a new user, an anonymous cart, or a known user together
/// with what they did since the fit. See `Visitor`.
template <Identifier UserId = std::string, Identifier ItemId = UserId>
struct Guest {
  /// Whose stored history to start from.
  std::optional<UserId> user{};
  /// Items with no rating, such as a cart.
  std::vector<ItemId> items{};
  /// Ratings, or event weights. A later one replaces an earlier or stored one.
  std::vector<std::pair<ItemId, double>> ratings{};
};

/// What a list may hold. Every filter applies before the list is cut to `n`, and to fallbacks too.
/// An unknown id in a filter matches nothing.
template <Identifier Id = std::string>
struct Filter {
  std::int64_t n = ListOptions{}.n;
  /// If set, nothing else is listed; so an empty vector gives an empty list.
  std::optional<std::vector<Id>> allow{};
  std::vector<Id> deny{};
  /// Asked only about candidates that could make the list. A batch calls it from many threads.
  std::function<bool(const Id&)> accept{};
  /// Lets the user's own items be recommended.
  bool include_seen = false;
  /// Fills a short list of recommendations with popular items, marked as fallbacks.
  bool fill = false;
  /// The caller's scratch space for a single query, in place of the model's own.
  Workspace* workspace = nullptr;
};

/// One recommended item. Scores compare only among picks of one list that have the same source.
template <Identifier ItemId = std::string>
struct Pick {
  ItemId item{};
  float score = 0;
  Index neighbors = 0;
  Source source = Source::neighbors;
  Fallback fallback = Fallback::none;

  [[nodiscard]] bool is_fallback() const { return fallback != Fallback::none; }
  bool operator==(const Pick&) const = default;
};

/// A list, best first, and the ids of the query that the model does not know.
template <Identifier ItemId = std::string>
struct Picks : std::vector<Pick<ItemId>> {
  bool unknown_user = false;
  /// Of a guest's items and ratings; they were passed over.
  std::vector<ItemId> unknown_items{};

  bool operator==(const Picks&) const = default;
};

/// One of the nearest users to a user, or items to an item.
template <Identifier Id = std::string>
struct Match {
  Id neighbor{};
  float similarity = 0;
  /// How many entries the two share; 0 from a model that holds no histories.
  Index overlap = 0;

  bool operator==(const Match&) const = default;
};

/// The nearest first.
template <Identifier Id = std::string>
struct Matches : std::vector<Match<Id>> {
  /// Whether the list is empty because the model does not know the id that was asked about.
  bool unknown = false;

  bool operator==(const Matches&) const = default;
};

/// What one neighbor adds to a prediction or a score.
template <Identifier Id = std::string>
struct Reason {
  Id neighbor{};
  float similarity = 0;
  /// The rating, or the event's weight, that the neighbor brings.
  float rating = 0;
  float amount = 0;
};

/// `base`, the amounts of all the reasons and `clipping` add up to `value`, to rounding. The
/// largest amount comes first, whatever its sign.
template <Identifier UserId = std::string, Identifier ItemId = UserId>
struct Reasons {
  float value = 0;
  /// The center that a prediction starts from; 0 for a sum; all of it in a model with no neighbors.
  float base = 0;
  float clipping = 0;
  /// Item-item: the user's own items.
  std::vector<Reason<ItemId>> items{};
  /// User-user: the users who have the item.
  std::vector<Reason<UserId>> users{};
};

}  // namespace nearkin
