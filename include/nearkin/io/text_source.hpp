#pragma once

#include <concepts>
#include <filesystem>
#include <istream>

#include "nearkin/io/read_options.hpp"
#include "nearkin/io/text_input.hpp"

namespace nearkin {

/// A parameter that takes a path, or a stream that outlives the call.
class TextSource {
 public:
  // NOLINTBEGIN(*-explicit-*, *-decay, *-pass-by-value)
  template <std::convertible_to<std::filesystem::path> Path>
  TextSource(const Path& path) : path_{path} {}
  TextSource(std::istream& stream) : stream_{&stream} {}
  // NOLINTEND(*-explicit-*, *-decay, *-pass-by-value)

  [[nodiscard]] detail::TextInput open(const ReadOptions& options) const {
    if (stream_ == nullptr) return {path_, options.limits.line_bytes};
    return {*stream_, options.name, options.limits.line_bytes};
  }

 private:
  std::filesystem::path path_;
  std::istream* stream_ = nullptr;
};

}  // namespace nearkin
