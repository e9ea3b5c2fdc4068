#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <numeric>
#include <random>
#include <span>
#include <utility>
#include <vector>

#include "nearkin/core/execution.hpp"
#include "nearkin/data/ratings.hpp"

namespace nearkin::bench {

/// The shape of a made-up ratings matrix.
struct PowerLaw {
  Index users = 0;
  Index items = 0;
  /// The result has this many, less what the busiest users would have past a third of the items.
  std::size_t ratings = 0;
  /// An item's chance is proportional to (its rank + head)^-exponent. The exponent is not 1.
  double exponent = 1.6;
  double head = 150;
  std::uint64_t seed = 1;
};

/// MovieLens's proportions at any size: 160 ratings a user, and a catalog that grows from 3,700
/// items at 1 million ratings to 59,000 at 25 million.
[[nodiscard]] inline PowerLaw movielens_like(std::size_t ratings) {
  const auto count = static_cast<double>(ratings);
  return {.users = static_cast<Index>(std::max(count / 160, std::sqrt(count))),
          .items = static_cast<Index>(
              std::max(3700 * std::pow(count / 1e6, 0.86), 10 * std::sqrt(count) / 3)),
          .ratings = ratings};
}

namespace power_law {

/// The standard fixes its engines' output, but not its distributions'.
class Draws {
 public:
  explicit Draws(std::uint64_t seed) : engine_{seed} {}

  double uniform() { return static_cast<double>(engine_() >> 11U) * 0x1p-53; }
  double normal() {
    const double radius = std::sqrt(-2 * std::log(1 - uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }
  std::uint64_t bits() { return engine_(); }

 private:
  std::mt19937_64 engine_;
};

/// A user's or an item's leaning, and its place on a circle of tastes.
struct Character {
  double bias = 0;
  double x = 0;
  double y = 0;
};

inline Character draw_character(Draws& draws) {
  return {0.4 * draws.normal(), 0.6 * draws.normal(), 0.6 * draws.normal()};
}

/// Row offsets for log-normal degrees above a floor of an eighth of their mean.
inline std::vector<std::size_t> draw_offsets(const PowerLaw& shape, Draws& draws) {
  std::vector<double> activity(shape.users);
  for (double& share : activity) share = 1.0 / 3 + std::exp(1.3 * draws.normal());
  const double scale =
      static_cast<double>(shape.ratings) / std::accumulate(activity.begin(), activity.end(), 0.0);
  std::vector<std::size_t> offsets{0};
  for (const double share : activity) {
    const auto degree = static_cast<std::size_t>(std::lround(share * scale));
    offsets.push_back(offsets.back() + std::min<std::size_t>(degree, shape.items / 3));
  }
  return offsets;
}

/// Draws distinct items by popularity. An item's index says nothing of its rank.
class Catalog {
 public:
  Catalog(const PowerLaw& shape, Draws& draws)
      : head_{shape.head},
        power_{1 - shape.exponent},
        first_{std::pow(head_, power_)},
        last_{std::pow(head_ + shape.items, power_)},
        by_rank_(shape.items) {
    std::iota(by_rank_.begin(), by_rank_.end(), Index{0});
    for (Index rank = 1; rank < shape.items; ++rank) {
      std::swap(by_rank_[rank], by_rank_[draws.bits() % (rank + 1)]);
    }
  }

  /// Fills `items` in rising order. `taken` is all false, before and after.
  void draw(std::span<Index> items, std::vector<bool>& taken, Draws& draws) const {
    for (Index& item : items) {
      do {
        const double rank = std::pow(std::lerp(first_, last_, draws.uniform()), 1 / power_) - head_;
        item = by_rank_[std::min(static_cast<std::size_t>(rank), by_rank_.size() - 1)];
      } while (taken[item]);
      taken[item] = true;
    }
    for (const Index item : items) taken[item] = false;
    std::sort(items.begin(), items.end());
  }

 private:
  double head_;
  double power_;
  double first_;
  double last_;
  std::vector<Index> by_rank_;
};

}  // namespace power_law

/// Whole-star ratings from 1 to 5, by user. The seed settles them, whatever the thread count.
[[nodiscard]] inline SparseRows generate(const PowerLaw& shape) {
  using namespace power_law;
  Draws shared{shape.seed};
  SparseRows rows{.columns = shape.items, .offsets = draw_offsets(shape, shared)};
  rows.indices.resize(rows.offsets.back());
  rows.values.resize(rows.offsets.back());
  const Catalog catalog{shape, shared};
  std::vector<Character> items(shape.items);
  for (Character& item : items) item = draw_character(shared);

  const std::uint64_t seed = shared.bits();
  const auto fill = [&](std::size_t first_user, std::size_t last_user) {
    Draws draws{seed + first_user};
    std::vector<bool> taken(shape.items);
    for (std::size_t row = first_user; row < last_user; ++row) {
      const Character user = draw_character(draws);
      const std::size_t begin = rows.offsets[row];
      const std::size_t end = rows.offsets[row + 1];
      catalog.draw({rows.indices.data() + begin, end - begin}, taken, draws);
      for (std::size_t entry = begin; entry < end; ++entry) {
        const Character& item = items[rows.indices[entry]];
        const double liking = 3.6 + user.bias + item.bias + user.x * item.x + user.y * item.y;
        const double stars = std::round(liking + 0.8 * draws.normal());
        rows.values[entry] = static_cast<float>(std::clamp(stars, 1.0, 5.0));
      }
    }
  };
  detail::parallel_chunks({}, "generating", shape.users, 256, fill);
  return rows;
}

}  // namespace nearkin::bench
