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
  struct State {
    std::atomic<Key> floor{no_key};
    Index size = 0;
    std::atomic<bool> held{false};
  };

 public:
  /// How much room a row needs in order to keep `keep` and seldom be cut.
  [[nodiscard]] static std::size_t room_for(std::size_t keep) {
    return keep + std::max<std::size_t>(keep / 2, 64);
  }

  /// The graph's sizes are each row's room: `room_for(keep)`, or enough for all that it can meet.
  Pools(NeighborGraph& graph, std::size_t keep, Key floor)
      : graph_{&graph}, cut_size_{keep + (room_for(keep) - keep) / 3}, states_(graph.rows()) {
    for (Index row = 0; row < graph.rows(); ++row) {
      states_[row].floor.store(graph.sizes[row] > 0 ? floor : largest_usable,
                               std::memory_order_relaxed);
    }
  }

  /// No key below this is among the row's best. It only rises.
  [[nodiscard]] Key floor(Index row) const {
    return states_[row].floor.load(std::memory_order_relaxed);
  }

  /// Once all have been added.
  [[nodiscard]] std::span<const Neighbor> keys(Index row) const {
    return (*graph_)[row].first(states_[row].size);
  }

  /// One thread's hold on a row. `top` wants `keep`, and is only scratch space.
  class Adder {
   public:
    Adder(Pools& pools, Index row, TopK& top)
        : state_{&pools.states_[row]},
          room_{pools.graph_->writable(row)},
          cut_size_{pools.cut_size_},
          top_{&top} {
      // A hold lasts a microsecond at most, unless its thread has lost its core.
      constexpr int spins = 2000;
      for (int spin = 0; state_->held.exchange(true, std::memory_order_acquire); ++spin) {
        if (spin > spins) std::this_thread::yield();
      }
    }
    Adder(const Adder&) = delete;
    Adder& operator=(const Adder&) = delete;
    ~Adder() { state_->held.store(false, std::memory_order_release); }

    void add(Neighbor candidate) {
      const Key key = key_of(candidate);
      if (!is_usable(candidate.similarity) || key < floor() || room_.empty()) return;
      if (state_->size == room_.size()) cut();
      std::memcpy(&room_[state_->size++], &key, sizeof key);
    }

    [[nodiscard]] Key floor() const { return state_->floor.load(std::memory_order_relaxed); }

   private:
    void cut() {
      top_->start(floor(), room_);
      const std::span<const Key> best = top_->cut_to(cut_size_);
      std::memcpy(room_.data(), best.data(), best.size_bytes());
      state_->size = static_cast<Index>(best.size());
      state_->floor.store(top_->floor(), std::memory_order_relaxed);
    }

    State* state_;
    std::span<Neighbor> room_;
    std::size_t cut_size_;
    TopK* top_;
  };

 private:
  NeighborGraph* graph_;
  std::size_t cut_size_;
  std::vector<State> states_;
};

}  // namespace nearkin::detail
