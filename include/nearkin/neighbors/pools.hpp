#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstring>
#include <span>
#include <thread>
#include <vector>

#include "nearkin/neighbors/graph.hpp"
#include "nearkin/neighbors/top_k.hpp"

namespace nearkin::detail {

/// Each row's best candidates so far, as keys in the row's own room in the graph. Any thread may
/// add to any row: the best of a set do not depend on the order in which they came.
class Pools {
  /// The atomics are read without the hold only as hints.
  struct alignas(32) State {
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

  /// Starts to fetch what adding to these rows will need, which another core may hold.
  NEARKIN_KERNEL void prefetch(Index next, Index after_next) const {
    __builtin_prefetch(states_[next].room + states_[next].size.load(relaxed), 1);
    __builtin_prefetch(&states_[after_next], 1);
  }

  /// Once all have been added.
  [[nodiscard]] std::span<const Neighbor> keys(Index row) const {
    return {states_[row].room, states_[row].size.load(relaxed)};
  }

  /// One thread's hold on a row. `top` wants `keep`, and is only scratch space.
  class Adder {
   public:
    Adder(Pools& pools, Index row, TopK& top)
        : state_{&pools.states_[row]},
          cut_size_{pools.cut_size_},
          top_{&top},
          size_{hold(*state_)},
          floor_{state_->floor.load(relaxed)} {}
    Adder(const Adder&) = delete;
    Adder& operator=(const Adder&) = delete;
    ~Adder() {
      state_->size.store(size_, relaxed);
      state_->held.store(false, std::memory_order_release);
    }

    void add(Neighbor candidate) {
      const Key key = key_of(candidate);
      if (!is_usable(candidate.similarity) || key < floor_ || state_->capacity == 0) return;
      if (size_ == state_->capacity) cut();
      std::memcpy(state_->room + size_++, &key, sizeof key);
    }

    [[nodiscard]] Key floor() const { return floor_; }

   private:
    /// Returns the pool's size.
    static Index hold(State& state) {
      // A hold lasts microseconds at most, unless its thread has lost its core.
      constexpr int spins = 2000;
      for (int spin = 0; state.held.exchange(true, std::memory_order_acquire);) {
        if (spin < spins) {
          ++spin;
        } else {
          std::this_thread::yield();
        }
      }
      return state.size.load(relaxed);
    }

    void cut() {
      top_->start(floor_, {state_->room, size_});
      const std::span<const Key> best = top_->cut_to(cut_size_);
      std::memcpy(state_->room, best.data(), best.size_bytes());
      size_ = static_cast<Index>(best.size());
      floor_ = top_->floor();
      state_->floor.store(floor_, relaxed);
    }

    State* state_;
    std::size_t cut_size_;
    TopK* top_;
    Index size_;
    Key floor_;
  };

 private:
  std::size_t cut_size_;
  std::vector<State> states_;
};

}  // namespace nearkin::detail
