#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "nearkin/neighbors/kernels/star_sums.hpp"

namespace nearkin::detail {

/// The dense memory of a panel, as bytes if the values are stars and otherwise as floats: first the
/// values, and then a 1 for each that is present.
template <PanelledSums Sums>
class PanelCells {
  using Scalar = ScalarOf<Sums>;
  static constexpr bool has_values = !std::same_as<Sums, Overlap>;
  static constexpr bool has_marks = !std::same_as<Sums, Dot>;
  static constexpr std::size_t layers = has_values && has_marks ? 2 : 1;

 public:
  [[nodiscard]] static PanelShape shape(Simd simd, bool holds_stars) {
    const std::size_t width = holds_stars ? widest_panel : float_panel_width(register_bytes(simd));
    return {width, width * layers * (holds_stars ? 1 : sizeof(Scalar)),
            width * field_count<Sums> * (holds_stars ? 2 : sizeof(Scalar)), !has_marks};
  }

  PanelCells(const Scorer& scorer, std::span<const std::int16_t> units, Simd simd)
      : scorer_{&scorer},
        stars_{scorer.stars()},
        units_{units.data()},
        simd_{simd},
        width_{shape(simd, stars_.has_value()).width},
        marks_{(layers - 1) * width_ * scorer.rows().columns},
        floats_(stars_ ? 0 : layers * width_ * scorer.rows().columns, 0),
        bytes_(stars_ ? layers * width_ * scorer.rows().columns : 0, 0) {}

  [[nodiscard]] std::size_t width() const { return width_; }

  void load(std::span<const Index> rows) {
    std::size_t entries = 0;
    for (const Index row : rows_) entries += scorer_->rows().degree(row);
    if (entries > scorer_->rows().columns) {
      std::fill(floats_.begin(), floats_.end(), Scalar{});
      std::fill(bytes_.begin(), bytes_.end(), std::uint8_t{});
    } else {
      write(0);
    }
    rows_ = rows;
    write(1);
  }

  NEARKIN_KERNEL void prefetch_source(Index source) const {
    const VectorView row = scorer_->prepared_row(source);
    __builtin_prefetch(row.indices.data());
    if (stars_) {
      __builtin_prefetch(units_of(source));
    } else {
      __builtin_prefetch(row.values.data());
    }
  }

  void sum(Index source, PanelSums<Sums>& results) const {
    const VectorView row = scorer_->prepared_row(source);
    if constexpr (IntegerSums<Sums>) {
      if (stars_) {
        sum_stars<Sums>(simd_, *stars_,
                        {row.indices.data(), units_of(source), row.size(), bytes_.data(),
                         bytes_.data() + marks_},
                        results);
        return;
      }
    }
    if constexpr (has_values) {
      sum_floats<Sums>(simd_, row, floats_.data(), floats_.data() + marks_, &results);
    }
  }

 private:
  [[nodiscard]] const std::int16_t* units_of(Index row) const {
    return units_ + scorer_->rows().offsets[row];
  }

  /// Writes the rows in (1), or wipes them out (0).
  void write(int present) {
    for (std::size_t lane = 0; lane < rows_.size(); ++lane) {
      const VectorView row = scorer_->prepared_row(rows_[lane]);
      if (stars_) {
        write_row(bytes_.data() + byte_of_row(lane, register_bytes(simd_)), row.indices,
                  units_of(rows_[lane]), present);
      } else {
        write_row(floats_.data() + lane, row.indices, row.values.data(), present);
      }
    }
  }

  template <class Cell, class Value>
  void write_row(Cell* cells, std::span<const Index> columns, const Value* values,
                 int present) const {
    const std::size_t width = width_;
    const std::size_t marks = marks_;
    for (std::size_t entry = 0; entry < columns.size(); ++entry) {
      Cell* const cell = cells + columns[entry] * width;
      if constexpr (has_values) *cell = static_cast<Cell>(present != 0 ? values[entry] : 0);
      if constexpr (has_marks) cell[marks] = static_cast<Cell>(present);
    }
  }

  const Scorer* scorer_;
  std::optional<Stars> stars_;
  const std::int16_t* units_;
  Simd simd_;
  std::size_t width_;
  std::size_t marks_;  // Where they start.
  Buffer<Scalar> floats_;
  Buffer<std::uint8_t> bytes_;
  std::span<const Index> rows_;
};

}  // namespace nearkin::detail
