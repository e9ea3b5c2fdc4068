#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstring>
#include <memory>
#include <optional>
#include <type_traits>

#include "nearkin/neighbors/dense_panel.hpp"
#include "nearkin/neighbors/kernels/scatter.hpp"
#include "nearkin/neighbors/scorer.hpp"

namespace nearkin::detail {

template <BoundMeasure M, class Sums>
class MeasureScorer final : public Scorer {
 public:
  MeasureScorer(const M& measure, const Vectors& vectors, const NeighborRules& rules)
      : Scorer{vectors.ratings(), vectors.axis(), rules},
        scores_{measure, static_cast<float>(rules.min_overlap), static_cast<float>(rules.shrink)} {
    if (detail::changes_values(measure)) prepared_values().resize(rows().entries());
    scores_.profiles.resize(rows().rows());
    constexpr std::size_t entries_per_task = 100'000;
    const std::size_t chunk = 1 + rows().rows() / (1 + rows().entries() / entries_per_task);
    parallel_chunks(vectors.execution(), "preparing vectors", rows().rows(), chunk,
                    [&](std::size_t first, std::size_t last) {
                      for (auto row = static_cast<Index>(first); row < last; ++row)
                        prepare_row(row);
                    });
    if constexpr (uses_panels) {
      if constexpr (IntegerSums<Sums>) {
        const auto degree =
            std::same_as<Sums, Overlap> ? std::nullopt : std::optional{highest_degree<Sums>};
        stars_ = as_stars(*this, degree, vectors.execution());
      }
    }
  }

  [[nodiscard]] PanelShape panel_shape([[maybe_unused]] Simd simd) const override {
    if constexpr (uses_panels) {
      return PanelCells<Sums>::shape(simd, stars_.has_value());
    } else {
      return {};
    }
  }

  [[nodiscard]] std::unique_ptr<Panel> make_panel([[maybe_unused]] Simd simd) const override {
    if constexpr (uses_panels) {
      return std::make_unique<DensePanel<M, Sums>>(*this, scores_, stars_, simd);
    } else {
      return nullptr;
    }
  }

  [[nodiscard]] bool are_twins([[maybe_unused]] Index a, [[maybe_unused]] Index b) const override {
    if constexpr (std::is_trivially_copyable_v<ProfileOf<M>>) {
      const auto same_bytes = [](auto left, auto right) {
        return std::memcmp(left.data(), right.data(), left.size_bytes()) == 0;
      };
      const VectorView x = prepared_row(a);
      const VectorView y = prepared_row(b);
      return x.size() == y.size() && same_bytes(x.indices, y.indices) &&
             same_bytes(x.values, y.values) &&
             same_bytes(std::span{&scores_.profiles[a], 1}, std::span{&scores_.profiles[b], 1});
    } else {
      return false;
    }
  }

  void offer_neighbors(const VectorView& source, const SparseRows& prepared_columns, TopK& top,
                       SearchScratch& scratch) const override {
    const bool stored = source.row != unknown;
    const VectorView vector =
        stored ? prepared_row(source.row)
               : prepared(scores_.measure, source, scratch.prepared.at_least(source.size()));
    const ProfileOf<M> own =
        stored ? scores_.profiles[source.row] : profile_of(scores_.measure, vector, source);
    if constexpr (!Symmetric<M>) {
      if (rules().cut == Cut::target) {
        Scatter<M, Sums, true>{scores_, prepared_columns, scratch}.offer(vector, own, top);
        return;
      }
    }
    Scatter<M, Sums, false>{scores_, prepared_columns, scratch}.offer(vector, own, top);
  }

 private:
  static constexpr bool uses_panels = PanelledSums<Sums>;

  void prepare_row(Index row) {
    const VectorView raw = rows()[row];
    float* const room = changes_values() ? prepared_values().data() + rows().offsets[row] : nullptr;
    scores_.profiles[row] = profile_of(scores_.measure, prepared(scores_.measure, raw, room), raw);
  }

  PairScores<M, Sums> scores_;
  std::optional<Stars> stars_;
};

template <Measure M>
[[nodiscard]] std::shared_ptr<const Scorer> make_scorer(const M& measure, const Vectors& vectors,
                                                        const NeighborRules& rules) {
  check(rules);
  using Owned = std::unique_ptr<const Scorer>;
  return with_bound(measure, vectors, [&]<class Bound>(const Bound& bound) {
    using Own = typename Bound::Sums;
    const auto with = [&]<class Sums>(std::type_identity<Sums>) {
      return Owned{new MeasureScorer<Bound, Sums>{bound, vectors, rules}};
    };
    if constexpr (std::same_as<Own, Dot>) {
      if (rules.shrink > 0 || rules.min_overlap > 1) return with(std::type_identity<CountedDot>{});
    }
    constexpr bool enough = std::same_as<Own, Dot> || HasCount<Own>;
    return with(std::type_identity<std::conditional_t<enough, Own, WithCount<Own>>>{});
  });
}

}  // namespace nearkin::detail
