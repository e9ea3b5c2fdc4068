#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "nearkin/core/workspace.hpp"
#include "nearkin/neighbors/pair_scores.hpp"
#include "nearkin/neighbors/prepared_columns.hpp"
#include "nearkin/neighbors/top_k.hpp"

namespace nearkin::detail {

/// g++ would split a plain copy into 16-byte moves.
template <std::size_t Count, class Isa, class T>
NEARKIN_KERNEL inline void copy_in_registers(const T* from, T* to) {
  constexpr std::size_t size = Count * sizeof(T);
  using Part = Vector<std::uint8_t, std::min(Isa::bytes, size & -size)>;
#pragma GCC unroll 8
  for (std::size_t at = 0; at < size; at += sizeof(Part)) {
    Part part;
    std::memcpy(&part, reinterpret_cast<const std::byte*>(from) + at, sizeof part);
    std::memcpy(reinterpret_cast<std::byte*>(to) + at, &part, sizeof part);
  }
}

/// A scatter that touches each row's sum once for each entry that meets, where reading the sums
/// back would touch it again. Every meeting notes the sum so far, and all these are scored in
/// vector registers. A row's last meeting has its true score, so only the few high ones need to be
/// told from earlier meetings. The sums are never cleared, as each carries the stamp of its search.
template <class M, class Sums>
class RunningSums {
  using Scores = PairScores<M, Sums>;
  using Profile = ProfileOf<M>;
  using Floats = Lanes<float, Portable>;
  using Doubles = Lanes<double, Portable>;

 public:
  RunningSums(const Scores& scores, const PreparedColumns& columns, std::size_t meetings,
              SearchScratch& scratch)
      : scores_{&scores},
        columns_{&columns},
        meetings_{meetings},
        cells_{scratch.cells.start(columns.matrix().columns)},
        stamp_{scratch.cells.stamp()},
        rows_{scratch.reached.at_least(meetings)},
        sums_{scratch.running.at_least(meetings + score_block)},
        profiles_{reinterpret_cast<Profile*>(
            scratch.profiles.at_least((meetings + score_block) * sizeof(Profile)))},
        found_{scratch.scores.at_least(meetings + score_block)} {}

  template <bool Reversed>
  void offer(const VectorView& vector, const Profile& own, TopK& top) const {
    dispatch(top.simd(), [&]<class Isa>(Isa) NEARKIN_KERNEL {
      add_columns<Reversed, Isa>(vector);
      std::fill_n(sums_ + meetings_, score_block, 0.0F);
      std::fill_n(profiles_ + meetings_, score_block, Profile{own});
    });
    scores_->template score_lanes<Reversed>(top.simd(), sums_, own, profiles_,
                                            whole_blocks(meetings_), found_);
    // The longer the vector, the more of the high scores are from earlier meetings.
    const auto doublings = static_cast<std::size_t>(std::bit_width(vector.size() - 1));
    const std::size_t wanted = top.wanted();
    top.offer_best(found_, meetings_, wanted + wanted * doublings / 10,
                   [rows = rows_, sums = sums_, cells = cells_, stamp = stamp_](Index at) {
                     const Index row = rows[at];
                     const std::uint64_t cell = cells[row];
                     const bool is_last = cell == (stamp | std::bit_cast<std::uint32_t>(sums[at]));
                     // A term of 0 leaves two meetings with the last sum, and only one may count.
                     cells[row] = cell - (std::uint64_t{is_last} << 32U);
                     return Candidate{row, is_last};
                   });
  }

 private:
  template <bool Reversed, class Isa>
  NEARKIN_KERNEL void add_columns(const VectorView& vector) const {
    constexpr std::size_t step = 8;
    const SparseRows& matrix = columns_->matrix();
    const auto* const every_profile = reinterpret_cast<const Profile*>(columns_->profiles.data());
    const Doubles empty{Doubles::Native{std::bit_cast<double>(stamp_), 0}};
    const Floats present{Floats::Native{1, 0, 0, 0}};
    std::uint64_t* const cells = cells_;
    Index* noted_rows = rows_;
    float* noted_sums = sums_;
    Profile* noted_profiles = profiles_;
    for (std::size_t entry = 0; entry < vector.size(); ++entry) {
      if (entry + 1 < vector.size()) columns_->prefetch<Profile>(vector.indices[entry + 1], 1, 3);
      const std::size_t first = matrix.offsets[vector.indices[entry]];
      const std::size_t count = matrix.offsets[vector.indices[entry] + 1] - first;
      const Index* const rows = matrix.indices.data() + first;
      const float* const values = matrix.values.data() + first;
      const Profile* const profiles = every_profile + first;
      const Floats own{Floats::Native{vector.values[entry], 0, 0, 0}};
      const auto meet = [&](std::size_t at) NEARKIN_KERNEL {
        std::uint64_t* const cell = cells + rows[at];
        // As a double, a cell with an older stamp is less than an empty one with this stamp.
        const Doubles held = max(Doubles{Doubles::Native{std::bit_cast<double>(*cell), 0}}, empty);
        typename SumsFamily<Sums>::template With<Floats> sums{
            Floats{reinterpret_cast<Floats::Native>(held.native)}};
        const Floats theirs{Floats::Native{values[at], 0, 0, 0}};
        sums.add(Reversed ? theirs : own, Reversed ? own : theirs, present);
        const auto& [sum] = sums;
        *cell = reinterpret_cast<Doubles::Bits>(sum.native)[0];
        noted_sums[at] = sum.native[0];
      };
      std::size_t at = 0;
      for (; at + step <= count; at += step) {
        copy_in_registers<step, Isa>(rows + at, noted_rows + at);
        copy_in_registers<step, Isa>(profiles + at, noted_profiles + at);
#pragma GCC unroll 8
        for (std::size_t lane = 0; lane < step; ++lane) meet(at + lane);
      }
      for (; at < count; ++at) {
        noted_rows[at] = rows[at];
        noted_profiles[at] = profiles[at];
        meet(at);
      }
      noted_rows += count;
      noted_sums += count;
      noted_profiles += count;
    }
  }

  const Scores* scores_;
  const PreparedColumns* columns_;
  std::size_t meetings_;
  std::uint64_t* cells_;
  std::uint64_t stamp_;
  // One of each for every meeting.
  Index* rows_;
  float* sums_;
  Profile* profiles_;
  float* found_;
};

}  // namespace nearkin::detail
