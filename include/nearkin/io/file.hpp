#pragma once

#include <sys/stat.h>

#include <cerrno>
#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <system_error>

#include "nearkin/core/error.hpp"

namespace nearkin::detail {

/// Throws "cannot ACTION NAME: REASON" for the system call that has just failed.
[[noreturn]] inline void refuse_file(std::string_view action, std::string_view name) {
  const int code = errno;
  throw DataError{
      concat("cannot ", action, " ", name, ": ", std::generic_category().message(code))};
}

struct CloseFile {
  void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};

using FileHandle = std::unique_ptr<std::FILE, CloseFile>;

/// A file or a pipe, open for reading. Unlike `ifstream`, it tells a failed read from the end.
class InputFile {
 public:
  explicit InputFile(const std::filesystem::path& path)
      : name_{path.string()}, file_{std::fopen(name_.c_str(), "rbe")} {
    if (!file_) refuse_file("open", name_);
    // Asked of the open file, as a new one may be renamed into its place at any moment.
    struct stat status{};
    if (::fstat(::fileno(file_.get()), &status) == 0 && S_ISREG(status.st_mode)) {
      size_ = static_cast<std::size_t>(status.st_size);
    }
  }

  [[nodiscard]] const std::string& name() const { return name_; }
  /// 0 for a pipe.
  [[nodiscard]] std::size_t size() const { return size_; }

  /// Reads `count` bytes, or fewer at the end.
  std::size_t read(char* bytes, std::size_t count) {
    const std::size_t got = std::fread(bytes, 1, count, file_.get());
    if (got < count && std::ferror(file_.get()) != 0) refuse_file("read", name_);
    return got;
  }

 private:
  std::string name_;
  FileHandle file_;
  std::size_t size_ = 0;
};

}  // namespace nearkin::detail
