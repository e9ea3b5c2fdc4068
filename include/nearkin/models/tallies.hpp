#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <span>

#include "nearkin/core/lanes.hpp"
#include "nearkin/models/list_builder.hpp"
#include "nearkin/neighbors/graph.hpp"

namespace nearkin::detail {

/// A score that overflowed is held at the largest float.
[[nodiscard]] inline float capped(float score) {
  return is_finite(score) ? score : std::numeric_limits<float>::max();
}

/// Adds up scores for items, and then offers those that are positive.
class Tallies {
 public:
  /// `additions` is how many terms will be added, at most.
  Tallies(Index items, std::size_t additions, QueryScratch& scratch)
      : items_{items},
        lists_{additions < items / 2},
        tallies_{scratch.tallies.at_least(items + block)},
        first_{scratch.touched.at_least(lists_ ? additions + 1 : 0)},
        next_{first_} {}

  /// Calls `term(at)`, which gives a `Neighbor` of an item and its amount, for each `at < count`.
  template <class Term>
  void add(std::size_t count, Term term) {
    if (lists_) {
      add_terms<true>(count, term);
    } else {
      add_terms<false>(count, term);
    }
  }

  /// Adds each neighbor's similarity times `weight`.
  void add(std::span<const Neighbor> row, float weight) {
    const std::size_t paired = lists_ ? 0 : row.size() / 2 * 2;
    add_pairs(row.data(), paired, weight);
    add(row.size() - paired, [weight, rest = row.data() + paired](std::size_t at) {
      return Neighbor{rest[at].index, rest[at].similarity * weight};
    });
  }

  /// Leaves every tally cleared.
  void offer(ListBuilder& list) {
    if (lists_) {
      offer_each({first_, next_}, list);
      return;
    }
    // Popular items tend to score well, so taking them first spares the list most insertions.
    constexpr std::size_t head_start = 64;
    const std::span<const Index> popular = list.catalog().by_popularity;
    offer_each(popular.first(std::min(head_start, popular.size())), list);
    offer_all(list);
  }

 private:
  using Floats = Lanes<float, Portable>;
  /// So many tallies are passed over at once.
  static constexpr std::size_t block = 8;

  template <bool Lists, class Term>
  void add_terms(std::size_t count, Term term) {
    Tally* const tallies = tallies_;
    Index* next = next_;
#pragma GCC unroll 4
    for (std::size_t at = 0; at < count; ++at) {
      const Neighbor amount = term(at);
      if constexpr (Lists) {
        std::uint64_t bits = 0;
        std::memcpy(&bits, tallies + amount.index, sizeof bits);
        *next = amount.index;
        next += bits == 0 ? 1 : 0;
      }
      tallies[amount.index] += Tally{amount.similarity, 1};
    }
    next_ = next;
  }

  /// A neighbor has a tally's shape, so two become two terms in one register.
  void add_pairs(const Neighbor* row, std::size_t count, float weight) const {
    using Bits = Floats::Bits;
    using Halves = Vector<double, Portable::bytes>;
    const auto tally_at = [tallies = tallies_](const Neighbor& neighbor) {
      return static_cast<void*>(tallies + neighbor.index);
    };
    const Floats::Native weights{weight, 0, weight, 0};
    const auto ones = reinterpret_cast<Bits>(Floats::Native{0, 1, 0, 1});
#pragma GCC unroll 2
    for (std::size_t at = 0; at < count; at += 2) {
      Vector<std::uint64_t, Portable::bytes> pair;
      std::memcpy(&pair, row + at, sizeof pair);
      const auto amounts = reinterpret_cast<Floats::Native>(pair >> 32U) * weights;
      void* const first = tally_at(row[at]);
      void* const second = tally_at(row[at + 1]);
      double low = 0;
      double high = 0;
      std::memcpy(&low, first, sizeof low);
      std::memcpy(&high, second, sizeof high);
      const auto sums = reinterpret_cast<Halves>(
          reinterpret_cast<Floats::Native>(Halves{low, high}) +
          reinterpret_cast<Floats::Native>(reinterpret_cast<Bits>(amounts) | ones));
      low = sums[0];
      high = sums[1];
      std::memcpy(first, &low, sizeof low);
      std::memcpy(second, &high, sizeof high);
    }
  }

  void consider(Index item, ListBuilder& list) {
    const Tally tally = tallies_[item];
    if (tally[0] < least_) return;
    list.offer(item, capped(tally[0]), static_cast<Index>(tally[1]), Source::neighbors);
    least_ = std::max(least_, list.threshold());
  }

  void offer_each(std::span<const Index> items, ListBuilder& list) {
    for (const Index item : items) {
      consider(item, list);
      tallies_[item] = Tally{};
    }
  }

  void offer_all(ListBuilder& list) {
    constexpr unsigned score_lanes = 0b0101;
    Tally* const tallies = tallies_;
    for (Index first = 0; first < items_; first += block) {
      const auto two = [&](std::size_t at) { return Floats::load(tallies + first + at); };
      const Floats best = max(max(two(0), two(2)), max(two(4), two(6)));
      if ((at_least(best, Floats{least_}) & score_lanes) == 0) continue;
      for (Index item = first; item < first + block; ++item) consider(item, list);
    }
    std::memset(static_cast<void*>(tallies), 0, items_ * sizeof(Tally));
  }

  Index items_;
  bool lists_;  // Otherwise it is cheaper to read every item's tally.
  Tally* tallies_;
  Index* first_;
  Index* next_;
  float least_ = std::numeric_limits<float>::min();
};

}  // namespace nearkin::detail
