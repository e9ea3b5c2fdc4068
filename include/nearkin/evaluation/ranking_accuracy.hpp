#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "nearkin/core/statistics.hpp"
#include "nearkin/data/ratings.hpp"
#include "nearkin/evaluation/concepts.hpp"
#include "nearkin/evaluation/list_metrics.hpp"
#include "nearkin/evaluation/split.hpp"

namespace nearkin {

struct RankingTestOptions {
  /// The length of each list.
  std::int64_t n = 10;
  /// The least value of a relevant test item. Unset, every test item is relevant.
  std::optional<double> relevant{};
  /// Leaves training items unmasked, for data in which people buy the same thing again.
  bool include_seen = false;
  /// Asks the model to fill a short list with popular items.
  bool fill = false;
  Execution execution{};
};

/// The metrics over the users who have a relevant test item.
struct RankingScores : ListMetrics<Summary> {
  std::size_t users = 0;
  /// The share of the items with a training entry that are in some list.
  double coverage = 0;
  /// The share of the listed entries that were fallbacks.
  double fallbacks = 0;
  /// The share of the relevant items that no list may hold, as their user has them in training too.
  double masked = 0;

  bool operator==(const RankingScores&) const = default;
};

/// Users and their relevant test items, ready to put to any number of models. The test side may
/// have more users and items than the training side.
class RankingTest {
 public:
  using List = std::vector<Recommendation>;

  /// Throws `DataError` if no test item is relevant.
  RankingTest(Ratings train, const Ratings& test, RankingTestOptions options = {})
      : train_{std::move(train)},
        items_{std::max(train_.items(), test.items())},
        options_{std::move(options)} {
    detail::require(options_.n >= 1, "n", options_.n, "at least 1");
    const double least = options_.relevant.value_or(-max_rating);
    detail::require(detail::is_valid_rating(least), "relevant", least, "a finite rating");
    if (test.size() == 0) throw DataError{"the test side is empty"};
    // As floats, since a rating of 4.1 is held as a float that lies below the double 4.1.
    for (Index user = 0; user < test.users(); ++user) {
      add(test.by_user()[user], static_cast<float>(least));
    }
    if (users_.empty()) {
      throw DataError{detail::concat("no test item is relevant: the least relevant value is ",
                                     least, ", and the highest is ", test.range().high)};
    }
  }

  /// The users who have a relevant item, in rising order.
  [[nodiscard]] std::span<const Index> users() const { return users_; }

  /// The model's list for each of `users()`, across threads.
  template <Lister Model>
  [[nodiscard]] std::vector<List> recommend(const Model& model) const {
    std::vector<Index> asked = users_;
    for (Index& user : asked) user = detail::within(user, train_.users());
    const ListOptions wanted{
        .n = options_.n, .include_seen = options_.include_seen, .fill = options_.fill};
    if constexpr (BatchLister<Model>) {
      return model.recommend_batch(std::span<const Index>{asked}, wanted, options_.execution);
    } else {
      constexpr std::size_t lists_per_task = 16;
      std::vector<List> lists(asked.size());
      detail::parallel_chunks(options_.execution, "recommending", asked.size(), lists_per_task,
                              [&](std::size_t first, std::size_t last) {
                                for (std::size_t at = first; at < last; ++at) {
                                  lists[at] = masked_list(model, asked[at], wanted);
                                }
                              });
      return lists;
    }
  }

  /// The metrics of each user's list, for a paired comparison of two models. Throws `DataError` for
  /// a list that repeats an item, or holds a masked one or one outside the catalog.
  [[nodiscard]] std::vector<ListMetrics<double>> score_each(std::span<const List> lists) const {
    detail::require(lists.size() == users_.size(), "the number of lists", lists.size(),
                    detail::concat(users_.size(), ", one a test user"));
    std::vector<ListMetrics<double>> metrics(lists.size());
    std::vector<Mark> marks(items_);
    for (std::size_t at = 0; at < lists.size(); ++at) metrics[at] = measure(at, lists[at], marks);
    return metrics;
  }

  /// Scores the first `n` entries of one list for each of `users()`.
  [[nodiscard]] RankingScores score(std::span<const List> lists) const {
    using Metrics = ListMetrics<double>;
    const std::vector<Metrics> each = score_each(lists);
    const auto over_users = [&](double Metrics::* metric) {
      std::vector<double> values(each.size());
      for (std::size_t at = 0; at < each.size(); ++at) values[at] = each[at].*metric;
      return *summarize(values);
    };
    RankingScores scores{{over_users(&Metrics::precision), over_users(&Metrics::recall),
                          over_users(&Metrics::ndcg), over_users(&Metrics::map),
                          over_users(&Metrics::mrr), over_users(&Metrics::hit_rate)}};
    scores.users = users_.size();
    scores.masked = detail::share(masked_, relevant_.size());
    add_shares(lists, scores);
    return scores;
  }

