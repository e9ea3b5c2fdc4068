#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>

#include "nearkin/io/archive_reader.hpp"
#include "nearkin/io/archive_writer.hpp"
#include "nearkin/io/atomic_file.hpp"

namespace nearkin {

/// Whether a file starts as a saved model does, even one that is cut short or has a damaged byte
/// there. A pipe is not read, and does not count; nor does a path with no file.
[[nodiscard]] inline bool is_archive(const std::filesystem::path& path) {
  std::error_code no_file;
  if (!std::filesystem::is_regular_file(path, no_file)) return false;
  std::string start(detail::archive_magic.size(), '\0');
  start.resize(detail::InputFile{path}.read(start.data(), start.size()));
  std::size_t differences = 0;
  for (std::size_t at = 0; at < start.size(); ++at) {
    if (start[at] != detail::archive_magic[at]) ++differences;
  }
  return !start.empty() && differences <= (start.size() == detail::archive_magic.size() ? 1 : 0);
}

namespace detail {

/// Saves what `fill(writer)` writes, all or nothing, as `AtomicFile` does.
template <class Fill>
void save_archive(const std::filesystem::path& path, std::uint32_t version, Fill fill) {
  AtomicFile file{path};
  ArchiveWriter writer{[&](std::string_view bytes) { file.write(bytes); }, version};
  fill(writer);
  writer.finish();
  file.commit();
}

/// The same bytes, in memory.
template <class Fill>
[[nodiscard]] std::string archive_bytes(std::uint32_t version, Fill fill) {
  std::string archive;
  ArchiveWriter writer{[&](std::string_view bytes) { archive += bytes; }, version};
  fill(writer);
  writer.finish();
  return archive;
}

/// Gives any contents valid checksums, so that a test or a fuzzer reaches the checks behind them.
[[nodiscard]] inline std::string seal(std::string_view contents, std::uint32_t version) {
  return archive_bytes(version, [&](ArchiveWriter& writer) { writer.write_bytes(contents); });
}

/// The contents that `seal` would turn into this archive.
[[nodiscard]] inline std::string unseal(std::string_view archive, std::uint32_t newest_version) {
  ArchiveReader reader = ArchiveReader::from_bytes(archive, newest_version);
  std::string contents(reader.remaining(), '\0');
  reader.read_bytes(contents.data(), contents.size());
  reader.finish();
  return contents;
}

}  // namespace detail
}  // namespace nearkin
