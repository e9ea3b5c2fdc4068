#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <utility>
#include <vector>

#include "nearkin/models/knn_engine.hpp"
#include "nearkin/recommender/named_measure.hpp"

namespace nearkin::detail {

/// Answers `similar` on both axes for a model that holds the graph of one. A list that the graph
/// cannot give, as it is of the other axis or runs past the end of a row, is searched for when it
/// is asked for. So a fit pays only for its own graph, and no list is cut short.
class SimilarSearch {
 public:
  /// No list reaches past a row's `keep` nearest.
  SimilarSearch(Knn knn, const NamedMeasure& measure, std::int64_t keep, const SearchLimits& limits)
      : knn_{std::move(knn)}, measure_{measure}, keep_{keep}, limits_{limits} {
    for (const Index size : knn_.graph().sizes) longest_ = std::max<std::size_t>(longest_, size);
  }

  [[nodiscard]] std::vector<Similar> one(Axis axis, std::int64_t index,
                                         const ListOptions& options) const {
    const Index row = checked_or_unknown(index, ratings().by(axis).rows(), noun(axis));
    if (axis == knn_.graph().axis) {
      std::vector<Similar> held = knn_.similar(row, options);
      if (row == unknown || std::cmp_equal(held.size(), options.n) || holds_all(row)) return held;
    }
    const ScratchLease scratch{pool_, options.workspace};
    const std::vector<Neighbor> found =
        row == unknown ? std::vector<Neighbor>{}
                       : searcher(axis).live.nearest(ratings().by(axis)[row], depth(options), row,
                                                     (*scratch).search);
    return list_similar(ratings().by(axis), row, found, options, *scratch);
  }

  /// One list for each user, or each item.
  [[nodiscard]] std::vector<std::vector<Similar>> every(Axis axis, const ListOptions& options,
                                                        const Execution& execution) const {
    const bool is_held =
        axis == knn_.graph().axis && (options.n <= knn_.settings().keep || ratings().size() == 0);
    // One search of all rows is many times as fast as a search for each.
    const bool at_once = !is_held && !is_filtered(options) && options.n > 0;
    NeighborGraph graph;
    if (at_once) {
      graph = search(*searcher(axis).scorer,
                     {.keep = depth(options), .limits = limits_, .execution = execution});
    }
    return lists_of_rows(
        ratings().by(axis).rows(), options, execution, [&](Index row, const ListOptions& own) {
          if (!at_once) return one(axis, row, own);
          return list_similar(ratings().by(axis), row, graph[row], own, *ScratchLease{pool_});
        });
  }

  /// `list_of(row, options)` for each row, across threads.
  template <class ListOf>
  [[nodiscard]] static std::vector<std::vector<Similar>> lists_of_rows(Index rows,
                                                                       ListOptions options,
                                                                       const Execution& execution,
                                                                       ListOf list_of) {
    options.workspace = nullptr;
    constexpr std::size_t rows_per_task = 64;
    std::vector<std::vector<Similar>> lists(rows);
    parallel_chunks(execution, "listing neighbors", rows, rows_per_task,
                    [&](std::size_t first, std::size_t last) {
                      for (auto row = static_cast<Index>(first); row < last; ++row) {
                        lists[row] = list_of(row, options);
                      }
                    });
    return lists;
  }

 private:
  struct Searcher {
    std::shared_ptr<const Scorer> scorer;
    LiveSearch live{scorer, Simd::best};
  };

  [[nodiscard]] const Ratings& ratings() const { return knn_.catalog().ratings; }

  [[nodiscard]] static bool is_filtered(const ListOptions& options) {
    return options.allow || !options.deny.empty() || options.accept;
  }

  [[nodiscard]] std::int64_t depth(const ListOptions& options) const {
    return is_filtered(options) ? keep_ : std::clamp<std::int64_t>(options.n, 1, keep_);
  }

  /// Whether a search could add nothing to the graph's row.
  [[nodiscard]] bool holds_all(Index row) const {
    const std::size_t size = knn_.graph()[row].size();
    return size < longest_ || std::cmp_greater_equal(size, keep_) || ratings().size() == 0;
  }

  /// The first call for an axis fits the measure to it, which costs a few passes over the ratings.
  [[nodiscard]] const Searcher& searcher(Axis axis) const {
    const std::scoped_lock lock{mutex_};
    auto& made = searchers_[static_cast<std::size_t>(axis)];
    if (!made) {
      const Vectors vectors{ratings(), axis, knn_.settings().baseline, {.threads = 1}};
      made = std::make_unique<const Searcher>(
          Searcher{make_scorer(measure_, vectors, knn_.settings().rules)});
    }
    return *made;
  }

  Knn knn_;
  NamedMeasure measure_;
  std::int64_t keep_;
  SearchLimits limits_;
  std::size_t longest_ = 0;
  mutable WorkspacePool pool_;
  mutable std::mutex mutex_;
  mutable std::array<std::unique_ptr<const Searcher>, 2> searchers_;
};

}  // namespace nearkin::detail
