#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace nearkin::detail {

/// A 64-bit checksum against damage, not against forgery. Each step is one-to-one in both the state
/// and the word, so a change within one word, or to the seed, always changes the result.
[[nodiscard]] inline std::uint64_t checksum(std::string_view bytes, std::uint64_t seed) {
  const auto step = [](std::uint64_t state, std::uint64_t word) {
    constexpr std::uint64_t first_odd = 0x9E3779B97F4A7C15;
    constexpr std::uint64_t second_odd = 0xB7E151628AED2A6B;
    return std::rotl(state + word * first_odd, 29) * second_odd;
  };
  // Four chains, so that the multiplications overlap.
  using Words = std::array<std::uint64_t, 4>;
  Words lanes{1, 2, 3, 4};
  const auto add = [&](const char* block, std::size_t size) {
    Words words{};
    if (size > 0) std::memcpy(words.data(), block, size);
    lanes = {step(lanes[0], words[0]), step(lanes[1], words[1]), step(lanes[2], words[2]),
             step(lanes[3], words[3])};
  };
  std::uint64_t result = step(seed, bytes.size());
  for (; bytes.size() >= sizeof(Words); bytes.remove_prefix(sizeof(Words))) {
    add(bytes.data(), sizeof(Words));
  }
  add(bytes.data(), bytes.size());
  for (const std::uint64_t lane : lanes) result = step(result, lane);
  return result;
}

}  // namespace nearkin::detail
