#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <thread>
#include <vector>

#include "nearkin/neighbors/graph.hpp"
#include "nearkin/neighbors/top_k.hpp"

namespace nearkin::detail {

[[nodiscard]] inline std::size_t lowest_bit(std::uint64_t bits) {
  return static_cast<std::size_t>(std::countr_zero(bits));
}

/// Each row's best candidates so far, as keys in the row's own room in the graph. Any thread may
/// add to any row: the best of a set do not depend on the order in which they came.
class Pools {
  /// The atomics are read without the hold only as hints. Each has a cache line of its own.
  struct alignas(64) State {
    std::atomic<Key> floor{no_key};
    Neighbor* room = nullptr;
    Index capacity = 0;
    std::atomic<Index> size{0};
    std::atomic<bool> held{false};
  };

  static constexpr auto relaxed = std::memory_order_relaxed;

 public:
  /// How much room a row needs in order to keep `keep` and seldom be cut.
  [[nodiscard]] static std::size_t room_for(std::size_t keep) {
    return keep + std::max<std::size_t>(keep / 2, 100);
  }

  /// The graph's sizes are each row's room: `room_for(keep)`, or enough for all that it can meet.
  Pools(NeighborGraph& graph, std::size_t keep, Key floor)
      : cut_size_{keep + (room_for(keep) - keep) / 3}, states_(graph.rows()) {
    for (Index row = 0; row < graph.rows(); ++row) {
      states_[row].floor.store(graph.sizes[row] > 0 ? floor : largest_usable, relaxed);
      states_[row].room = graph.writable(row).data();
      states_[row].capacity = graph.sizes[row];
    }
  }

  /// No key below this is among the row's best. It only rises.
  [[nodiscard]] Key floor(Index row) const { return states_[row].floor.load(relaxed); }

  /// These start to fetch what adding to the row will need, which another core may hold.
  NEARKIN_KERNEL void prefetch_state(Index row) const { __builtin_prefetch(&states_[row]); }
  NEARKIN_KERNEL void prefetch_room(Index row) const {
    __builtin_prefetch(states_[row].room + states_[row].size.load(relaxed), 1);
  }

  /// Once all have been added.
  [[nodiscard]] std::span<const Neighbor> keys(Index row) const {
    return {states_[row].room, states_[row].size.load(relaxed)};
  }

  /// Adds `candidate_at(i)` for each bit i of `chosen`. `top` wants `keep`, and is only scratch
  /// space. Nothing here throws.
  template <class CandidateAt>
  void add(Index row, std::uint64_t chosen, TopK& top, CandidateAt candidate_at) {
    State& state = states_[row];
    hold(state);
    const Key floor = state.floor.load(relaxed);
    std::size_t size = state.size.load(relaxed);
    for (; chosen != 0 && size < state.capacity; chosen &= chosen - 1) {
      const Neighbor candidate = candidate_at(lowest_bit(chosen));
      const Key key = key_of(candidate);
      std::memcpy(state.room + size, &key, sizeof key);
      size += static_cast<std::size_t>(is_usable(candidate.similarity)) &
              static_cast<std::size_t>(key >= floor);
    }
    if (chosen != 0) {
      std::array<Neighbor, 2 * key_padding> rest;  // NOLINT(*-member-init): filled below
      std::size_t count = 0;
      for (; chosen != 0; chosen &= chosen - 1) rest[count++] = candidate_at(lowest_bit(chosen));
      size = cut(state, {rest.data(), count}, top);
    }
    state.size.store(static_cast<Index>(size), relaxed);
    state.held.store(false, std::memory_order_release);
  }

 private:
  static void hold(State& state) {
    // A hold lasts microseconds at most, unless its thread has lost its core.
    constexpr int spins = 2000;
    for (int spin = 0; state.held.exchange(true, std::memory_order_acquire);) {
      if (spin < spins) {
        ++spin;
      } else {
        std::this_thread::yield();
      }
    }
  }

  /// Keeps the best of a full pool and some more candidates, and returns their number.
  [[gnu::noinline]] std::size_t cut(State& state, std::span<const Neighbor> more, TopK& top) const {
    if (state.capacity == 0) return 0;
    top.start(state.floor.load(relaxed), {state.room, state.capacity});
    if (top.offer(more.data(), more.size()) == 0) return state.capacity;
    const std::span<const Key> best = top.cut_to(cut_size_);
    std::memcpy(state.room, best.data(), best.size_bytes());
    state.floor.store(top.floor(), relaxed);
    return best.size();
  }

  std::size_t cut_size_;
  std::vector<State> states_;
};

}  // namespace nearkin::detail
