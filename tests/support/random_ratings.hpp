#pragma once

#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

#include "nearkin/core/random.hpp"
#include "nearkin/core/simd.hpp"
#include "nearkin/data/ratings.hpp"

namespace nearkin::test {

struct Shape {
  Index users = 0;
  Index items = 0;
  /// The chance of an entry, for the busiest user and the most popular item.
  double density = 0.3;
  /// Both fall off as a power of their rank, which is scrambled; 0 makes them all alike.
  double skew = 0;
  /// Any number from −10 to 10, in place of 0 to 5 stars.
  bool continuous = false;
  std::uint64_t seed = 1;
};

inline Ratings random_ratings(const Shape& shape) {
  detail::Random random{shape.seed};
  const auto draw_weights = [&](Index count) {
    std::vector<double> weights(count);
    for (Index rank = 0; rank < count; ++rank) weights[rank] = std::pow(rank + 1, -shape.skew);
    random.shuffle(std::span{weights});
    return weights;
  };
  const std::vector<double> users = draw_weights(shape.users);
  const std::vector<double> items = draw_weights(shape.items);
  SparseRows rows{.columns = shape.items};
  for (const double user : users) {
    for (Index item = 0; item < shape.items; ++item) {
      if (random.unit() >= shape.density * user * items[item]) continue;
      rows.indices.push_back(item);
      rows.values.push_back(shape.continuous ? static_cast<float>(20 * random.unit() - 10)
                                             : static_cast<float>(random.below(6)));
    }
    rows.offsets.push_back(rows.indices.size());
  }
  return {std::move(rows), Axis::users};
}

/// Every kernel path that this processor can run.
inline std::vector<Simd> kernel_paths() {
  std::vector<Simd> paths;
  for (const Simd simd : {Simd::avx512, Simd::avx2, Simd::portable}) {
    if (is_supported(simd)) paths.push_back(simd);
  }
  return paths;
}

}  // namespace nearkin::test
