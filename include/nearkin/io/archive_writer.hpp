#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "nearkin/io/archive_format.hpp"
#include "nearkin/io/checksum.hpp"

namespace nearkin::detail {

/// Writes values one after another; `ArchiveReader` reads them back in the same order and types.
class ArchiveWriter {
 public:
  using Sink = std::function<void(std::string_view bytes)>;

  ArchiveWriter(Sink sink, std::uint32_t version) : sink_{std::move(sink)}, checksum_{version} {
    sink_(archive_magic);
    sink_(bytes_of(&version, 1));
  }

  template <PlainData T>
  void write(const T& value) {
    write_bytes(bytes_of(&value, 1));
  }

  /// A flag or an enumerator takes one byte.
  template <class T>
    requires std::same_as<T, bool> || (std::is_enum_v<T> && sizeof(T) == 1)
  void write(T value) {
    write(static_cast<std::uint8_t>(value));
  }

  template <PlainArray Array>
  void write(const Array& array) {
    write(std::uint64_t{array.size()});
    write_bytes(bytes_of(array.data(), array.size()));
  }

  void write(const char* text) { write(std::string_view{text}); }

  void write(const std::vector<std::string>& texts) {
    write(std::uint64_t{texts.size()});
    for (const std::string& text : texts) write(text);
  }

  template <class T>
  void write(const std::optional<T>& value) {
    write(value.has_value());
    if (value) write(*value);
  }

  /// Without a count.
  void write_bytes(std::string_view bytes) {
    while (frame_.size() + bytes.size() >= frame_bytes) {
      const std::string_view part = bytes.substr(0, frame_bytes - frame_.size());
      bytes.remove_prefix(part.size());
      write_frame(frame_.empty() ? part : std::string_view{frame_.append(part)});
      frame_.clear();
    }
    frame_ += bytes;
  }

  /// Writes the last frame, without which the archive does not load.
  void finish() { write_frame(frame_); }

 private:
  template <class T>
  static std::string_view bytes_of(const T* values, std::size_t count) {
    return {reinterpret_cast<const char*>(values), count * sizeof(T)};
  }

  void write_frame(std::string_view frame) {
    checksum_ = checksum(frame, checksum_);
    sink_(frame);
    sink_(bytes_of(&checksum_, 1));
  }

  Sink sink_;
  std::string frame_;
  std::uint64_t checksum_;
};

}  // namespace nearkin::detail
