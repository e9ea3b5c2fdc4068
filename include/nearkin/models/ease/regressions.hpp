#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "nearkin/data/ratings.hpp"
#include "nearkin/models/ease/shared_users.hpp"
#include "nearkin/neighbors/options.hpp"

namespace nearkin::detail {

/// The cost of one system, in the search's unit of work.
[[nodiscard]] inline double solver_work(double unknowns) {
  constexpr double products_per_step = 32;
  return unknowns * unknowns * unknowns / 6 / products_per_step;
}

/// The cost of one regression for each row of `sources`.
[[nodiscard]] inline double regression_work(const SparseRows& by_item,
                                            const NeighborGraph& sources) {
  double work = 0;
  for (Index target = 0; target < sources.rows(); ++target) {
    std::size_t entries = 0;
    for (const Neighbor& source : sources[target]) entries += by_item.degree(source.index);
    const double count = sources.sizes[target];
    work +=
        static_cast<double>(entries) * std::ceil(count / SharedUsers::group) + solver_work(count);
  }
  return work;
}

/// One worker's regressions of a target item on its sources.
class Regression {
 public:
  Regression(const SparseRows& by_item, std::size_t most, std::span<const double> lambdas)
      : by_item_{&by_item}, lambdas_{lambdas}, counter_{by_item}, system_{most} {}

  /// The weights of the sources, for each λ in turn. They last until the next call.
  template <class Isa>
  [[nodiscard]] NEARKIN_KERNEL std::span<const float> solve(Index target,
                                                            std::span<const Neighbor> sources) {
    if (repeats_last(target, sources)) return weights_;
    items_.clear();
    for (const Neighbor& source : sources) items_.push_back(source.index);
    items_.push_back(target);
    counter_.count(items_, system_);
    weights_.clear();
    for (const double lambda : lambdas_) {
      const auto solution = system_.solve<Isa>(sources.size(), static_cast<float>(lambda));
      weights_.insert(weights_.end(), solution.begin(), solution.end());
    }
    return weights_;
  }

 private:
  /// Items with the same users pose the same system. In a long tail, most items are such twins.
  [[nodiscard]] bool repeats_last(Index target, std::span<const Neighbor> sources) const {
    const auto are_twins = [&](Index a, Index b) {
      return a == b || std::ranges::equal((*by_item_)[a].indices, (*by_item_)[b].indices);
    };
    return items_.size() == sources.size() + 1 && are_twins(target, items_.back()) &&
           std::equal(sources.begin(), sources.end(), items_.begin(),
                      [&](const Neighbor& a, Index b) { return are_twins(a.index, b); });
  }

  const SparseRows* by_item_;
  std::span<const double> lambdas_;
  SharedUsers counter_;
  RidgeSystem system_;
  std::vector<Index> items_;
  std::vector<float> weights_;
};

/// The items that have sources, with the items of a single user side by side.
[[nodiscard]] inline std::vector<Index> regression_order(const Ratings& ratings,
                                                         const NeighborGraph& sources) {
  std::vector<Index> order;
  for (Index item = 0; item < ratings.items(); ++item) {
    if (sources.sizes[item] > 0 && ratings.by_item().degree(item) != 1) order.push_back(item);
  }
  for (const Index item : ratings.by_user().indices) {
    if (sources.sizes[item] > 0 && ratings.by_item().degree(item) == 1) order.push_back(item);
  }
  return order;
}

/// Regresses each item on its row of `sources`, once for each λ, and calls
/// `take(target, weights)` from several threads with what `Regression::solve` gives.
template <class Take>
void regress_items(const Ratings& ratings, const NeighborGraph& sources,
                   std::span<const double> lambdas, const Execution& execution, Take take) {
  const std::vector<Index> order = regression_order(ratings, sources);
  if (order.empty()) return;
  const Simd simd = resolve(execution.simd);
  const std::size_t most = *std::max_element(sources.sizes.begin(), sources.sizes.end());
  const std::size_t per_task = std::clamp<std::size_t>(order.size() / 256, 4, 256);
  const std::size_t tasks = (order.size() + per_task - 1) / per_task;
  std::vector<std::optional<Regression>> workers(worker_count(execution, tasks));
  const auto run_task = [&](std::size_t task, unsigned worker) {
    if (!workers[worker]) workers[worker].emplace(ratings.by_item(), most, lambdas);
    Regression& regression = *workers[worker];
    for (std::size_t at = task * per_task; at < std::min(order.size(), (task + 1) * per_task);
         ++at) {
      const Index target = order[at];
      const std::span<const float> weights = dispatch(simd, [&]<class Isa>(Isa) NEARKIN_KERNEL {
        return regression.template solve<Isa>(target, sources[target]);
      });
      if (!std::all_of(weights.begin(), weights.end(), [](float w) { return is_finite(w); })) {
        throw DataError{concat("the regression for item ", target, " is singular; raise lambda")};
      }
      take(target, weights);
    }
  };
  parallel_for(execution, "learning weights", tasks, static_cast<unsigned>(workers.size()),
               run_task);
}

}  // namespace nearkin::detail
