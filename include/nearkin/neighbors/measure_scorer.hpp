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
      : Scorer{vectors.ratings(), vectors.axis(), rules}, scores_{measure, rules} {
    if (detail::changes_values(measure)) prepared_values().resize(rows().entries());
    scores_.profiles.reserve(whole_blocks(rows().rows()));
    scores_.profiles.resize(rows().rows());
    parallel_chunks(vectors.execution(), "preparing vectors", rows().rows(),
                    rows_per_task(rows(), 100'000), [&](std::size_t first, std::size_t last) {
                      for (auto row = static_cast<Index>(first); row < last; ++row)
                        prepare_row(row);
                    });
    if constexpr (SingleSum<M, Sums>) {
      if (rows().rows() > 0)
        scores_.profiles.resize(whole_blocks(rows().rows()), scores_.profiles.back());
    }
    if constexpr (uses_panels) {
      if constexpr (std::same_as<Sums, Overlap>) {
        stars_ = Stars{};
      } else if constexpr (IntegerSums<Sums>) {
        stars_ = as_stars(prepared_entries(), highest_degree<Sums>);
      }
    }
  }

  [[nodiscard]] std::optional<Stars> stars() const override { return stars_; }

  [[nodiscard]] PanelShape panel_shape([[maybe_unused]] Simd simd) const override {
    if constexpr (uses_panels) {
      return PanelCells<Sums>::shape(simd, stars_.has_value());
    } else {
      return {};
    }
  }

  [[nodiscard]] std::unique_ptr<Panel> make_panel(
      [[maybe_unused]] Simd simd,
      [[maybe_unused]] std::span<const std::int16_t> units) const override {
    if constexpr (uses_panels) {
      return std::make_unique<DensePanel<M, Sums>>(*this, scores_, units, simd);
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

  void offer_neighbors(const VectorView& source, const PreparedColumns& columns, TopK& top,
                       SearchScratch& scratch) const override {
    const bool stored = source.row != unknown;
    const VectorView vector =
        stored ? prepared_row(source.row)
               : prepared(scores_.measure, source, scratch.prepared.at_least(source.size()));
    const ProfileOf<M> own =
        stored ? scores_.profiles[source.row] : profile_of(scores_.measure, vector, source);
    if constexpr (!Symmetric<M>) {
      if (rules().cut == Cut::target) {
        Scatter<M, Sums, true>{scores_, columns, scratch}.offer(vector, own, top);
        return;
      }
    }
    Scatter<M, Sums, false>{scores_, columns, scratch}.offer(vector, own, top);
  }

 private:
  static constexpr bool uses_panels = UsesPanels<M, Sums>;

  [[nodiscard]] Buffer<std::byte> profiles_of(
      [[maybe_unused]] std::span<const Index> rows,
      [[maybe_unused]] const Execution& execution) const override {
    Buffer<std::byte> bytes;
    if constexpr (SingleSum<M, Sums>) {
      constexpr std::size_t size = sizeof(ProfileOf<M>);
      bytes.resize(rows.size() * size);
      parallel_chunks(execution, "preparing vectors", rows.size(), 1U << 19U,
                      [rows, from = scores_.profiles.data(), to = bytes.data()](std::size_t first,
                                                                                std::size_t last) {
                        for (std::size_t at = first; at < last; ++at) {
                          std::memcpy(to + at * size, from + rows[at], size);
                        }
                      });
    }
    return bytes;
  }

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
    constexpr bool is_plain_dot = std::same_as<Own, Dot> && !MeasureAdds<Bound, Own>;
    if constexpr (is_plain_dot) {
      if (rules.shrink > 0 || rules.min_overlap > 1) return with(std::type_identity<CountedDot>{});
    }
    constexpr bool enough = is_plain_dot || HasCount<Own>;
    return with(std::type_identity<std::conditional_t<enough, Own, WithCount<Own>>>{});
  });
}

}  // namespace nearkin::detail
