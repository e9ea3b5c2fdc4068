#pragma once

#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "nearkin/io/signature.hpp"

// An archive is `archive_magic`, a 32-bit version, and the contents in frames. Each frame is
// followed by its checksum, which is seeded by the one before, and the first by the version. Every
// frame but the last is full. So nothing is used before it is checked, and a large array is read
// straight into place and checked while it is still in the cache.

namespace nearkin::detail {

static_assert(std::endian::native == std::endian::little, "archives are little-endian");

inline constexpr std::size_t frame_bytes = std::size_t{256} << 10U;

/// Stored as its bytes: a number, or a struct whose fields all have 4 bytes.
template <class T>
concept PlainData = (std::is_arithmetic_v<T> && !std::same_as<T, bool>) ||
                    (std::is_class_v<T> && std::is_trivially_copyable_v<T> && alignof(T) == 4 &&
                     std::is_aggregate_v<T>);

/// A vector, a `Buffer` or a span, stored as a 64-bit count and its elements.
template <class T>
concept PlainArray = !PlainData<T> && PlainData<typename T::value_type> && requires(T array) {
  array.data();
  array.size();
};

}  // namespace nearkin::detail
