#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace nearkin {

/// The metrics of one list, with binary gains; or their summaries over users. Below, a list of `n`
/// places hits h of a user's R relevant items, at ranks counted from 1.
template <class Value>
struct ListMetrics {
  Value precision{};  ///< h / n, however short the list is.
  Value recall{};     ///< h / R.
  Value ndcg{};       ///< Σ 1 / log₂(rank + 1) over the hits, over the most that it could be.
  Value map{};        ///< Σ (hits so far / rank) over the hits, over min(n, R).
  Value mrr{};        ///< 1 / the rank of the first hit, or 0.
  Value hit_rate{};   ///< 1 if there is a hit, or 0.

  bool operator==(const ListMetrics&) const = default;
};

namespace detail {

/// 0 for an empty whole.
[[nodiscard]] inline double share(std::size_t part, std::size_t whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

/// The relevant entries of one list.
class Hits {
 public:
  /// Ranks count from 1, and come in rising order.
  void add(std::size_t rank) {
    if (++count_ == 1) first_rank_ = rank;
    gain_ += discount(rank);
    precisions_ += share(count_, rank);
  }

  [[nodiscard]] ListMetrics<double> metrics(std::size_t places, std::size_t relevant) const {
    if (count_ == 0) return {};
    const std::size_t most_hits = std::min(places, relevant);
    double most_gain = 0;
    for (std::size_t rank = 1; rank <= most_hits; ++rank) most_gain += discount(rank);
    return {.precision = share(count_, places),
            .recall = share(count_, relevant),
            .ndcg = gain_ / most_gain,
            .map = precisions_ / static_cast<double>(most_hits),
            .mrr = share(1, first_rank_),
            .hit_rate = 1};
  }

 private:
  static double discount(std::size_t rank) { return 1 / std::log2(static_cast<double>(rank + 1)); }

  std::size_t count_ = 0;
  std::size_t first_rank_ = 0;
  double gain_ = 0;
  double precisions_ = 0;
};

}  // namespace detail
}  // namespace nearkin
