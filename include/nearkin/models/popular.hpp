#pragma once

#include <utility>

#include "nearkin/models/queries.hpp"

namespace nearkin {

/// Recommends the items that the most distinct users have; the score is their number. A list costs
/// the user's history plus the items that the filters turn down.
class Popular : public detail::ListQueries<Popular> {
 public:
  explicit Popular(const Ratings& ratings) : catalog_{Catalog::of(ratings)} {}
  /// Restores a saved model.
  explicit Popular(Catalog catalog) : catalog_{std::move(catalog)} {}

  [[nodiscard]] const Catalog& catalog() const { return catalog_; }

 private:
  friend ListQueries;

  /// It needs no history, so an unknown user is served as well as any.
  static constexpr Fallback fallback_for_unknown_user = Fallback::none;

  void offer_items(const detail::History& /*history*/, detail::ListBuilder& list,
                   detail::QueryScratch& /*scratch*/) const {
    for (const Index item : catalog_.by_popularity) {
      const auto users = static_cast<float>(catalog_.popularity[item]);
      if (users <= list.threshold()) break;
      list.offer(item, users, 0, Source::popular);
    }
  }

  Catalog catalog_;
};

}  // namespace nearkin
