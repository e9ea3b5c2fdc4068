#pragma once

#include <algorithm>
#include <cstddef>
#include <new>
#include <span>
#include <utility>
#include <vector>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace nearkin::detail {

/// Allocates on cache lines, asks for huge pages for large arrays, and leaves numbers unset.
/// Zeroing and faulting in small pages would otherwise be a third of a search on sparse data.
template <class T>
struct BufferAllocator {
  using value_type = T;

  static constexpr std::size_t cache_line = 64;
  static constexpr std::size_t huge_page = std::size_t{2} << 20U;

  BufferAllocator() = default;
  template <class Other>
  explicit BufferAllocator(const BufferAllocator<Other>& /*other*/) {}

  [[nodiscard]] T* allocate(std::size_t count) {
    // A last part that filled no huge page would take hundreds of faults.
    const std::size_t unit = is_large(count) ? huge_page : 1;
    const std::size_t bytes = (count * sizeof(T) + unit - 1) / unit * unit;
    void* memory = ::operator new(bytes, alignment(count));
#ifdef MADV_HUGEPAGE
    if (is_large(count)) madvise(memory, bytes, MADV_HUGEPAGE);
#endif
    return static_cast<T*>(memory);
  }

  void deallocate(T* memory, std::size_t count) { ::operator delete(memory, alignment(count)); }

  template <class Object>
  void construct(Object* place) {
    ::new (static_cast<void*>(place)) Object;
  }

  bool operator==(const BufferAllocator&) const = default;

 private:
  static bool is_large(std::size_t count) { return count * sizeof(T) >= huge_page / 2; }
  static std::align_val_t alignment(std::size_t count) {
    return std::align_val_t{is_large(count) ? huge_page : cache_line};
  }
};

/// Starts to load an array that is too short for the processor to find its pattern in time.
/// Unless it is inlined first, g++ drops the call as having no effect.
template <class T>
[[gnu::always_inline]] inline void prefetch(std::span<const T> values) {
  constexpr std::size_t per_line = 64 / sizeof(T);
  constexpr std::size_t most_lines = 16;
  const std::size_t count = std::min(values.size(), most_lines * per_line);
  for (std::size_t at = 0; at < count; at += per_line) __builtin_prefetch(values.data() + at);
}

/// The same for one place, if the array is that long.
template <class T>
[[gnu::always_inline]] inline void prefetch(std::span<const T> values, std::size_t at) {
  __builtin_prefetch(values.data() + std::min(at, values.size()));
}

/// A vector whose `Buffer(n)` and `resize(n)` do not zero; `Buffer(n, 0)` does.
template <class T>
using Buffer = std::vector<T, BufferAllocator<T>>;

}  // namespace nearkin::detail
