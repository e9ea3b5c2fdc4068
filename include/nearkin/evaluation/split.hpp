#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "nearkin/core/error.hpp"
#include "nearkin/core/index.hpp"
#include "nearkin/core/numbers.hpp"
#include "nearkin/core/random.hpp"
#include "nearkin/data/ratings.hpp"

namespace nearkin {

/// Two matrices of one shape that add up to the one that was split.
struct Split {
  Ratings train;
  Ratings test;
};

struct HoldoutOptions {
  /// The share of the ratings that are held out for the test.
  double fraction = 0.2;
  std::uint64_t seed = 0;
};

struct UserHoldoutOptions {
  /// The share of each tested user's ratings that are held out.
  double fraction = 0.2;
  /// The most users to test.
  std::int64_t max_users = all;
  std::uint64_t seed = 0;
};

struct FoldOptions {
  std::int64_t count = 5;
  std::uint64_t seed = 0;
};

namespace detail {

/// Chooses exactly `wanted` of `count` things that go by in turn, each subset being as likely.
class Selection {
 public:
  Selection(std::size_t wanted, std::size_t count) : wanted_{wanted}, left_{count} {}

  [[nodiscard]] bool takes_next(Random& random) {
    const bool taken = random.below(left_--) < wanted_;
    wanted_ -= taken ? 1 : 0;
    return taken;
  }

 private:
  std::size_t wanted_;
  std::size_t left_;
};

/// Sends to the test side the entries of `by_user()` whose label is `tested`.
template <class Label>
[[nodiscard]] Split split_by_label(const Ratings& ratings, const std::vector<Label>& labels,
                                   Label tested) {
  const SparseRows& rows = ratings.by_user();
  const auto side = [&](bool is_test, std::size_t size) {
    SparseRows kept{.columns = rows.columns, .offsets = rows.offsets};
    // Every entry is written and only some are kept, as a branch here would be a coin toss.
    kept.indices.resize(size + 1);
    kept.values.resize(size + 1);
    std::size_t next = 0;
    for (Index user = 0; user < rows.rows(); ++user) {
      for (std::size_t at = rows.offsets[user], end = rows.offsets[user + 1]; at < end; ++at) {
        kept.indices[next] = rows.indices[at];
        kept.values[next] = rows.values[at];
        next += static_cast<std::size_t>((labels[at] == tested) == is_test);
      }
      kept.offsets[user + 1] = next;
    }
    kept.indices.pop_back();
    kept.values.pop_back();
    return Ratings{std::move(kept), Axis::users, ratings.feedback()};
  };
  const auto test_size = static_cast<std::size_t>(std::count(labels.begin(), labels.end(), tested));
  return {side(false, labels.size() - test_size), side(true, test_size)};
}

inline void require_fraction(double fraction) {
  require(is_finite(fraction) && fraction > 0 && fraction < 1, "the hold-out fraction", fraction,
          "a number above 0 and below 1");
}

[[nodiscard]] inline std::size_t rounded_share(double fraction, std::size_t count) {
  return static_cast<std::size_t>(std::llround(fraction * static_cast<double>(count)));
}

}  // namespace detail

/// Holds out round(fraction · size) ratings, chosen at random. Throws `DataError` if that leaves a
/// side empty. Costs O(ratings).
[[nodiscard]] inline Split holdout(const Ratings& ratings, const HoldoutOptions& options = {}) {
  detail::require_fraction(options.fraction);
  const std::size_t wanted = detail::rounded_share(options.fraction, ratings.size());
  if (wanted == 0 || wanted == ratings.size()) {
    throw DataError{detail::concat("holding out ", options.fraction, " of ", ratings.size(),
                                   " ratings leaves the ", wanted == 0 ? "test" : "training",
                                   " side empty")};
  }
  detail::Random random{options.seed};
  detail::Selection selection{wanted, ratings.size()};
  std::vector<std::uint8_t> held(ratings.size());
  for (std::uint8_t& label : held) label = selection.takes_next(random) ? 1 : 0;
  return detail::split_by_label(ratings, held, std::uint8_t{1});
}

/// Picks up to `max_users` of the users who have two ratings or more, and holds out
/// round(fraction · degree) of each one's, but at least one and never all. Everyone else's ratings
/// stay in training. Throws `DataError` if no user has two. Costs O(ratings).
[[nodiscard]] inline Split holdout_per_user(const Ratings& ratings,
                                            const UserHoldoutOptions& options = {}) {
  detail::require_fraction(options.fraction);
  detail::require(options.max_users >= 1, "max_users", options.max_users, "at least 1");
  const SparseRows& rows = ratings.by_user();
  std::vector<Index> eligible;
  for (Index user = 0; user < rows.rows(); ++user) {
    if (rows.degree(user) >= 2) eligible.push_back(user);
  }
  if (eligible.empty()) {
    throw DataError{"no user has two ratings, so a hold-out by user leaves the test side empty"};
  }
  detail::Random random{options.seed};
  detail::Selection users{detail::at_most(options.max_users, eligible.size()), eligible.size()};
  std::vector<std::uint8_t> held(ratings.size());
  for (const Index user : eligible) {
    if (!users.takes_next(random)) continue;
    const std::size_t degree = rows.degree(user);
    const std::size_t share = detail::rounded_share(options.fraction, degree);
    detail::Selection entries{std::clamp<std::size_t>(share, 1, degree - 1), degree};
    for (std::uint8_t& label : std::span{held}.subspan(rows.offsets[user], degree)) {
      label = entries.takes_next(random) ? 1 : 0;
    }
  }
  return detail::split_by_label(ratings, held, std::uint8_t{1});
}

/// Deals the ratings at random into folds whose sizes differ by one at most. It holds 4 bytes a
/// rating, and builds a fold's `Split` when asked, in O(ratings).
class Folds {
 public:
  /// Throws `DataError` if there are fewer ratings than folds.
  explicit Folds(Ratings ratings, const FoldOptions& options = {})
      : ratings_{std::move(ratings)},
        count_{checked_count(options.count, ratings_.size())},
        labels_(ratings_.size()) {
    for (std::size_t at = 0; at < labels_.size(); ++at) {
      labels_[at] = static_cast<Index>(at % count_);
    }
    detail::Random{options.seed}.shuffle(std::span{labels_});
  }

  [[nodiscard]] Index size() const { return count_; }

  /// Tests on this fold, from 0, and trains on the others.
  [[nodiscard]] Split operator[](std::int64_t fold) const {
    return detail::split_by_label(ratings_, labels_, detail::checked_index(fold, count_, "fold"));
  }

 private:
  static Index checked_count(std::int64_t count, std::size_t ratings) {
    detail::require(count >= 2 && count <= max_dimension, "the number of folds", count,
                    "2 to 2147483647");
    if (std::cmp_greater(count, ratings)) {
      throw DataError{
          detail::concat(count, " folds of ", ratings, " ratings leave a test side empty")};
    }
    return static_cast<Index>(count);
  }

  Ratings ratings_;
  Index count_;
  std::vector<Index> labels_;
};

}  // namespace nearkin
