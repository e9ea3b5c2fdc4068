#pragma once

#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "nearkin/neighbors/search.hpp"

namespace nearkin::detail {

/// Finds the neighbors of a vector that was not there at the fit. A search costs the lengths of
/// the vector's columns.
class LiveSearch {
 public:
  LiveSearch(std::shared_ptr<const Scorer> scorer, Simd simd)
      : scorer_{std::move(scorer)},
        columns_{scorer_->prepare_columns({}, {.threads = 1})},
        simd_{resolve(simd)} {}

  /// `self` is left out, and may be `unknown`.
  [[nodiscard]] std::vector<Neighbor> nearest(const VectorView& vector, std::int64_t keep,
                                              Index self, SearchScratch& scratch) const {
    std::vector<Neighbor> neighbors(at_most(keep, scorer_->rows().rows()));
    TopK top{simd_, neighbors.size() + 1, scratch};
    top.start(lowest_key(scorer_->rules()));
    scorer_->offer_neighbors(vector, columns_, top, scratch);
    top.sort();
    neighbors.resize(top.write(neighbors, self));
    return neighbors;
  }

 private:
  std::shared_ptr<const Scorer> scorer_;
  PreparedColumns columns_;
  Simd simd_;
};

}  // namespace nearkin::detail
