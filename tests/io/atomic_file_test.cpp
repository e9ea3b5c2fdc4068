#include "nearkin/io/atomic_file.hpp"

#include <sys/stat.h>

#include <filesystem>
#include <string>
#include <thread>

#include "support/catch.hpp"
#include "support/scratch.hpp"
#include "support/small_disk.hpp"

namespace nearkin::test {

TEST_CASE("the old file stays whole until the commit", "[atomic_file]") {
  const ScratchFolder folder;
  write_file(folder / "out", "old");
  {
    AtomicFile abandoned{folder / "out"};
    abandoned.write(std::string(100'000, 'x'));
    CHECK(file_contents(folder / "out") == "old");
  }
  CHECK(folder.files() == 1);

  AtomicFile first{folder / "out"};
  AtomicFile second{folder / "out"};
  first.write("first");
  second.write("second");
  first.commit();
  CHECK(file_contents(folder / "out") == "first");
  second.commit();
  CHECK(file_contents(folder / "out") == "second");
  CHECK(folder.files() == 1);
  CHECK_THROWS_AS(second.write("late"), DataError);
}

TEST_CASE("a full disk leaves the old file and no litter", "[atomic_file]") {
  const ScratchFolder folder;
  write_file(folder / "out", "old");
  // The small write fails only when it is flushed.
  for (const unsigned size : {2'000U, 200'000U}) {
    const auto overfill = [&] {
      const SmallDisk disk;
      write_file(folder / "out", std::string(size, 'x'));
    };
    CHECK_THROWS_WITH(overfill(), says("cannot write " + (folder / "out").string()));
    CHECK(file_contents(folder / "out") == "old");
    CHECK(folder.files() == 1);
  }
}

TEST_CASE("a replaced file keeps its permissions and its links", "[atomic_file]") {
  namespace fs = std::filesystem;
  const ScratchFolder folder;
  fs::create_symlink("out", folder / "link");
  write_file(folder / "link", "old");
  const auto permissions = fs::perms::owner_read | fs::perms::owner_write | fs::perms::group_write;
  fs::permissions(folder / "out", permissions);
  write_file(folder / "link", "new");
  CHECK(fs::is_symlink(folder / "link"));
  CHECK(file_contents(folder / "out") == "new");
  CHECK(fs::status(folder / "out").permissions() == permissions);
}

TEST_CASE("a pipe is written to and not replaced", "[atomic_file]") {
  const ScratchFolder folder;
  REQUIRE(mkfifo((folder / "pipe").c_str(), 0600) == 0);
  std::string received;
  std::thread reader{[&] { received = file_contents(folder / "pipe"); }};
  write_file(folder / "pipe", "through\n");
  reader.join();
  CHECK(std::filesystem::is_fifo(folder / "pipe"));
  CHECK(received == "through\n");
}

TEST_CASE("a path that cannot be written is named", "[atomic_file]") {
  const ScratchFolder folder;
  CHECK_THROWS_WITH(write_file(folder / "absent/out", ""), says("absent/out: "));
  CHECK_THROWS_AS(write_file(folder / ".", ""), DataError);
  CHECK(folder.files() == 0);
}

}  // namespace nearkin::test
