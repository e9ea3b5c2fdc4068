#include "nearkin/io/archive.hpp"

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "nearkin/core/index.hpp"
#include "support/catch.hpp"
#include "support/scratch.hpp"

namespace nearkin::test {
namespace {

using detail::ArchiveReader;
using detail::ArchiveWriter;
using detail::frame_bytes;

struct StoredPair {
  Index index;
  float weight;

  bool operator==(const StoredPair&) const = default;
};

std::string numbered_bytes(std::size_t size) {
  std::string bytes(size, '\0');
  for (std::size_t at = 0; at < size; ++at) bytes[at] = static_cast<char>(at % 251);
  return bytes;
}

}  // namespace

TEST_CASE("an archive gives back what was saved", "[archive]") {
  const ScratchFolder folder;
  const std::vector<std::string> texts{"", "Am\xE9lie", std::string{"a\0b", 3}};
  const std::vector<StoredPair> pairs{{7, 0.5F}, {unknown, -2}};
  detail::Buffer<double> large(100'000);
  std::iota(large.begin(), large.end(), 0.5);
  detail::save_archive(folder / "model", 2, [&](ArchiveWriter& out) {
    out.write(std::int64_t{-5});
    out.write(true);
    out.write(Axis::items);
    out.write("name");
    out.write(texts);
    out.write(std::span{pairs});
    out.write(large);
    out.write(std::vector<float>{});
    out.write(std::optional{1.5F});
    out.write(std::optional<int>{});
  });

  ArchiveReader in{folder / "model", 3};
  CHECK(in.version() == 2);
  CHECK(in.read<std::int64_t>() == -5);
  CHECK(in.read<bool>());
  CHECK(in.read_enum(Axis::items) == Axis::items);
  CHECK(in.read<std::string>() == "name");
  CHECK(in.read<std::vector<std::string>>() == texts);
  CHECK((in.read<std::vector<StoredPair>>() == pairs));
  CHECK((in.read<detail::Buffer<double>>() == large));
  CHECK(in.read<std::vector<float>>().empty());
  CHECK((in.read<std::optional<float>>() == 1.5F));
  CHECK_THROWS_WITH(in.finish(), says("1 bytes follow"));
  CHECK(!in.read<std::optional<int>>().has_value());
  CHECK_NOTHROW(in.finish());
  CHECK_THROWS_WITH(in.read<char>(), says("ends too soon"));
  CHECK_THROWS_WITH(ArchiveReader(folder / "model", 1), says("has format version 2"));
}

TEST_CASE("an archive is little-endian, after its magic and version", "[archive]") {
  const std::string bytes =
      detail::archive_bytes(1, [](ArchiveWriter& out) { out.write(std::uint32_t{0x04030201}); });
  CHECK(bytes.substr(0, 20) == std::string{"\x89nearkin\r\n\x1A\n\1\0\0\0\1\2\3\4", 20});
  CHECK(bytes.size() == 28);
}

TEST_CASE("an archive that is cut, changed or extended anywhere is refused", "[archive]") {
  const std::string whole = detail::seal(numbered_bytes(77), 2);
  for (std::size_t at = 0; at < whole.size(); ++at) {
    CAPTURE(at);
    REQUIRE_THROWS_AS(detail::unseal(whole.substr(0, at), 3), DataError);
    for (unsigned bit = 0; bit < 8; ++bit) {
      std::string changed = whole;
      changed[at] = static_cast<char>(static_cast<unsigned char>(changed[at]) ^ (1U << bit));
      REQUIRE_THROWS_AS(detail::unseal(changed, 3), DataError);
    }
  }
  CHECK_THROWS_AS(detail::unseal(whole + '\0', 3), DataError);
}

TEST_CASE("an archive is checked at the edges of its frames", "[archive]") {
  constexpr std::size_t header = 16;
  constexpr std::size_t stored_frame = frame_bytes + 8;
  for (const std::size_t size : {std::size_t{0}, frame_bytes - 1, frame_bytes, frame_bytes + 1,
                                 2 * frame_bytes, 3 * frame_bytes + 5}) {
    CAPTURE(size);
    const std::string contents = numbered_bytes(size);
    const std::string whole = detail::seal(contents, 1);
    REQUIRE((detail::unseal(whole, 1) == contents));
    for (std::size_t edge = header; edge < whole.size(); edge += stored_frame) {
      for (const std::size_t at : {edge - 1, edge, edge + 7, whole.size() - 1}) {
        std::string changed = whole;
        changed[at] = static_cast<char>(~changed[at]);
        REQUIRE_THROWS_AS(detail::unseal(changed, 1), DataError);
        REQUIRE_THROWS_AS(detail::unseal(whole.substr(0, at), 1), DataError);
      }
    }
  }
  std::string dropped_frame = detail::seal(std::string(2 * frame_bytes, 'x'), 1);
  CHECK_THROWS_AS(detail::unseal(dropped_frame.erase(header, stored_frame), 1), DataError);
}

TEST_CASE("sizes and choices are checked behind the checksum", "[archive]") {
  const std::string forged = detail::seal(std::string(16, '\xFF'), 1);
  const auto open = [&] { return ArchiveReader::from_bytes(forged, 1); };
  CHECK_THROWS_WITH(open().read<std::vector<double>>(), says("but 8 bytes remain"));
  CHECK_THROWS_AS(open().read<std::vector<std::string>>(), DataError);
  CHECK_THROWS_AS(open().read<bool>(), DataError);
  CHECK_THROWS_WITH(open().read_enum(Axis::items), says("255; expected at most 1"));
}

TEST_CASE("an archive is told from other files", "[archive]") {
  const ScratchFolder folder;
  const auto passes = [&](const std::string& bytes) {
    write_file(folder / "file", bytes);
    return is_archive(folder / "file");
  };
  const std::string whole = detail::seal("", 1);
  CHECK(passes(whole));
  CHECK(passes(whole.substr(0, 3)));
  CHECK(passes("?" + whole.substr(1)));
  CHECK(!passes(""));
  CHECK(!passes("1"));
  CHECK(!passes("user,item,rating\n"));
  CHECK_THROWS_WITH(ArchiveReader(folder / "file", 1), says("is not a nearkin model file"));
  CHECK(!is_archive(folder / "absent"));
  CHECK_THROWS_WITH(ArchiveReader(folder / "absent", 1), says("cannot open"));
}

}  // namespace nearkin::test
