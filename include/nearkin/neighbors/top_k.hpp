#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <span>
#include <utility>

#include "nearkin/core/branchless.hpp"
#include "nearkin/core/workspace.hpp"
#include "nearkin/neighbors/kernels/screen.hpp"
#include "nearkin/neighbors/kernels/select.hpp"

namespace nearkin::detail {

/// Whose score is at some place, unless that place turns out not to count.
struct Candidate {
  Index index;
  bool counts = true;
};

/// Keeps the best of the candidates that one vector is offered, in batches.
class TopK {
 public:
  /// The most candidates in one offer.
  static constexpr std::size_t batch = places_batch;

  /// `simd` is resolved, and `wanted` is 1 or more.
  TopK(Simd simd, std::size_t wanted, SearchScratch& scratch)
      : simd_{simd},
        wanted_{wanted},
        sortable_{network_size(simd, wanted)},
        keys_{scratch.keys.at_least(2 * room())},
        spare_{keys_ + room()} {}

  /// Starts afresh. No key below `floor` will be kept.
  void start(Key floor) { kept_ = {0, floor}; }

  /// Starts from candidates that are keys already, at most twice `wanted` plus a batch of them.
  void start(Key floor, std::span<const Neighbor> keys) {
    if (!keys.empty()) std::memcpy(keys_, keys.data(), keys.size_bytes());
    kept_ = {keys.size(), floor};
  }

  [[nodiscard]] Simd simd() const { return simd_; }
  [[nodiscard]] std::size_t wanted() const { return wanted_; }

  /// Takes a batch at most, with `key_padding` to spare, and returns how many it keeps for now.
  std::size_t offer(const Neighbor* candidates, std::size_t count) {
    if (kept_.count > 2 * sortable_) cut_to(2 * wanted_);
    const std::size_t added =
        filter_keys(simd_, candidates, count, kept_.floor, keys_ + kept_.count);
    kept_.count += added;
    return added;
  }

  /// Offers scores, which have a block to spare. It asks `candidate_at(place)` about the
  /// `likely` highest or so, and then about more if too few of those count. No index counts twice
  /// with a usable score. The scores are used up.
  template <class CandidateAt>
  void offer_best(float* scores, std::size_t count, std::size_t likely, CandidateAt candidate_at) {
    std::fill_n(scores + count, score_block, 0.0F);
    for (std::size_t found = 0, margin = 16; found < wanted_; margin *= 4) {
      const float guess = count > sortable_
                              ? score_reached_by(simd_, scores, count, likely + likely / 10)
                              : no_score;
      const float least = std::max(guess, neighbor_of(kept_.floor).similarity);
      found += offer_reaching(scores, count, least, candidate_at);
      if (guess <= neighbor_of(kept_.floor).similarity) break;
      likely = 2 * (wanted_ - std::min(found, wanted_)) + margin;
    }
  }

  /// Drops keys, though none of the `wanted` best, until `most` or fewer are left.
  std::span<const Key> cut_to(std::size_t most) {
    kept_ = keep_best(simd_, keys_, kept_, wanted_, most, spare_);
    return {keys_, kept_.count};
  }

  [[nodiscard]] Key floor() const { return kept_.floor; }

  /// Ends the offers.
  void sort() {
    if (cut_to(sortable_).empty()) return;
    write_neighbors(simd_, sort_keys(simd_, keys_, kept_.count), sorted());
  }

  /// After `sort`: writes the best, without `self`, and returns their number.
  [[nodiscard]] std::size_t write(std::span<Neighbor> neighbors, Index self) const {
    const Neighbor* const best = sorted();
    const std::size_t most = std::min(kept_.count, neighbors.size());
    const Neighbor* const own =
        std::find_if(best, best + most, [self](const Neighbor& one) { return one.index == self; });
    Neighbor* const rest = std::copy(best, own, neighbors.data());
    if (own == best + most) return most;
    const std::size_t written = std::min(kept_.count - 1, neighbors.size());
    std::copy(own + 1, best + written + 1, rest);
    return written;
  }

 private:
  /// Sets the scores that it takes to 0, and returns how many it keeps.
  template <class CandidateAt>
  std::size_t offer_reaching(float* scores, std::size_t count, float least,
                             CandidateAt candidate_at) {
    std::array<Neighbor, batch + key_padding> taken;  // NOLINT(*-member-init): filled below
    std::size_t kept = 0;
    for_each_reaching(simd_, scores, count, least, [&](std::span<const Index> places) {
      Neighbor* next = taken.data();
      for (const Index place : places) {
        const Candidate candidate = candidate_at(place);
        *next++ = {candidate.index,
                   pick(candidate.counts, std::exchange(scores[place], 0.0F), 0.0F)};
      }
      kept += offer(taken.data(), places.size());
    });
    return kept;
  }

  [[nodiscard]] Neighbor* sorted() const { return reinterpret_cast<Neighbor*>(spare_); }

  [[nodiscard]] std::size_t room() const { return 2 * sortable_ + batch + key_padding; }

  Simd simd_;
  std::size_t wanted_;
  std::size_t sortable_;
  Key* keys_;
  Key* spare_;
  Kept kept_{0, no_key};
};

}  // namespace nearkin::detail
