#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace nearkin::detail {

/// A user's text as a message shows it: in quotes, cut short if long, and with control characters
/// written as `\xNN`, so that it cannot end the message or drive a terminal.
[[nodiscard]] inline std::string quote(std::string_view text) {
  constexpr std::size_t longest = 60;
  constexpr std::string_view hex = "0123456789abcdef";
  const auto byte_at = [&](std::size_t at) {
    return at < text.size() ? static_cast<unsigned char>(text[at]) : 0U;
  };
  const auto continues_character = [&](std::size_t at) { return byte_at(at) >> 6U == 2; };
  // U+0080 to U+009F are controls too.
  const auto starts_wide_control = [&](std::size_t at) {
    return byte_at(at) == 0xC2 && byte_at(at + 1) >> 5U == 4;
  };
  std::string shown = "\"";
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (at >= longest && (!continues_character(at) || at >= longest + 3)) return shown + "...\"";
    const unsigned byte = byte_at(at);
    if (byte < ' ' || byte == 0x7F || starts_wide_control(at) ||
        (at > 0 && starts_wide_control(at - 1))) {
      shown += {'\\', 'x', hex[byte >> 4U], hex[byte & 15U]};
    } else {
      shown += text[at];
    }
  }
  return shown + '"';
}

}  // namespace nearkin::detail
