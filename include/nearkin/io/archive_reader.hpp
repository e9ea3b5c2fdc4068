#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "nearkin/core/buffer.hpp"
#include "nearkin/core/error.hpp"
#include "nearkin/io/archive_format.hpp"
#include "nearkin/io/checksum.hpp"
#include "nearkin/io/file.hpp"

namespace nearkin::detail {

/// Reads what `ArchiveWriter` wrote. No value is returned before its checksum has passed, and no
/// array is allocated unless the file still holds that many bytes. Failures throw `DataError`.
/// A checksum can be forged, so the caller must still check what the values mean.
class ArchiveReader {
 public:
  /// Accepts versions from 1 to `newest_version`. The path must be a regular file.
  ArchiveReader(const std::filesystem::path& path, std::uint32_t newest_version)
      : file_{std::in_place, path}, name_{file_->name()} {
    start(file_->size(), newest_version);
  }

  /// Reads bytes in memory, which must outlive the reader.
  [[nodiscard]] static ArchiveReader from_bytes(std::string_view bytes,
                                                std::uint32_t newest_version,
                                                std::string name = "the model") {
    return {bytes, newest_version, std::move(name)};
  }

  [[nodiscard]] std::uint32_t version() const { return version_; }
  /// The bytes of contents that are not yet read.
  [[nodiscard]] std::size_t remaining() const { return unloaded_ + frame_.size() - used_; }

  /// Reads a number, a flag, a plain struct, a string, a vector or `Buffer` of plain data, a vector
  /// of strings, or an optional of one of these.
  template <class T>
  [[nodiscard]] T read() {
    T value{};
    read_into(value);
    return value;
  }

  /// Reads an enumerator, of an enum that counts from 0 to `last`.
  template <class Enum>
    requires std::is_enum_v<Enum>
  [[nodiscard]] Enum read_enum(Enum last) {
    return static_cast<Enum>(read_choice(static_cast<std::uint8_t>(last)));
  }

  /// Reads bytes that have no count before them.
  void read_bytes(void* destination, std::size_t count) {
    if (count > remaining()) refuse("it ends too soon");
    auto* next = static_cast<char*>(destination);
    while (count > frame_.size() - used_) {
      const std::size_t held = frame_.size() - used_;
      next = std::copy_n(frame_.data() + used_, held, next);
      count -= held;
      for (; count >= frame_bytes; count -= frame_bytes, next += frame_bytes) {
        load_frame(next, frame_bytes);
      }
      buffer_frame();
    }
    std::copy_n(frame_.data() + used_, count, next);
    used_ += count;
  }

  /// Throws unless everything has been read.
  void finish() {
    if (remaining() > 0) refuse(concat(remaining(), " bytes follow its contents"));
    if (frame_.size() == frame_bytes) buffer_frame();
  }

  /// For the caller's own checks too.
  [[noreturn]] void refuse(std::string_view problem) const {
    throw DataError{concat(name_, " is damaged or cut short: ", problem)};
  }

 private:
  ArchiveReader(std::string_view bytes, std::uint32_t newest_version, std::string name)
      : memory_{bytes}, name_{std::move(name)} {
    start(bytes.size(), newest_version);
  }

  void start(std::size_t size, std::uint32_t newest_version) {
    constexpr std::size_t header_bytes = archive_magic.size() + sizeof version_;
    std::string magic(std::min(size, archive_magic.size()), '\0');
    fetch(magic.data(), magic.size());
    if (size == 0 || !archive_magic.starts_with(magic)) {
      throw DataError{name_ + " is not a nearkin model file, or its start is damaged"};
    }
    fetch(&version_, sizeof version_);
    if (version_ > newest_version) {
      throw DataError{concat(name_, " has format version ", version_,
                             ", but this nearkin reads only up to version ", newest_version,
                             "; upgrade nearkin, or fit the model again")};
    }
    if (version_ == 0) refuse("its format version is 0");
    constexpr std::size_t stored_frame = frame_bytes + sizeof checksum_;
    const std::size_t last_frame = (size - header_bytes) % stored_frame;
    if (last_frame < sizeof checksum_) refuse("it ends too soon");
    unloaded_ = (size - header_bytes) / stored_frame * frame_bytes + last_frame - sizeof checksum_;
    checksum_ = version_;
    buffer_frame();
  }

  void fetch(void* destination, std::size_t count) {
    auto* const bytes = static_cast<char*>(destination);
    if (count == 0) return;
    const std::size_t got =
        file_ ? file_->read(bytes, count) : memory_.copy(bytes, count, fetched_);
    fetched_ += got;
    if (got < count) refuse("it ends too soon");
  }

  void load_frame(char* bytes, std::size_t count) {
    std::uint64_t stored = 0;
    fetch(bytes, count);
    fetch(&stored, sizeof stored);
    unloaded_ -= count;
    checksum_ = checksum({bytes, count}, checksum_);
    if (stored != checksum_) refuse(concat("the checksum fails before byte ", fetched_));
  }

  void buffer_frame() {
    frame_.resize(std::min(frame_bytes, unloaded_));
    used_ = 0;
    load_frame(frame_.data(), frame_.size());
  }

  std::uint8_t read_choice(std::uint8_t last) {
    const auto choice = read<std::uint8_t>();
    if (choice > last) refuse(concat("a choice is ", choice, "; expected at most ", last));
    return choice;
  }

  std::size_t read_count(std::size_t least_bytes_each) {
    const auto count = read<std::uint64_t>();
    if (count > remaining() / least_bytes_each) {
      refuse(concat("an array of ", count, " elements is announced, but ", remaining(),
                    " bytes remain"));
    }
    return count;
  }

  template <PlainData T>
  void read_into(T& value) {
    read_bytes(&value, sizeof value);
  }

  void read_into(bool& flag) { flag = read_choice(1) == 1; }

  template <PlainArray Array>
  void read_into(Array& array) {
    constexpr std::size_t element_bytes = sizeof(typename Array::value_type);
    array.resize(read_count(element_bytes));
    read_bytes(array.data(), array.size() * element_bytes);
  }

  void read_into(std::vector<std::string>& texts) {
    texts.resize(read_count(sizeof(std::uint64_t)));
    for (std::string& text : texts) read_into(text);
  }

  template <class T>
  void read_into(std::optional<T>& value) {
    if (read<bool>()) value = read<T>();
  }

  std::optional<InputFile> file_;
  std::string_view memory_;
  std::string name_;
  std::size_t fetched_ = 0;
  std::uint32_t version_ = 0;
  std::uint64_t checksum_ = 0;
  /// The frame that small values come from, and the bytes of contents beyond it.
  Buffer<char> frame_;
  std::size_t used_ = 0;
  std::size_t unloaded_ = 0;
};

}  // namespace nearkin::detail
