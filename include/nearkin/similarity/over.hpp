#pragma once

#include <cstdint>

namespace nearkin {

/// Which entries a cosine's norms, or a distance, run over.
enum class Over : std::uint8_t {
  shared,  ///< Those that both vectors have.
  whole,   ///< Whole vectors, where a missing entry counts as 0.
};

}  // namespace nearkin
