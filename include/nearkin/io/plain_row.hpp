#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace nearkin::detail {

/// A short row of visible ASCII with no quote, as most rows are. Finding its separators 16 bytes
/// at a time spares the branch at the end of each field, which a processor cannot predict.
struct PlainRow {
  /// This many bytes must be readable from the start of the row.
  static constexpr std::size_t window = 64;

  PlainRow(const char* start, char separator) {
    for (unsigned at = 0; at < window; at += sizeof(Bytes)) {
      Bytes bytes;
      std::memcpy(&bytes, start + at, sizeof bytes);
      const Bytes is_separator = bytes == static_cast<signed char>(separator);
      separators |= bits(is_separator) << at;
      // Signed, so this finds what is not ASCII as well as line ends, blanks and quotes.
      const std::uint64_t others = bits((bytes <= '"') & ~is_separator);
      if (others == 0) continue;
      size = at + static_cast<unsigned>(std::countr_zero(others));
      separators &= (std::uint64_t{1} << size) - 1;
      if (start[size] != '\n' && start[size] != '\r') size = 0;
      return;
    }
  }

  /// Without the line end; 0 if the row is not plain.
  std::size_t size = 0;
  /// Bit i is set if byte i is the separator.
  std::uint64_t separators = 0;

 private:
  using Bytes [[gnu::vector_size(16)]] = signed char;

  /// One bit from each byte of a comparison.
  static std::uint64_t bits(Bytes flags) {
#ifdef __SSE2__
    using Chars [[gnu::vector_size(16)]] = char;
    return static_cast<unsigned>(__builtin_ia32_pmovmskb128(std::bit_cast<Chars>(flags)));
#else
    const auto halves = std::bit_cast<std::array<std::uint64_t, 2> >(flags);
    const auto gather = [](std::uint64_t half) {
      return (half & 0x8040201008040201U) * 0x0101010101010101U >> 56U;
    };
    return gather(halves[0]) | gather(halves[1]) << 8U;
#endif
  }
};

}  // namespace nearkin::detail
