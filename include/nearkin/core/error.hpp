#pragma once

#include <array>
#include <charconv>
#include <concepts>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>

namespace nearkin {

/// The base of everything that nearkin throws.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// An option or argument that cannot be used. The message names it, and what was expected.
struct InvalidArgument : Error {
  using Error::Error;
};

/// Ratings or a file that cannot be used. The message names the value, or the line and field.
struct DataError : Error {
  using Error::Error;
};

/// A job that would pass a stated limit. The message names the cause and the way out.
struct LimitExceeded : Error {
  using Error::Error;
};

/// The progress callback asked to stop.
struct Cancelled : Error {
  using Error::Error;
};

namespace detail {

// Messages are built out of line: inlined at each check, they were much of a host's compile time.
[[gnu::noinline]] inline void append(std::string& text, std::string_view part) { text += part; }

/// Streams and `to_string` follow the host's locale; `to_chars` does not.
template <class Number>
  requires std::is_arithmetic_v<Number>
[[gnu::noinline]] void append(std::string& text, Number number) {
  if constexpr (std::same_as<Number, char>) {
    text += number;
  } else {
    std::array<char, 32> digits{};
    text.append(digits.data(),
                std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr);
  }
}

template <class... Parts>
[[nodiscard, gnu::noinline]] std::string join_parts(Parts... parts) {
  std::string text;
  (append(text, parts), ...);
  return text;
}

/// All kinds of text are one type here, so that literals of each length share an instantiation.
template <class Part>
using PartOf = std::conditional_t<std::is_arithmetic_v<Part>, Part, std::string_view>;

/// Joins text and numbers into a message.
template <class... Parts>
[[nodiscard]] std::string concat(const Parts&... parts) {
  return join_parts<PartOf<Parts>...>(parts...);
}

template <class Value>
[[noreturn, gnu::cold]] void refuse_value(std::string_view name, Value value,
                                          std::string_view expected) {
  throw InvalidArgument{concat(name, " is ", value, "; expected ", expected)};
}

/// Throws "NAME is VALUE; expected EXPECTED" unless `holds`.
template <class Value>
void require(bool holds, std::string_view name, const Value& value, std::string_view expected) {
  if (!holds) refuse_value<PartOf<Value>>(name, value, expected);
}

}  // namespace detail
}  // namespace nearkin
