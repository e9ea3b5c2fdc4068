#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <utility>

#include "nearkin/core/workspace.hpp"
#include "nearkin/data/ratings.hpp"
#include "nearkin/neighbors/options.hpp"
#include "nearkin/neighbors/top_k.hpp"

namespace nearkin::detail {

/// What a measure's panels are like, for the plan.
struct PanelShape {
  /// How many rows one holds; 0 if the measure cannot use panels.
  std::size_t width = 0;
  /// How much of it one column takes.
  std::size_t column_bytes = 0;
  /// How many bytes of vector registers hold its sums with one source.
  std::size_t sum_bytes = 0;
  /// Whether the sums are a bare dot product, which is cheap to finish.
  bool is_dot = false;
};

inline constexpr std::size_t widest_panel = 64;

/// A few rows laid out densely, so that any other row is compared with them all at once.
class Panel {
 public:
  Panel() = default;
  Panel(const Panel&) = delete;
  Panel& operator=(const Panel&) = delete;
  virtual ~Panel() = default;

  /// Holds these rows, at most a panel's width of them, in place of the last ones.
  virtual void load(std::span<const Index> rows) = 0;

  struct Scores {
    /// For each lane: what it is worth as the source's neighbor, and the source as the lane's.
    const float* for_source;
    const float* for_lane;
  };

  /// Valid until the next call, which will be for `next`. Spare lanes hold any value.
  [[nodiscard]] virtual Scores score(Index source, Index next) = 0;
};

/// A measure, fitted to the rows of a matrix. The search sees measures only through this, once for
/// each row or panel, so that it is compiled once whatever their number.
class Scorer {
 public:
  Scorer(Ratings ratings, Axis axis, const NeighborRules& rules)
      : ratings_{std::move(ratings)}, axis_{axis}, rules_{rules} {}
  Scorer(const Scorer&) = delete;
  Scorer& operator=(const Scorer&) = delete;
  virtual ~Scorer() = default;

  [[nodiscard]] Axis axis() const { return axis_; }
  [[nodiscard]] const NeighborRules& rules() const { return rules_; }
  /// The stored values, by row and by column.
  [[nodiscard]] const SparseRows& rows() const { return ratings_.by(axis_); }
  [[nodiscard]] const SparseRows& columns() const { return ratings_.by(other(axis_)); }

  [[nodiscard]] bool changes_values() const { return !prepared_.empty(); }

  /// The values of all the rows, as the measure sees them.
  [[nodiscard]] std::span<const float> prepared_entries() const {
    return changes_values() ? prepared_ : rows().values;
  }

  /// A row as the measure sees it.
  [[nodiscard]] VectorView prepared_row(Index row) const {
    VectorView vector = rows()[row];
    if (changes_values()) vector.values = {prepared_.data() + rows().offsets[row], vector.size()};
    return vector;
  }

  [[nodiscard]] virtual PanelShape panel_shape(Simd simd) const = 0;
  [[nodiscard]] virtual std::unique_ptr<Panel> make_panel(Simd simd) const = 0;

  /// Whether the measure cannot tell two rows apart.
  [[nodiscard]] virtual bool are_twins(Index a, Index b) const = 0;

  /// Offers every row that `prepared_columns` has and that shares an entry with `source`, which is
  /// one of `rows()` or a vector from elsewhere. A row is offered to itself too.
  virtual void offer_neighbors(const VectorView& source, const SparseRows& prepared_columns,
                               TopK& top, SearchScratch& scratch) const = 0;

 protected:
  /// Room for the values of every row, if the measure changes them.
  [[nodiscard]] Buffer<float>& prepared_values() { return prepared_; }

 private:
  Ratings ratings_;
  Axis axis_;
  NeighborRules rules_;
  Buffer<float> prepared_;
};

}  // namespace nearkin::detail
