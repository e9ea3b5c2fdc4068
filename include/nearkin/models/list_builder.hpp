#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include "nearkin/core/error.hpp"
#include "nearkin/core/query.hpp"
#include "nearkin/core/rank_key.hpp"
#include "nearkin/core/results.hpp"
#include "nearkin/core/workspace.hpp"
#include "nearkin/models/catalog.hpp"

namespace nearkin::detail {

/// Says whether a list may hold an index. Setting it up costs the filters' own sizes.
class ListFilter {
 public:
  /// `count` is the number of items, or users, that could be listed.
  ListFilter(const ListOptions& options, std::span<const Index> seen, Index count,
             QueryScratch& scratch)
      : options_{&options},
        seen_{options.include_seen ? std::span<const Index>{} : seen},
        count_{count},
        marks_{scratch.marks.at_least(count)},
        admitted_{options.allow ? allowed : unmarked} {
    require(options.n >= 0, "n", options.n, "0 or more");
    for (const Index index : allow_list()) (void)checked_or_unknown(index, count, "an allowed id");
    for (const Index index : options.deny) (void)checked_or_unknown(index, count, "a denied id");
    mark_all(allowed, barred);
  }
  ListFilter(const ListFilter&) = delete;
  ListFilter& operator=(const ListFilter&) = delete;
  ~ListFilter() { mark_all(unmarked, unmarked); }

  [[nodiscard]] bool admits(Index index) const {
    return marks_[index] == admitted_ && (!options_->accept || options_->accept(index));
  }

  /// Those that are barred for being in the history.
  [[nodiscard]] std::span<const Index> seen() const { return seen_; }

 private:
  static constexpr std::uint8_t unmarked = 0;
  static constexpr std::uint8_t allowed = 1;
  static constexpr std::uint8_t barred = 2;

  [[nodiscard]] std::span<const Index> allow_list() const {
    return options_->allow ? *options_->allow : std::span<const Index>{};
  }

  void mark_all(std::uint8_t on_allowed, std::uint8_t on_barred) {
    mark(allow_list(), on_allowed);
    mark(options_->deny, on_barred);
    mark(seen_, on_barred);
  }

  void mark(std::span<const Index> indices, std::uint8_t value) const {
    for (const Index index : indices) {
      if (index < count_) marks_[index] = value;
    }
  }

  const ListOptions* options_;
  std::span<const Index> seen_;
  Index count_;
  std::uint8_t* marks_;
  std::uint8_t admitted_;
};

/// Keeps the best `n` of the items that a model offers and the filters admit.
class ListBuilder {
 public:
  ListBuilder(const Catalog& catalog, const ListOptions& options, std::span<const Index> seen,
              QueryScratch& scratch)
      : catalog_{&catalog},
        filter_{options, seen, catalog.ratings.items(), scratch},
        room_{at_most(options.n, catalog.ratings.items())} {
    list_.reserve(std::min(room_, usual_length));
  }

  [[nodiscard]] const Catalog& catalog() const { return *catalog_; }

  [[nodiscard]] std::span<const Index> seen() const { return filter_.seen(); }
  [[nodiscard]] std::size_t room() const { return room_; }

  /// No item that scores below this can make the list any more.
  [[nodiscard]] float threshold() const { return threshold_; }

  /// Offer each item once at most, with a finite score.
  void offer(Index item, float score, Index neighbors, Source source) {
    if (score >= threshold_ && filter_.admits(item)) insert({item, score, neighbors, source});
  }

  /// Ends the offers.
  void sort() { std::sort_heap(list_.begin(), list_.end(), is_better); }

  /// After `sort`: adds the most popular items that the list lacks, scored by their users.
  void fill(Fallback why) {
    if (list_.size() >= room_) return;
    std::vector<RankKey> listed;
    listed.reserve(list_.size());
    for (const Recommendation& entry : list_) listed.push_back(entry.item);
    std::sort(listed.begin(), listed.end(), std::greater{});
    for (const Index item : catalog_->by_popularity) {
      if (list_.size() >= room_) break;
      if (std::binary_search(listed.begin(), listed.end(), item, std::greater{})) continue;
      if (!filter_.admits(item)) continue;
      list_.push_back(
          {item, static_cast<float>(catalog_->popularity[item]), 0, Source::popular, why});
    }
  }

  [[nodiscard]] std::vector<Recommendation> take() { return std::move(list_); }

 private:
  static constexpr std::size_t usual_length = 100;

  static constexpr auto is_better = [](const Recommendation& a, const Recommendation& b) {
    return rank_key(a.score, a.item) > rank_key(b.score, b.item);
  };

  /// The list is a heap with its worst entry in front.
  void insert(const Recommendation& entry) {
    if (list_.size() == room_) {
      if (room_ == 0 || !is_better(entry, list_.front())) return;
      std::pop_heap(list_.begin(), list_.end(), is_better);
      list_.pop_back();
    }
    list_.push_back(entry);
    std::push_heap(list_.begin(), list_.end(), is_better);
    if (list_.size() == room_) threshold_ = list_.front().score;
  }

  const Catalog* catalog_;
  ListFilter filter_;
  std::size_t room_;
  float threshold_ = std::numeric_limits<float>::lowest();
  std::vector<Recommendation> list_;
};

}  // namespace nearkin::detail
