#pragma once

#include <cstddef>
#include <optional>

#include "nearkin/data/sparse_rows.hpp"

namespace nearkin::detail {

/// What a scatter walks: for each column, the rows that have it, as the measure sees them.
struct PreparedColumns {
  /// The matrix's own, which serve unless values change or rows are left out.
  const SparseRows* stored = nullptr;
  std::optional<SparseRows> changed{};
  /// For each entry, its row's profile, if the measure reads them from here.
  Buffer<std::byte> profiles{};

  [[nodiscard]] const SparseRows& matrix() const { return changed ? *changed : *stored; }

  /// Starts to load these cache lines of a column.
  template <class Profile = void>
  [[gnu::always_inline]] void prefetch(Index column, std::size_t first_line,
                                       std::size_t last_line) const {
    constexpr std::size_t per_line = 16;
    const SparseRows& columns = matrix();
    const std::size_t start = columns.offsets[column];
    for (std::size_t line = first_line; line < last_line; ++line) {
      const std::size_t at = std::min(start + line * per_line, columns.entries());
      __builtin_prefetch(columns.indices.data() + at);
      __builtin_prefetch(columns.values.data() + at);
      if constexpr (!std::is_void_v<Profile>) {
        __builtin_prefetch(profiles.data() + at * sizeof(Profile));
      }
    }
  }
};

}  // namespace nearkin::detail
