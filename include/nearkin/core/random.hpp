#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

namespace nearkin::detail {

/// SplitMix64. The standard's distributions and shuffle differ between libraries; these do not.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_{seed} {}

  [[nodiscard]] std::uint64_t next() {
    std::uint64_t bits = state_ += 0x9E3779B97F4A7C15;
    bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31U);
  }

  /// Uniform in [0, 1).
  [[nodiscard]] double unit() { return static_cast<double>(next() >> 11U) * 0x1p-53; }

  /// Uniform in [0, bound), to within bound / 2^64.
  [[nodiscard]] std::size_t below(std::size_t bound) { return next() % bound; }

  template <class T>
  void shuffle(std::span<T> values) {
    for (std::size_t rest = values.size(); rest > 1; --rest) {
      std::swap(values[rest - 1], values[below(rest)]);
    }
  }

 private:
  std::uint64_t state_;
};

}  // namespace nearkin::detail
