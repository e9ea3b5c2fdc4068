#pragma once

#include <Eigen/SparseCore>
#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <numeric>
#include <utility>

#include "nearkin/core/error.hpp"
#include "nearkin/core/index.hpp"
#include "nearkin/core/numbers.hpp"
#include "nearkin/data/sparse_rows.hpp"

namespace nearkin {

/// What a stored value means.
enum class Feedback : std::uint8_t {
  ratings,  ///< A place on a scale, where low is dislike.
  events,   ///< The positive weight of a click or a purchase.
};

/// The ends of a rating scale.
struct Scale {
  float low = 0;
  float high = 0;

  bool operator==(const Scale&) const = default;
};

/// The largest size of a rating. Sums of its cubes still fit a float.
inline constexpr double max_rating = 1e9;

namespace detail {

[[nodiscard]] inline bool is_valid_rating(double value) {
  return is_finite(value) && std::abs(value) <= max_rating;
}

[[noreturn]] inline void refuse_rating(double value, std::string_view place) {
  throw DataError{concat("the value at ", place, " is ", value,
                         "; expected a finite number between -", max_rating, " and ", max_rating)};
}

}  // namespace detail

/// A users × items matrix, held by user and by item. Missing means not stored: a stored 0 is a
/// rating. It is immutable, and copies share one set of arrays, 16 bytes a rating.
class Ratings {
 public:
  /// Copies any sparse Eigen matrix, map or expression, in either storage order. Values are held as
  /// `float`. Throws `DataError` for one that is not finite or is beyond `max_rating`.
  template <class Derived>
  explicit Ratings(const Eigen::SparseMatrixBase<Derived>& matrix,
                   Feedback feedback = Feedback::ratings)
      : Ratings{copy_outer_vectors(matrix.derived()), outer_axis<Derived>, feedback} {}

  /// Takes rows that are users, or items, as `axis` says. Checks every offset, index and value.
  Ratings(SparseRows rows, Axis axis, Feedback feedback = Feedback::ratings)
      : data_{build(std::move(rows), axis, feedback)} {
    data_->sort_by_item();
  }

  /// Takes users, and sorts them by item only when that is first asked for. A loaded item-item
  /// model may never ask.
  [[nodiscard]] static Ratings deferred(SparseRows users, Feedback feedback) {
    return Ratings{build(std::move(users), Axis::users, feedback)};
  }

  [[nodiscard]] Index users() const { return by_user().rows(); }
  [[nodiscard]] Index items() const { return by_user().columns; }
  [[nodiscard]] Index count(Axis axis) const { return axis == Axis::users ? users() : items(); }
  /// The number of stored ratings.
  [[nodiscard]] std::size_t size() const { return by_user().entries(); }

  [[nodiscard]] const SparseRows& by_user() const { return data_->by_user; }
  [[nodiscard]] const SparseRows& by_item() const {
    if (!data_->has_by_item.load(std::memory_order_acquire)) data_->sort_by_item();
    return data_->by_item;
  }
  [[nodiscard]] const SparseRows& by(Axis axis) const {
    return axis == Axis::users ? by_user() : by_item();
  }

  [[nodiscard]] Feedback feedback() const { return data_->feedback; }
  /// The mean of all ratings; 0 when there are none.
  [[nodiscard]] double mean() const { return data_->mean; }
  /// The lowest and the highest rating; 0 and 0 when there are none.
  [[nodiscard]] Scale range() const { return data_->range; }

 private:
  struct Data {
    SparseRows by_user;
    mutable SparseRows by_item;
    mutable std::atomic<bool> has_by_item = false;
    mutable std::mutex mutex;
    Feedback feedback = Feedback::ratings;
    double mean = 0;
    Scale range;

    [[gnu::noinline]] void sort_by_item() const {
      const std::scoped_lock lock{mutex};
      if (has_by_item) return;
      by_item = detail::transpose(by_user);
      has_by_item = true;
    }
  };

  explicit Ratings(std::shared_ptr<const Data> data) : data_{std::move(data)} {}

  template <class Matrix>
  static constexpr Axis outer_axis =
      (Eigen::internal::evaluator<Matrix>::Flags & Eigen::RowMajorBit) != 0 ? Axis::users
                                                                            : Axis::items;

  static std::string place(Axis axis, std::int64_t outer, std::int64_t inner) {
    if (axis == Axis::items) std::swap(outer, inner);
    return detail::concat("user ", outer, ", item ", inner);
  }

