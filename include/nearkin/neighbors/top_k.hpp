#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <span>

#include "nearkin/core/workspace.hpp"
#include "nearkin/neighbors/kernels/select.hpp"

namespace nearkin::detail {

/// Keeps the best of the candidates that one vector is offered, in batches.
class TopK {
 public:
  /// The most candidates in one offer. With their keys, they stay in the first-level cache.
  static constexpr std::size_t batch = 1024;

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

  /// `candidates` has `key_padding` to spare. Each index comes once at most with a usable value.
  void offer(const Neighbor* candidates, std::size_t count) {
    make_room();
    if (kept_.count == 0 && count > 3 * wanted_ && try_guessed_floor(candidates, count)) return;
    kept_.count += filter_keys(simd_, candidates, count, kept_.floor, keys_ + kept_.count);
  }

  /// The same for the indices from `first` on, when few of them will be kept. `similarities` has
  /// zeros from `count` to the next multiple of `key_padding`.
  void offer_run(Index first, const float* similarities, std::size_t count) {
    make_room();
    kept_.count += filter_run(simd_, first, similarities, count, kept_.floor, keys_ + kept_.count);
  }

  /// Drops keys, though none of the `wanted` best, until `most` or fewer are left.
  std::span<const Key> cut_to(std::size_t most) {
    kept_ = keep_best(simd_, keys_, kept_, wanted_, most, spare_);
    return {keys_, kept_.count};
  }

  [[nodiscard]] Key floor() const { return kept_.floor; }

  /// Ends the offers.
  void sort() {
    if (!cut_to(sortable_).empty()) sorted_ = sort_keys(simd_, keys_, kept_.count);
  }

  /// After `sort`: writes the best, without `self`, and returns their number.
  [[nodiscard]] std::size_t write(std::span<Neighbor> neighbors, Index self) const {
    std::size_t written = 0;
    // The ranks run down one lane after another.
    for (std::size_t first = 0, lane = 0; first < kept_.count; first += sorted_.registers, ++lane) {
      const std::size_t stride = sorted_.lanes;
      const Key* key = sorted_.keys + lane;
      const Key* const end = key + std::min(sorted_.registers, kept_.count - first) * stride;
      for (; key != end && written < neighbors.size(); key += stride) {
        const Neighbor neighbor = neighbor_of(*key);
        if (neighbor.index != self) std::memcpy(&neighbors[written++], &neighbor, sizeof neighbor);
      }
    }
    return written;
  }

 private:
  void make_room() {
    if (kept_.count > 2 * sortable_) cut_to(2 * wanted_);
  }

  /// A floor from a sample usually leaves enough, and so saves a pass over all the candidates.
  bool try_guessed_floor(const Neighbor* candidates, std::size_t count) {
    const Key guess = sample_pivot(simd_, count, wanted_ * 3 / 2,
                                   [=](std::size_t at) { return key_of(candidates[at]); });
    if (!is_usable(neighbor_of(guess).similarity) || guess <= kept_.floor) return false;
    const std::size_t kept = filter_keys(simd_, candidates, count, guess, keys_);
    if (kept >= wanted_) kept_ = {kept, guess};
    return kept >= wanted_;
  }

  [[nodiscard]] std::size_t room() const { return 2 * sortable_ + batch + key_padding; }

  Simd simd_;
  std::size_t wanted_;
  std::size_t sortable_;
  Key* keys_;
  Key* spare_;
  Kept kept_{0, no_key};
  SortedKeys sorted_{};
};

}  // namespace nearkin::detail
