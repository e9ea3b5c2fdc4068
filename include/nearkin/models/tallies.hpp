#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <span>
#include <utility>

#include "nearkin/core/lanes.hpp"
#include "nearkin/models/list_builder.hpp"
#include "nearkin/neighbors/graph.hpp"
#include "nearkin/neighbors/kernels/screen.hpp"

namespace nearkin::detail {

/// A score that overflowed is held at the largest float.
[[nodiscard]] inline float capped(float score) {
  return is_finite(score) ? score : std::numeric_limits<float>::max();
}

/// Adds up scores for items, and then offers those that are positive.
class Tallies {
 public:
  /// `additions` is how many terms will be added, at most; or any number from `items` up.
  Tallies(Index items, std::size_t additions, QueryScratch& scratch)
      : items_{items},
        lists_{additions < items / 2},
        scratch_{&scratch},
        tallies_{scratch.tallies.at_least(whole_blocks(items))},
        first_{scratch.touched.at_least(lists_ ? additions + 1 : 0)},
        next_{first_} {}

  /// Calls `term(at)`, which gives a `Neighbor` of an item and its amount, for each `at < count`.
  /// Before every eighth it calls `fetch(at)`: asking for the next row all at once would stall.
  template <class Term, class Fetch>
  NEARKIN_KERNEL void add(std::size_t count, Term term, Fetch fetch) {
    if (lists_) {
      add_terms<true>(count, term, fetch);
    } else {
      add_terms<false>(count, term, fetch);
    }
  }

  /// Adds each neighbor's similarity times `weight`. `next` is the row that will follow.
  void add(std::span<const Neighbor> row, float weight, std::span<const Neighbor> next) {
    const std::size_t paired = lists_ ? 0 : row.size() / 4 * 4;
    Tally* const tallies = tallies_;
    const auto add_four = [&](std::size_t at) NEARKIN_KERNEL {
      add_pair(tallies, row.data() + at, weight);
      add_pair(tallies, row.data() + at + 2, weight);
    };
    std::size_t done = 0;
    for (; done + 8 <= paired; done += 8) {
      prefetch(next, done);
      add_four(done);
      add_four(done + 4);
    }
    if (done < paired) add_four(done);
    add(
        row.size() - paired,
        [weight, rest = row.data() + paired](std::size_t at) {
          return Neighbor{rest[at].index, rest[at].similarity * weight};
        },
        [=](std::size_t at) NEARKIN_KERNEL { prefetch(next, paired + at); });
  }

  /// Leaves every tally cleared.
  void offer(ListBuilder& list) {
    Tally* const tallies = tallies_;
    // These tend to score highest, and would crowd out the rest.
    for (const Index item : list.seen()) {
      if (item < items_) tallies[item][0] = 0;
    }
    const std::size_t count = lists_ ? static_cast<std::size_t>(next_ - first_) : items_;
    float* const scores = scratch_->scores.at_least(count + score_block);
    if (lists_) {
      const Index* const touched = first_;
      float* const voters = scratch_->search.running.at_least(count);
#pragma GCC unroll 4
      for (std::size_t at = 0; at < count; ++at) {
        const Tally tally = std::exchange(tallies[touched[at]], Tally{});
        scores[at] = tally[0];
        voters[at] = tally[1];
      }
      offer_highest(scores, count, list,
                    [=](Index at) { return std::pair{touched[at], voters[at]}; });
    } else {
      dispatch(simd(),
               [=]<class Isa>(Isa) NEARKIN_KERNEL { copy_scores<Isa>(tallies, count, scores); });
      offer_highest(scores, count, list, [=](Index item) {
        const float voters = tallies[item][1];
        return std::pair{item, voters};
      });
      std::memset(static_cast<void*>(tallies), 0, count * sizeof(Tally));
    }
  }

 private:
  /// A tally, as one value for a vector register to load.
  using Whole [[gnu::may_alias]] = double;

  /// It serves only to move and compare scores, so every path gives the same list.
  static Simd simd() {
    static const Simd best = resolve(Simd::best);
    return best;
  }

  template <class Isa>
  NEARKIN_KERNEL static void copy_scores(const Tally* tallies, std::size_t count, float* scores) {
    using Floats = Lanes<float, Isa>;
    for (std::size_t first = 0; first < count; first += score_block) {
#pragma GCC unroll 16
      for (std::size_t step = 0; step < score_block; step += Floats::size) {
        const std::size_t at = first + step;
        Floats::load(tallies + at)
            .evens(Floats::load(tallies + at + Floats::size / 2))
            .store(scores + at);
      }
    }
  }

  /// A neighbor has a tally's shape, so two become two terms in one register.
  NEARKIN_KERNEL static void add_pair(Tally* tallies, const Neighbor* two, float weight) {
    using Floats = Lanes<float, Portable>::Native;
    using Halves = Vector<std::uint64_t, Portable::bytes>;
    using Doubles = Vector<double, Portable::bytes>;
    Halves neighbors;
    std::memcpy(&neighbors, two, sizeof neighbors);
    const Floats terms = reinterpret_cast<Floats>(neighbors >> 32U) * Floats{weight, 0, weight, 0} +
                         Floats{0, 1, 0, 1};
    auto* const first = reinterpret_cast<Whole*>(tallies + two[0].index);
    auto* const second = reinterpret_cast<Whole*>(tallies + two[1].index);
    const auto sums =
        reinterpret_cast<Doubles>(reinterpret_cast<Floats>(Doubles{*first, *second}) + terms);
    *first = sums[0];
    *second = sums[1];
  }

  template <bool Lists, class Term, class Fetch>
  NEARKIN_KERNEL void add_terms(std::size_t count, Term term, Fetch fetch) {
    Tally* const tallies = tallies_;
    Index* next = next_;
    const auto add_term = [&](std::size_t at) NEARKIN_KERNEL {
      const Neighbor amount = term(at);
      if constexpr (Lists) {
        std::uint64_t bits = 0;
        std::memcpy(&bits, tallies + amount.index, sizeof bits);
        *next = amount.index;
        next += bits == 0 ? 1 : 0;
      }
      tallies[amount.index] += Tally{amount.similarity, 1};
    };
    std::size_t at = 0;
    for (; at + 8 <= count; at += 8) {
      fetch(at);
#pragma GCC unroll 8
      for (std::size_t lane = 0; lane < 8; ++lane) add_term(at + lane);
    }
    fetch(at);
    for (; at < count; ++at) add_term(at);
    next_ = next;
  }

  /// Offers a few more than the list holds, and then more for as long as its filters leave room.
  /// `item_at(place)` gives an item and the number of its terms.
  template <class ItemAt>
  static void offer_highest(float* scores, std::size_t count, ListBuilder& list, ItemAt item_at) {
    constexpr float least_positive = std::numeric_limits<float>::min();
    std::fill_n(scores + count, score_block, 0.0F);
    for (std::size_t rank = list.room() + list.room() / 8 + 2;; rank *= 8) {
      const float least = std::max(least_positive, score_reached_by(simd(), scores, count, rank));
      for_each_reaching(simd(), scores, count, least, [&](std::span<const Index> places) {
        for (const Index place : places) {
          const auto [item, terms] = item_at(place);
          list.offer(item, capped(std::exchange(scores[place], 0.0F)), static_cast<Index>(terms),
                     Source::neighbors);
        }
      });
      if (least <= std::max(least_positive, list.threshold())) return;
    }
  }

  Index items_;
  bool lists_;  // Otherwise it is cheaper to read every item's tally.
  QueryScratch* scratch_;
  Tally* tallies_;
  Index* first_;
  Index* next_;
};

}  // namespace nearkin::detail