  template <class Matrix>
  static SparseRows copy_outer_vectors(const Matrix& matrix) {
    constexpr Axis axis = outer_axis<Matrix>;
    detail::require(std::max(matrix.rows(), matrix.cols()) <= max_dimension, "the matrix's size",
                    std::max(matrix.rows(), matrix.cols()), "at most 2147483647 a side");
    const Eigen::Index outer_size = axis == Axis::users ? matrix.rows() : matrix.cols();
    SparseRows rows{.columns =
                        static_cast<Index>(axis == Axis::users ? matrix.cols() : matrix.rows())};
    using Evaluator = Eigen::internal::evaluator<Matrix>;
    const Evaluator evaluator{matrix};
    // Counting first costs less than growing, and nothing at all for a stored matrix.
    rows.offsets.reserve(static_cast<std::size_t>(outer_size) + 1);
    for (Eigen::Index outer = 0; outer < outer_size; ++outer) {
      std::size_t end = rows.offsets.back();
      for (typename Evaluator::InnerIterator entry{evaluator, outer}; entry; ++entry) ++end;
      rows.offsets.push_back(end);
    }
    rows.indices.resize(rows.offsets.back());
    rows.values.resize(rows.offsets.back());
    std::size_t next = 0;
    for (Eigen::Index outer = 0; outer < outer_size; ++outer) {
      for (typename Evaluator::InnerIterator entry{evaluator, outer}; entry; ++entry, ++next) {
        const auto value = static_cast<double>(entry.value());
        if (!detail::is_valid_rating(value)) {
          detail::refuse_rating(value, place(axis, outer, entry.index()));
        }
        rows.indices[next] = static_cast<Index>(entry.index());
        rows.values[next] = static_cast<float>(value);
      }
    }
    return rows;
  }

  /// With no branch for each entry, as this is much of the time to load a model.
  static bool is_sound(const VectorView& vector, Index columns, Feedback feedback) {
    // As integers, the bits of positive floats keep their order, and NaN is above them all.
    const std::uint32_t size_bits = feedback == Feedback::events ? ~0U : ~0U >> 1U;
    const std::uint32_t least = feedback == Feedback::events ? 1 : 0;
    std::uint32_t largest = 0;
    std::int64_t last = -1;
    std::int64_t gaps = 0;  // Negative once an index fails to rise.
    for (std::size_t entry = 0; entry < vector.size(); ++entry) {
      const auto bits = std::bit_cast<std::uint32_t>(vector.values[entry]);
      largest = std::max(largest, (bits & size_bits) - least);
      gaps |= vector.indices[entry] - last - 1;
      last = vector.indices[entry];
    }
    return gaps >= 0 && last < columns &&
           largest < std::bit_cast<std::uint32_t>(static_cast<float>(max_rating));
  }

  static void check(const SparseRows& rows, Axis axis, Feedback feedback) {
    if (rows.offsets.empty() || rows.offsets.front() != 0 ||
        rows.offsets.back() != rows.indices.size() || rows.values.size() != rows.indices.size() ||
        !std::is_sorted(rows.offsets.begin(), rows.offsets.end())) {
      throw DataError{"the matrix's offsets must rise from 0 to its number of entries"};
    }
    for (Index row = 0; row < rows.rows(); ++row) {
      const VectorView vector = rows[row];
      if (is_sound(vector, rows.columns, feedback)) continue;
      for (std::size_t entry = 0; entry < vector.size(); ++entry) {
        const Index column = vector.indices[entry];
        const float value = vector.values[entry];
        if (column >= rows.columns || (entry > 0 && column <= vector.indices[entry - 1])) {
          throw DataError{detail::concat("the entry at ", place(axis, row, column),
                                         " is repeated, out of order or outside the matrix")};
        }
        if (!detail::is_valid_rating(value)) detail::refuse_rating(value, place(axis, row, column));
        if (feedback == Feedback::events && value <= 0) {
          throw DataError{detail::concat("the event at ", place(axis, row, column), " has weight ",
                                         value, "; expected a positive one")};
        }
      }
    }
  }

  static std::shared_ptr<const Data> build(SparseRows rows, Axis axis, Feedback feedback) {
    check(rows, axis, feedback);
    auto data = std::make_shared<Data>();
    data->feedback = feedback;
    if (axis == Axis::items) {
      data->by_item = std::move(rows);
      data->has_by_item = true;
      rows = detail::transpose(data->by_item);
    }
    data->by_user = std::move(rows);

    // Summed by user whatever the input's order, so that both orders give the same bits.
    const auto& values = data->by_user.values;
    if (values.empty()) return data;
    constexpr std::size_t chains = 4;  // They run side by side.
    std::array<double, chains> sums{};
    std::array<Scale, chains> ranges{};
    ranges.fill({values.front(), values.front()});
    const auto add = [&](std::size_t chain, float value) {
      sums[chain] += value;
      ranges[chain] = {std::min(ranges[chain].low, value), std::max(ranges[chain].high, value)};
    };
    std::size_t entry = 0;
    for (; entry + chains <= values.size(); entry += chains) {
#pragma GCC unroll 4
      for (std::size_t chain = 0; chain < chains; ++chain) add(chain, values[entry + chain]);
    }
    for (; entry < values.size(); ++entry) add(0, values[entry]);
    data->mean =
        std::accumulate(sums.begin(), sums.end(), 0.0) / static_cast<double>(values.size());
    data->range = ranges[0];
    for (const Scale& range : ranges) {
      data->range = {std::min(data->range.low, range.low), std::max(data->range.high, range.high)};
    }
    return data;
  }

  std::shared_ptr<const Data> data_;
};

}  // namespace nearkin
