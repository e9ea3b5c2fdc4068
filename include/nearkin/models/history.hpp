#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "nearkin/core/error.hpp"
#include "nearkin/core/index.hpp"
#include "nearkin/core/query.hpp"
#include "nearkin/core/rank_key.hpp"
#include "nearkin/models/catalog.hpp"

namespace nearkin::detail {

/// The ratings that a query is answered from: a stored row, or a visitor's, checked and sorted.
class History {
 public:
  History(const Catalog& catalog, std::int64_t user)
      : user_{checked_or_unknown(user, catalog.ratings.users(), "user")} {
    if (user_ != unknown) ratings_ = catalog.ratings.by_user()[user_];
  }

  History(const Catalog& catalog, const Visitor& visitor) : History{catalog, visitor.user} {
    if (visitor.items.empty() && visitor.ratings.empty()) return;
    // Of several values for an item, the last in this order stands.
    std::vector<Rated> entries;
    entries.reserve(visitor.items.size() + ratings_.size() + visitor.ratings.size());
    const float liked = catalog.holds_events() ? 1 : catalog.scale.high;
    for (const Index item : visitor.items) entries.push_back({item, liked});
    for (std::size_t entry = 0; entry < ratings_.size(); ++entry) {
      entries.push_back({ratings_.indices[entry], ratings_.values[entry]});
    }
    for (const Rated& rated : visitor.ratings) {
      check_value(catalog, rated);
      entries.push_back(rated);
    }
    keep_last_of_each(catalog, entries);
    const bool unchanged = std::ranges::equal(indices_, ratings_.indices) &&
                           std::ranges::equal(values_, ratings_.values);
    if (!unchanged) ratings_ = {indices_, values_};
  }

  History(const History&) = delete;
  History& operator=(const History&) = delete;
  ~History() = default;

  /// Its `row` is `unknown` unless these are exactly a stored user's ratings.
  [[nodiscard]] const VectorView& ratings() const { return ratings_; }
  /// Who it is, even when their ratings have changed; or `unknown`.
  [[nodiscard]] Index user() const { return user_; }

 private:
  static void check_value(const Catalog& catalog, const Rated& rated) {
    if (is_valid_rating(rated.value) && (!catalog.holds_events() || rated.value > 0)) return;
    require(false, concat("the visitor's value for item ", rated.item), rated.value,
            catalog.holds_events() ? "a positive weight" : "a finite rating");
  }

  void keep_last_of_each(const Catalog& catalog, const std::vector<Rated>& entries) {
    // In falling order, these keys put items in rising order and each item's last entry first.
    std::vector<RankKey> keys;
    for (std::size_t place = 0; place < entries.size(); ++place) {
      const Index item = checked_or_unknown(entries[place].item, catalog.ratings.items(), "item");
      if (catalog.knows_item(item)) keys.push_back((RankKey{~item} << 32U) | place);
    }
    std::sort(keys.begin(), keys.end(), std::greater{});
    for (const RankKey key : keys) {
      const Rated& entry = entries[static_cast<Index>(key)];
      if (!indices_.empty() && indices_.back() == entry.item) continue;
      indices_.push_back(entry.item);
      values_.push_back(entry.value);
    }
  }

  Index user_;
  VectorView ratings_;
  std::vector<Index> indices_;
  std::vector<float> values_;
};

}  // namespace nearkin::detail
