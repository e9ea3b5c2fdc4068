#pragma once

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <istream>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "nearkin/core/buffer.hpp"
#include "nearkin/core/error.hpp"
#include "nearkin/io/fields.hpp"
#include "nearkin/io/file.hpp"
#include "nearkin/io/row_checks.hpp"
#include "nearkin/io/signature.hpp"

namespace nearkin::detail {

/// A file or a stream, read once from the front, in blocks of whole rows.
class TextInput {
 public:
  /// A block and its rows stay in a core's own cache.
  static constexpr std::size_t default_block_bytes = std::size_t{128} << 10U;

  TextInput(const std::filesystem::path& path, std::size_t line_bytes) : line_bytes_{line_bytes} {
    const auto file = std::make_shared<InputFile>(path);
    name_ = file->name();
    size_ = file->size();
    read_ = [file](char* bytes, std::size_t count) { return file->read(bytes, count); };
    read_head();
  }

  TextInput(std::istream& stream, std::string name, std::size_t line_bytes,
            std::size_t block_bytes = default_block_bytes)
      : name_{std::move(name)}, line_bytes_{line_bytes}, block_bytes_{block_bytes} {
    if (!stream) throw DataError{concat("cannot read ", name_, ": the stream is not open")};
    // Straight from the buffer, where the end is no failure and a failure is not swallowed.
    read_ = [buffer = stream.rdbuf(), name = name_](char* bytes, std::size_t count) {
      try {
        return static_cast<std::size_t>(buffer->sgetn(bytes, static_cast<std::streamsize>(count)));
      } catch (const std::ios_base::failure& failure) {
        throw DataError{concat("cannot read ", name, ": ", failure.what())};
      }
    };
    read_head();
  }

  [[nodiscard]] const std::string& name() const { return name_; }
  /// In bytes; 0 if it is not known.
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool is_one_block() const { return ended_ && head_.size() <= block_bytes_; }

  /// The first lines, from which to work out the layout.
  [[nodiscard]] std::string_view head() const { return whole_lines(head_); }
  /// Passes over the first bytes of the head.
  void skip(std::size_t bytes) { head_used_ = bytes; }

  /// The next rows, held in `storage`; empty at the end. Throws `LineError` for an endless row.
  std::string_view next_block(Buffer<char>& storage, std::string_view separator) {
    storage.assign(rest_.begin(), rest_.end());
    for (;;) {
      const std::size_t held = storage.size();
      const std::size_t wanted = std::max(block_bytes_, held);
      storage.resize(held + wanted);
      const std::size_t got = read(storage.data() + held, wanted);
      storage.resize(held + got);
      if (got < wanted) {
        rest_.clear();
        if (!storage.empty()) storage.push_back('\n');
        return {storage.data(), storage.size()};
      }
      const std::string_view text{storage.data(), storage.size()};
      const std::string_view rows = whole_rows(whole_lines(text), separator);
      if (!rows.empty()) {
        rest_ = text.substr(rows.size());
        return rows;
      }
      if (text.size() > line_bytes_) throw long_line(1, line_bytes_);
    }
  }

 private:
  /// A final CR is held back, as its LF may be the next byte.
  static std::string_view whole_lines(std::string_view text) {
    if (text.ends_with('\r')) text.remove_suffix(1);
    return text.substr(0, text.find_last_of("\r\n") + 1);
  }

  static std::string_view whole_rows(std::string_view lines, std::string_view separator) {
    if (lines.find('"') == std::string_view::npos) return lines;
    FieldReader reader{lines, separator};
    while (reader.next()) {
    }
    const bool goes_on = reader.fault() == FieldReader::Fault::open_quote;
    return goes_on ? lines.substr(0, reader.offset()) : lines;
  }

  void read_head() {
    constexpr std::size_t least_bytes = std::size_t{64} << 10U;
    constexpr std::ptrdiff_t least_line_ends = 16;
    do {
      const std::size_t held = head_.size();
      head_.resize(std::max(least_bytes, 2 * held));
      const std::size_t got = read_(head_.data() + held, head_.size() - held);
      ended_ = held + got < head_.size();
      head_.resize(held + got);
      if (held == 0) {
        std::string_view start = head_;
        take(start, byte_order_mark);
        require_plain_text(start, name_);
      }
    } while (!ended_ && head_.size() <= line_bytes_ &&
             std::count_if(head_.begin(), head_.end(), is_line_end) < least_line_ends);
    if (ended_) head_ += '\n';
    if (head().empty()) long_line(1, line_bytes_).raise(name_, 0);
  }

  std::size_t read(char* bytes, std::size_t count) {
    std::size_t got = head_.copy(bytes, count, head_used_);
    head_used_ += got;
    if (got < count && !ended_) {
      got += read_(bytes + got, count - got);
      ended_ = got < count;
    }
    return got;
  }

  std::string name_;
  std::function<std::size_t(char*, std::size_t)> read_;
  std::size_t size_ = 0;
  std::size_t line_bytes_;
  std::size_t block_bytes_ = default_block_bytes;
  std::string head_;
  std::size_t head_used_ = 0;
  /// The start of a row that the last block cut short.
  std::string rest_;
  bool ended_ = false;
};

/// Calls `visit(reader)` at each row that remains, of which `lines_above` lines lie above.
template <class Visit>
void for_each_row(TextInput& input, std::string_view separator, std::size_t line_bytes,
                  std::size_t lines_above, Visit visit) {
  Buffer<char> storage;
  try {
    for (std::string_view block; !(block = input.next_block(storage, separator)).empty();) {
      lines_above += for_each_row(block, separator, line_bytes, visit);
    }
  } catch (const LineError& error) {
    error.raise(input.name(), lines_above);
  }
}

}  // namespace nearkin::detail
