#pragma once

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "nearkin/core/error.hpp"
#include "nearkin/io/file.hpp"

namespace nearkin {

/// Writes a file all or nothing: into a temporary file beside it, which `commit` flushes to the
/// disk and renames. Until then the old file is whole, and without a commit it stays so.
///
/// The old file's permissions are kept, and a symbolic link is followed. A device or a pipe, such
/// as /dev/stdout, cannot be replaced and is written directly. Failures throw `DataError`.
class AtomicFile {
 public:
  explicit AtomicFile(const std::filesystem::path& path) : name_{path.string()} {
    struct stat old{};
    const bool exists = ::stat(name_.c_str(), &old) == 0;
    const bool is_descriptor = name_.starts_with("/dev/std") || name_.starts_with("/dev/fd/");
    if (exists && (!S_ISREG(old.st_mode) || is_descriptor)) {
      file_.reset(std::fopen(name_.c_str(), "abe"));
      check(file_ != nullptr);
      return;
    }
    target_ = followed(path);
    // No one else may open the new file before it has the old one's permissions.
    const int descriptor = create_temporary(exists ? S_IRUSR | S_IWUSR : anyone_by_umask);
    file_.reset(::fdopen(descriptor, "wb"));
    if (!file_) ::close(descriptor);
    check(file_ != nullptr);
    if (exists) copy_access(old, descriptor);
  }

  void write(std::string_view bytes) {
    require_open();
    check(bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size());
  }

  void commit() {
    require_open();
    const bool replaces = !temporary_.path.empty();
    check(std::fflush(file_.get()) == 0 && (!replaces || ::fsync(::fileno(file_.get())) == 0));
    check(std::fclose(file_.release()) == 0);
    if (!replaces) return;
    check(std::rename(temporary_.path.c_str(), target_.c_str()) == 0);
    temporary_.path.clear();
    // Flushing the folder makes the rename last. The file is in place whether or not that works.
    const detail::FileHandle folder{std::fopen((target_.parent_path() / ".").c_str(), "re")};
    if (folder) ::fsync(::fileno(folder.get()));
  }

 private:
  static constexpr mode_t anyone_by_umask = 0666;

  /// Removes its file, if it still has one.
  struct Temporary {
    Temporary() = default;
    Temporary(const Temporary&) = delete;
    Temporary(Temporary&&) = delete;
    Temporary& operator=(const Temporary&) = delete;
    Temporary& operator=(Temporary&&) = delete;
    ~Temporary() {
      if (!path.empty()) ::unlink(path.c_str());
    }

    std::string path;
  };

  /// After a failure the file is closed, so that what is left of it can never be committed.
  void check(bool succeeded) {
    if (succeeded) return;
    const detail::FileHandle failed = std::move(file_);
    detail::refuse_file("write", name_);
  }

  void require_open() const {
    if (!file_) throw DataError{"cannot write " + name_ + ": it has failed or been committed"};
  }

  /// Unlike `canonical`, this follows a link to a file that does not exist yet.
  static std::filesystem::path followed(std::filesystem::path path) {
    constexpr int most_links = 40;
    for (int link = 0; link < most_links; ++link) {
      std::error_code no_link;
      const std::filesystem::path next = std::filesystem::read_symlink(path, no_link);
      if (no_link) break;
      path = path.parent_path() / next;
    }
    return path;
  }

  int create_temporary(mode_t mode) {
    for (unsigned attempt = 0;; ++attempt) {
      std::string path =
          target_.parent_path() / detail::concat(".nearkin-", ::getpid(), '-', attempt, ".tmp");
      // NOLINTNEXTLINE(*-vararg)
      const int descriptor = ::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
      if (descriptor < 0 && errno == EEXIST) continue;
      check(descriptor >= 0);
      temporary_.path = std::move(path);
      return descriptor;
    }
  }

  /// Only root may give a file away, so the owner, or else the group, is kept where that is
  /// allowed.
  void copy_access(const struct stat& old, int descriptor) {
    [[maybe_unused]] const bool group_kept =
        ::fchown(descriptor, old.st_uid, old.st_gid) == 0 ||
        ::fchown(descriptor, static_cast<uid_t>(-1), old.st_gid) == 0;
    check(::fchmod(descriptor, old.st_mode & (S_IRWXU | S_IRWXG | S_IRWXO)) == 0);
  }

  std::string name_;
  std::filesystem::path target_;
  Temporary temporary_;
  detail::FileHandle file_;
};

/// Replaces a file with `bytes`, all or nothing.
inline void write_file(const std::filesystem::path& path, std::string_view bytes) {
  AtomicFile file{path};
  file.write(bytes);
  file.commit();
}

}  // namespace nearkin
