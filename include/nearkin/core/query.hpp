#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "nearkin/core/index.hpp"

namespace nearkin {

class Workspace;

/// A user and an item to predict a rating for. Either may be `unknown`.
struct Pair {
  Index user = 0;
  Index item = 0;
};

struct Rated {
  Index item = 0;
  float value = 0;
};

/// Someone to answer for without a refit: a new user, an anonymous cart, or a known user together
/// with what they did since the fit. Items that are `unknown` are passed over.
struct Visitor {
  /// Whose stored history to start from.
  Index user = unknown;
  /// Items with no rating, such as a cart. Each counts as one event, or as the top of the scale,
  /// unless the history or `ratings` has a value for it.
  std::vector<Index> items{};
  /// Ratings, or event weights. A later one replaces an earlier or stored one.
  std::vector<Rated> ratings{};
};

/// What a list may hold. Every filter applies before the list is cut to `n`, and to fallbacks too.
struct ListOptions {
  std::int64_t n = 10;
  /// If set, nothing else is listed; so an empty one gives an empty list.
  std::optional<std::vector<Index>> allow{};
  std::vector<Index> deny{};
  /// Asked only about candidates that could make the list. A batch calls it from many threads.
  std::function<bool(Index)> accept{};
  /// Lets the user's own items be recommended.
  bool include_seen = false;
  /// Fills a short list with popular items, marked as fallbacks.
  bool fill = false;
  /// The caller's scratch space for a single query, in place of the model's own.
  Workspace* workspace = nullptr;
};

}  // namespace nearkin