 private:
  /// What an item is to one user. A mark left for another user means nothing, so none is cleared.
  struct Mark {
    Index user = unknown;
    enum Role : std::uint8_t { relevant, masked, listed } role = listed;
  };

  [[nodiscard]] std::span<const Index> masked_items(Index user) const {
    if (options_.include_seen || user >= train_.users()) return {};
    return train_.by_user()[user].indices;
  }

  [[nodiscard]] std::span<const Recommendation> head(const List& list) const {
    return {list.data(), detail::at_most(options_.n, list.size())};
  }

  void add(const VectorView& row, float least) {
    const std::span<const Index> masked = masked_items(row.row);
    for (std::size_t at = 0; at < row.size(); ++at) {
      if (row.values[at] < least) continue;
      relevant_.push_back(row.indices[at]);
      if (std::binary_search(masked.begin(), masked.end(), row.indices[at])) ++masked_;
    }
    if (relevant_.size() == offsets_.back()) return;
    users_.push_back(row.row);
    offsets_.push_back(relevant_.size());
  }

  [[nodiscard]] Recommendation as_entry(const Recommendation& entry) const { return entry; }
  [[nodiscard]] Recommendation as_entry(std::integral auto item) const {
    return {.item =
                detail::checked_index(static_cast<std::int64_t>(item), items_, "a listed item")};
  }

  template <class Model>
  [[nodiscard]] List masked_list(const Model& model, Index user, ListOptions wanted) const {
    const std::span<const Index> masked = masked_items(user);
    const std::size_t length = detail::at_most(options_.n, items_);
    wanted.n = static_cast<std::int64_t>(std::min<std::size_t>(length + masked.size(), items_));
    List list;
    for (const auto& given : model.recommend(user, wanted)) {
      if (list.size() == length) break;
      const Recommendation entry = as_entry(given);
      if (!std::binary_search(masked.begin(), masked.end(), entry.item)) list.push_back(entry);
    }
    return list;
  }

  /// Marks the item as listed, and says whether it is relevant.
  static bool take(Index user, Index item, std::vector<Mark>& marks) {
    const auto refuse = [&](std::string_view why) {
      throw DataError{detail::concat("the list for user ", user, " holds item ", item, why)};
    };
    if (item >= marks.size()) refuse(", which is outside the catalog");
    const Mark mark = std::exchange(marks[item], {user, Mark::listed});
    if (mark.user != user) return false;
    if (mark.role == Mark::listed) refuse(" twice");
    if (mark.role == Mark::masked) refuse(", which the user has in training");
    return true;
  }

  [[nodiscard]] ListMetrics<double> measure(std::size_t place, const List& list,
                                            std::vector<Mark>& marks) const {
    const Index user = users_[place];
    const auto relevant =
        std::span{relevant_}.subspan(offsets_[place], offsets_[place + 1] - offsets_[place]);
    for (const Index item : relevant) marks[item] = {user, Mark::relevant};
    for (const Index item : masked_items(user)) marks[item] = {user, Mark::masked};

    detail::Hits hits;
    std::size_t rank = 0;
    for (const Recommendation& entry : head(list)) {
      ++rank;
      if (take(user, entry.item, marks)) hits.add(rank);
    }
    return hits.metrics(options_.n == all ? items_ : static_cast<std::size_t>(options_.n),
                        relevant.size());
  }

  void add_shares(std::span<const List> lists, RankingScores& scores) const {
    std::vector<bool> is_listed(items_);
    std::size_t entries = 0;
    std::size_t fallbacks = 0;
    for (const List& list : lists) {
      for (const Recommendation& entry : head(list)) {
        is_listed[entry.item] = true;
        ++entries;
        if (entry.is_fallback()) ++fallbacks;
      }
    }
    std::size_t trained = 0;
    std::size_t covered = 0;
    for (Index item = 0; item < train_.items(); ++item) {
      if (train_.by_item().degree(item) == 0) continue;
      ++trained;
      if (is_listed[item]) ++covered;
    }
    scores.coverage = detail::share(covered, trained);
    scores.fallbacks = detail::share(fallbacks, entries);
  }

  Ratings train_;
  Index items_;
  RankingTestOptions options_;
  std::vector<Index> users_;
  // The relevant items of `users_[i]` lie from `offsets_[i]` to `offsets_[i + 1]`.
  std::vector<std::size_t> offsets_{0};
  std::vector<Index> relevant_;
  std::size_t masked_ = 0;
};

/// Scores a model that was fitted on `split.train` by its lists, over the whole catalog.
template <Lister Model>
[[nodiscard]] RankingScores evaluate_ranking(const Model& model, const Split& split,
                                             const RankingTestOptions& options = {}) {
  const RankingTest test{split.train, split.test, options};
  return test.score(test.recommend(model));
}

}  // namespace nearkin
