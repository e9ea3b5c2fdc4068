#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "nearkin/models/ease/sources.hpp"

namespace nearkin::detail {

/// For each item, its number of users to the power of −`power`.
[[nodiscard]] inline std::vector<float> popularity_discounts(const Ratings& ratings, double power) {
  std::vector<float> factors(ratings.items());
  for (Index item = 0; item < ratings.items(); ++item) {
    const auto users = static_cast<double>(ratings.by_item().degree(item));
    factors[item] = static_cast<float>(users > 1 ? std::pow(users, -power) : 1);
  }
  return factors;
}

/// Adds up the weights from one item, and puts them in the order of a `NeighborGraph`.
class WeightRow {
 public:
  WeightRow(Index items, Simd simd) : simd_{simd}, sums_(items) {}

  void add(std::span<const Neighbor> weights, float factor) {
    for (const Neighbor& weight : weights) {
      sums_[weight.index] += weight.similarity * factor;
      targets_.push_back(weight.index);
    }
  }

  /// Writes the sums that are not 0, returns their number, and starts afresh.
  [[nodiscard]] Index write(std::span<Neighbor> row) {
    keys_.resize(network_size(simd_, targets_.size()));
    Index count = 0;
    for (const Index target : targets_) {
      const float sum = std::exchange(sums_[target], 0.0F);
      keys_[count] = key_of({target, sum});
      count += is_usable(sum) ? 1U : 0U;
    }
    targets_.clear();
    if (count == 0) return 0;
    const SortedKeys sorted = sort_keys(simd_, keys_.data(), count);
    for (Index rank = 0; rank < count; ++rank) row[rank] = neighbor_of(sorted[rank]);
    return count;
  }

 private:
  Simd simd_;
  std::vector<float> sums_;
  std::vector<Index> targets_;
  Buffer<Key> keys_;
};

/// `learned`, discounted, plus `options.blend` times `similar`. Both are by source.
[[nodiscard]] inline NeighborGraph blend_weights(const Ratings& ratings,
                                                 const NeighborGraph& learned,
                                                 const NeighborGraph& similar,
                                                 const EaseOptions& options) {
  std::vector<Index> room = learned.sizes;
  for (Index item = 0; item < learned.rows(); ++item) room[item] += similar.sizes[item];
  NeighborGraph blended = NeighborGraph::with_sizes(Axis::items, Cut::source, std::move(room));
  const std::vector<float> discounts = popularity_discounts(ratings, options.discount);
  const Simd simd = resolve(options.execution.simd);
  const std::size_t rows_per_task = std::max<std::size_t>(256, learned.rows() / 128);
  parallel_chunks(options.execution, "sorting weights", learned.rows(), rows_per_task,
                  [&](std::size_t first, std::size_t last) {
                    WeightRow row{learned.rows(), simd};
                    for (auto item = static_cast<Index>(first); item < last; ++item) {
                      row.add(learned[item], discounts[item]);
                      row.add(similar[item], static_cast<float>(options.blend));
                      blended.sizes[item] = row.write(blended.writable(item));
                    }
                  });
  return blended;
}

inline void set_weights(std::span<Neighbor> sources, std::span<const float> weights) {
  for (std::size_t at = 0; at < sources.size(); ++at) sources[at].similarity = weights[at];
}

/// The weights of `Ease`, by source.
template <Measure M>
[[nodiscard]] NeighborGraph learn_weights(const Ratings& ratings, const M& measure,
                                          const EaseOptions& options) {
  NeighborGraph learned = choose_sources(ratings, measure, options);
  regress_items(ratings, learned, {&options.lambda, 1}, options.execution,
                [&](Index target, std::span<const float> weights) {
                  set_weights(learned.writable(target), weights);
                });
  learned = transpose(learned, all);
  const SearchOptions search{
      .keep = options.settings().k, .limits = options.limits, .execution = options.execution};
  const NeighborGraph similar =
      options.blend > 0 ? find_neighbors(ratings, Axis::items, measure, search)
                        : NeighborGraph::with_sizes(Axis::items, Cut::source,
                                                    std::vector<Index>(ratings.items()));
  return blend_weights(ratings, learned, similar, options);
}

}  // namespace nearkin::detail
