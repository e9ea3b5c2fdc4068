#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <thread>
#include <vector>

#include "nearkin/core/buffer.hpp"
#include "nearkin/core/index.hpp"

namespace nearkin {
namespace detail {

/// An array that is all zeros between uses. Its user clears what it touched, so that a query
/// never pays for the whole catalog.
template <class T>
class Zeroed {
 public:
  [[nodiscard]] T* at_least(std::size_t count) {
    if (values_.size() < count) values_.assign(count, T{});
    return values_.data();
  }

 private:
  Buffer<T> values_;
};

/// An array whose contents mean nothing between uses.
template <class T>
class Scratch {
 public:
  [[nodiscard]] T* at_least(std::size_t count) {
    if (values_.size() < count) values_ = Buffer<T>(count + count / 2);
    return values_.data();
  }

 private:
  Buffer<T> values_;
};

/// An array of 64-bit cells whose high halves say which use wrote them, so that a new use need not
/// clear it. The stamps rise, and are normal numbers both as floats and as the top of a double.
class Stamped {
 public:
  static constexpr std::uint32_t first_stamp = 0x0080'0000;
  static constexpr std::uint32_t last_stamp = 0x7F00'0000;

  explicit Stamped(std::uint32_t stamp = first_stamp) : stamp_{stamp} {}

  [[nodiscard]] std::uint64_t* start(std::size_t count) {
    if (cells_.size() < count || stamp_ == last_stamp) cells_.assign(count, 0);
    stamp_ = stamp_ == last_stamp ? first_stamp : stamp_ + 1;
    return cells_.data();
  }

  /// An empty cell of this use.
  [[nodiscard]] std::uint64_t stamp() const { return std::uint64_t{stamp_} << 32U; }

 private:
  Buffer<std::uint64_t> cells_;
  std::uint32_t stamp_;
};

/// A score and the number of neighbors behind it, so that one vector addition updates both.
using Tally = float __attribute__((vector_size(8)));

/// What one thread needs to find the neighbors of a vector.
struct SearchScratch {
  Zeroed<std::byte> sums;
  Stamped cells{};
  Scratch<Index> reached;
  Scratch<float> running;
  Scratch<std::byte> profiles;
  Scratch<float> scores;
  Scratch<float> prepared;
  Scratch<double> keys;
};

struct QueryScratch {
  Zeroed<Tally> tallies;
  Scratch<Index> touched;
  Zeroed<std::uint8_t> marks;
  Zeroed<Index> places;
  Scratch<Index> voters;
  Scratch<double> weights;
  Scratch<float> factors;
  Scratch<float> scores;
  SearchScratch search;
};

class ScratchLease;

}  // namespace detail

/// Scratch space for one query at a time, on any model. Models keep a pool of these, so a host
/// needs one only to decide where that memory lives.
class Workspace {
  friend class detail::ScratchLease;
  detail::QueryScratch scratch_;
};

namespace detail {

/// Idle workspaces. It takes no lock, so a query never waits, and a fork leaves nothing held.
class WorkspacePool {
 public:
  WorkspacePool() = default;
  WorkspacePool(const WorkspacePool&) = delete;
  WorkspacePool& operator=(const WorkspacePool&) = delete;
  ~WorkspacePool() {
    for (Slot& slot : slots_) delete slot.idle.load();
  }

  [[nodiscard]] std::unique_ptr<Workspace> take() {
    for (std::size_t step = 0, home = home_slot(); step < slots_.size(); ++step) {
      auto& idle = slots_[(home + step) % slots_.size()].idle;
      if (idle.load(std::memory_order_relaxed) == nullptr) continue;
      if (Workspace* found = idle.exchange(nullptr)) return std::unique_ptr<Workspace>{found};
    }
    return std::make_unique<Workspace>();
  }

  void give_back(std::unique_ptr<Workspace> workspace) {
    for (std::size_t step = 0, home = home_slot(); workspace && step < slots_.size(); ++step) {
      workspace.reset(slots_[(home + step) % slots_.size()].idle.exchange(workspace.release()));
    }
  }

 private:
  struct alignas(64) Slot {
    std::atomic<Workspace*> idle{nullptr};
  };

  /// A thread starts at the same slot each time, and so mostly finds the memory that it warmed.
  static std::size_t home_slot() {
    return std::hash<std::thread::id>{}(std::this_thread::get_id()) % 127;
  }

  std::array<Slot, 127> slots_{};
};

/// Scratch space for the length of one query: the caller's own, or one from the pool.
class ScratchLease {
 public:
  explicit ScratchLease(WorkspacePool& pool, Workspace* callers = nullptr)
      : pool_{&pool},
        pooled_{callers == nullptr ? pool.take() : nullptr},
        scratch_{&(callers == nullptr ? pooled_.get() : callers)->scratch_} {}
  ScratchLease(const ScratchLease&) = delete;
  ScratchLease& operator=(const ScratchLease&) = delete;
  ~ScratchLease() {
    // A query that threw may have left its arrays uncleared.
    if (std::uncaught_exceptions() > exceptions_) *scratch_ = {};
    if (pooled_) pool_->give_back(std::move(pooled_));
  }

  [[nodiscard]] QueryScratch& operator*() const { return *scratch_; }

 private:
  WorkspacePool* pool_;
  std::unique_ptr<Workspace> pooled_;
  QueryScratch* scratch_;
  int exceptions_ = std::uncaught_exceptions();
};

}  // namespace detail
}  // namespace nearkin
