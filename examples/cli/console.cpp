#include "console.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <mutex>

#include "nearkin/io/file.hpp"
#include "nearkin/recommender/recipe_fields.hpp"

namespace nearkin::cli {
namespace {

class ProgressLine {
 public:
  static ProgressLine& instance() {
    static ProgressLine line;
    return line;
  }

  void draw(const Progress& progress) {
    const std::scoped_lock lock{mutex_};
    const auto now = std::chrono::steady_clock::now();
    if (now - drawn_ < std::chrono::milliseconds{200}) return;
    drawn_ = now;
    is_shown_ = true;
    const std::size_t percent = 100 * progress.done / std::max<std::size_t>(progress.total, 1);
    static_cast<void>(
        std::fputs(fmt::format("\r\033[K{} {}%", progress.stage, percent).c_str(), stderr));
  }

  void erase() {
    const std::scoped_lock lock{mutex_};
    if (std::exchange(is_shown_, false)) static_cast<void>(std::fputs("\r\033[K", stderr));
  }

 private:
  std::mutex mutex_;
  std::chrono::steady_clock::time_point drawn_ = std::chrono::steady_clock::now();
  bool is_shown_ = false;
};

/// Whole phrases, so that an id or a path that holds one of the names is left alone.
constexpr auto flag_phrases = std::to_array<std::array<std::string_view, 2>>({
    {"out with max_degree", "out with --max-degree"},
    {"s instead, or raise", "s instead (--model), or raise"},
    {"raise max_work", "raise --max-work"},
    {"raise max_bytes", "raise --max-bytes"},
    {"Lower keep", "Lower --keep"},
    {"fewer factors", "fewer --factors"},
    {"raise ReadLimits::line_bytes", "raise --max-line-bytes"},
    {"raise ReadLimits::id_bytes", "raise --max-id-bytes"},
    {"raise ReadLimits::rows", "raise --max-rows"},
    {"raise ReadLimits::ids", "raise --max-ids"},
    {"limits.rows is", "--max-rows is"},
    {"limits.ids is", "--max-ids is"},
    {"; Feedback::events)", ")"},
    {"; evaluate_ranking)", ")"},
    {"a saved model; load it as one", "a saved model, which can only be SOURCE, and by its path"},
    {"name the time column", "name the time column in --columns"},
    {"fit it with that job", "fit it with that job in --for"},
});

/// "min_overlap is 0" becomes "--min-overlap is 0".
void flag_subject(std::string& message) {
  std::string subject = message.substr(0, message.find(" is "));
  std::replace(subject.begin(), subject.end(), '_', '-');
  const bool is_flag = detail::is_one_of(subject, {"max-work", "max-bytes", "max-degree", "threads",
                                                   "simd", "relevant", "seconds"}) ||
                       std::any_of(recipe_fields.begin(), recipe_fields.end(),
                                   [&](const RecipeField& field) { return field.name == subject; });
  if (is_flag) message.replace(0, subject.size(), (subject == "k" ? "-" : "--") + subject);
}

/// Drops a remark such as " (ReadOptions::columns)".
void drop_member_names(std::string& message) {
  for (const std::string_view opening : {" (ReadOptions::", " (MergeOptions::", " (Feedback::"}) {
    for (std::size_t at = 0; (at = message.find(opening)) != std::string::npos;) {
      const std::size_t end = message.find(')', at);
      if (end == std::string::npos) break;
      message.erase(at, end + 1 - at);
    }
  }
}

}  // namespace

void print(std::string_view text) {
  ProgressLine::instance().erase();
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) {
    return;
  }
  if (errno == EPIPE) throw ReaderGone{};
  detail::refuse_file("write", "standard output");
}

bool prints_to_terminal() { return ::isatty(STDOUT_FILENO) == 1; }
bool tells_terminal() { return ::isatty(STDERR_FILENO) == 1; }

void tell(std::string_view text) {
  ProgressLine::instance().erase();
  static_cast<void>(std::fwrite(text.data(), 1, text.size(), stderr));
}

bool show_progress(const Progress& progress) {
  ProgressLine::instance().draw(progress);
  return true;
}

std::string with_flags(std::string message) {
  for (const auto& [phrase, flagged] : flag_phrases) {
    const std::size_t at = message.rfind(phrase);
    if (at != std::string::npos) message.replace(at, phrase.size(), flagged);
  }
  flag_subject(message);
  drop_member_names(message);
  return message;
}

}  // namespace nearkin::cli
