#pragma once

#include <sstream>
#include <string>

#include "nearkin/io/read_ratings.hpp"
#include "support/catch.hpp"
#include "support/entries.hpp"

namespace nearkin::test {

inline Dataset<> dataset_of(const std::string& text, const ReadOptions& options = {}) {
  std::istringstream stream{text};
  return read_ratings(stream, options);
}

inline Records<> records_of(const std::string& text, const ReadOptions& options = {},
                            const Execution& execution = {}) {
  std::istringstream stream{text};
  return read_records(stream, options, execution);
}

/// The entries of a text, or else "refused: " and the message.
inline std::string reading(const std::string& text, const ReadOptions& options = {}) {
  try {
    return entries(dataset_of(text, options));
  } catch (const DataError& error) {
    return std::string{"refused: "} + error.what();
  }
}

/// Matches a refusal that names the line and holds `part`.
inline auto refused_at(int line, const std::string& part) {
  return Catch::Matchers::Predicate<std::string>(
      [=](const std::string& outcome) {
        return outcome.starts_with(detail::concat("refused: input, line ", line, ": ")) &&
               outcome.find(part) != std::string::npos;
      },
      detail::concat("is refused at line ", line, " with: ", part));
}

inline const ReadOptions as_events{.merging = {Feedback::events, EventWeights::raw}};

}  // namespace nearkin::test
