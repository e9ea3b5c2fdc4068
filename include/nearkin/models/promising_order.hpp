#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <functional>
#include <mutex>
#include <span>
#include <vector>

#include "nearkin/core/isa.hpp"
#include "nearkin/models/list_builder.hpp"

namespace nearkin::detail {

/// For a model whose score is at most level + bias + |p| × |q|, where the level and p are the
/// user's and the bias and q the item's. It tries the items by falling promise, and stops once none
/// that is left could make the list. The list is that of trying them all.
class PromisingOrder {
 public:
  /// Sorts on the first call only, so that a model which lists nothing pays nothing.
  template <class UsualNorm, class NormOf>
  void prepare(std::span<const Index> items, std::span<const float> biases,
               UsualNorm usual_user_norm, NormOf norm_of) {
    if (is_sorted_.load(std::memory_order_acquire)) return;
    const std::scoped_lock lock{mutex_};
    if (is_sorted_) return;
    usual_norm_ = usual_user_norm();
    entries_.clear();
    for (const Index item : items) entries_.push_back({item, biases[item], norm_of(item)});
    std::sort(entries_.begin(), entries_.end(),
              [this](const Entry& a, const Entry& b) { return promise(a) > promise(b); });
    float largest = 0;
    for (std::size_t at = entries_.size(); at-- > 0;) {
      entries_[at].largest_norm_left = largest = std::max(largest, entries_[at].norm);
    }
    is_sorted_ = true;
  }

  /// Calls `offer(item)` for each item that may make the list.
  template <class Offer>
  NEARKIN_KERNEL void offer(double level, double user_norm, const ListBuilder& list,
                            Offer offer) const {
    // A product of floats can pass the product of the norms by its rounding.
    const double reach = user_norm * 1.001;
    const double excess = std::max(0.0, reach - usual_norm_);
    for (const Entry& entry : entries_) {
      const auto falls_short = [&](double gain) NEARKIN_KERNEL {
        return static_cast<float>(level + gain) < list.threshold();
      };
      if (!falls_short(entry.bias + reach * entry.norm)) {
        offer(entry.item);
      } else if (falls_short(promise(entry) + excess * entry.largest_norm_left)) {
        return;
      }
    }
  }

 private:
  struct Entry {
    Index item;
    float bias;
    float norm;
    float largest_norm_left = 0;
  };

  [[nodiscard]] double promise(const Entry& entry) const {
    return entry.bias + usual_norm_ * entry.norm;
  }

  std::vector<Entry> entries_;
  double usual_norm_ = 0;
  std::atomic<bool> is_sorted_ = false;
  std::mutex mutex_;
};

}  // namespace nearkin::detail
