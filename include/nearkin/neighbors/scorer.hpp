#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "nearkin/core/workspace.hpp"
#include "nearkin/data/ratings.hpp"
#include "nearkin/neighbors/options.hpp"
#include "nearkin/neighbors/prepared_columns.hpp"
#include "nearkin/neighbors/stars.hpp"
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

  /// For each source, and then each lane.
  using Block = std::array<std::array<float, widest_panel>, widest_panel>;

  struct Scores {
    /// What the lane is worth as the source's neighbor, and the source as the lane's.
    const Block* for_source;
    const Block* for_lane;
  };

  /// Takes a block of sources at most, and is valid until the next call. Spare lanes hold any
  /// value.
  [[nodiscard]] virtual Scores score(std::span<const Index> sources) = 0;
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

  /// Set if panels can hold the prepared values as bytes.
  [[nodiscard]] virtual std::optional<Stars> stars() const = 0;
  [[nodiscard]] virtual PanelShape panel_shape(Simd simd) const = 0;
  /// If there are `stars()`, `units` holds the prepared entries as numbers of them.
  [[nodiscard]] virtual std::unique_ptr<Panel> make_panel(
      Simd simd, std::span<const std::int16_t> units) const = 0;

  /// Whether the measure cannot tell two rows apart.
  [[nodiscard]] virtual bool are_twins(Index a, Index b) const = 0;

  /// The columns of the prepared rows, without the rows in `left_out`.
  [[nodiscard]] PreparedColumns prepare_columns(std::span<const Index> left_out,
                                                const Execution& execution) const {
    PreparedColumns result{&columns()};
    if (!left_out.empty() || changes_values()) {
      std::vector<std::uint8_t> is_left_out(rows().rows());
      for (const Index row : left_out) is_left_out[row] = 1;
      result.changed = transpose(
          rows().rows(), rows().columns,
          [&](Index row) { return is_left_out[row] != 0 ? VectorView{} : prepared_row(row); },
          parts_to_transpose(rows(), execution), execution);
    }
    result.profiles = profiles_of(result.matrix().indices, execution);
    return result;
  }

  /// Offers every row that `columns` has and that shares an entry with `source`, which is
  /// one of `rows()` or a vector from elsewhere. A row is offered to itself too.
  virtual void offer_neighbors(const VectorView& source, const PreparedColumns& columns, TopK& top,
                               SearchScratch& scratch) const = 0;

 protected:
  /// Room for the values of every row, if the measure changes them.
  [[nodiscard]] Buffer<float>& prepared_values() { return prepared_; }

 private:
  /// The profiles of these rows, side by side, if the scatter wants them so.
  [[nodiscard]] virtual Buffer<std::byte> profiles_of(std::span<const Index> rows,
                                                      const Execution& execution) const = 0;

  Ratings ratings_;
  Axis axis_;
  NeighborRules rules_;
  Buffer<float> prepared_;
};

}  // namespace nearkin::detail
