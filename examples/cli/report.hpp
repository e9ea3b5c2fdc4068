#pragma once

#include <nlohmann/json.hpp>
#include <optional>

#include "format.hpp"

namespace nearkin::cli {

using Json = nlohmann::ordered_json;

template <class T>
[[nodiscard]] Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

/// Prints a small result: as JSON; as CSV, with one row under names such as `seconds.fit`; or as a
/// name and a value a line.
void print_report(const Json& report, Format format);

}  // namespace nearkin::cli
