#pragma once

#include <chrono>
#include <exception>
#include <string>
#include <string_view>
#include <utility>

#include "nearkin/core/execution.hpp"

// Standard output and standard error.

namespace nearkin::cli {

/// Whoever reads standard output has stopped, as `head` does. It is no error.
struct ReaderGone : std::exception {};

/// Writes to standard output at once. Throws `ReaderGone`, or `DataError` for a full disk.
void print(std::string_view text);

[[nodiscard]] bool prints_to_terminal();
[[nodiscard]] bool tells_terminal();

/// Writes to standard error, in place of any line of progress.
void tell(std::string_view text);

/// Redraws one line on standard error, a few times a second. For a terminal only.
bool show_progress(const Progress& progress);

/// A library message with flags in place of the names that C++ has for them.
[[nodiscard]] std::string with_flags(std::string message);

class Stopwatch {
 public:
  /// The seconds since the last call, or since the start.
  double lap() {
    const auto before = std::exchange(start_, std::chrono::steady_clock::now());
    return std::chrono::duration<double>{start_ - before}.count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace nearkin::cli
