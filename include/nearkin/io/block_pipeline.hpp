#pragma once

#include <condition_variable>
#include <cstddef>
#include <exception>
#include <functional>
#include <mutex>
#include <string_view>

#include "nearkin/core/buffer.hpp"
#include "nearkin/core/execution.hpp"
#include "nearkin/io/text_input.hpp"

namespace nearkin::detail {

/// Runs over the blocks of a text on several threads. Workers read in turn, parse at once, and
/// commit in the order of the text, so the result and the first error do not depend on threads.
class BlockPipeline {
 public:
  using Parse = std::function<void(std::string_view block, unsigned worker)>;
  using Commit = std::function<void(unsigned worker)>;

  BlockPipeline(TextInput& input, std::string_view separator)
      : input_{&input}, separator_{separator} {}

  void run(const Execution& execution, unsigned workers, const Parse& parse, const Commit& commit) {
    parallel_for({.executor = execution.executor}, "reading", workers, workers,
                 [&](std::size_t /*task*/, unsigned worker) {
                   Buffer<char> storage;
                   while (run_one(storage, worker, parse, commit)) {
                   }
                 });
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  /// False at the end of the text, or once any block has failed.
  bool run_one(Buffer<char>& storage, unsigned worker, const Parse& parse, const Commit& commit) {
    std::unique_lock reading{read_mutex_};
    if (ended_) return false;
    const std::size_t turn = turns_given_++;
    std::string_view block;
    std::exception_ptr failure;
    try {
      ended_ = true;
      block = input_->next_block(storage, separator_);
      ended_ = block.empty();
      reading.unlock();
      parse(block, worker);
    } catch (...) {
      failure = std::current_exception();
    }
    reading = {};

    std::unique_lock committing{commit_mutex_};
    turn_taken_.wait(committing, [&] { return turns_taken_ == turn; });
    if (!failure_) failure_ = failure;
    try {
      if (!failure_) commit(worker);
    } catch (...) {
      failure_ = std::current_exception();
    }
    ++turns_taken_;
    turn_taken_.notify_all();
    return !failure_;
  }

  TextInput* input_;
  std::string_view separator_;

  std::mutex read_mutex_;
  std::size_t turns_given_ = 0;
  bool ended_ = false;

  std::mutex commit_mutex_;
  std::condition_variable turn_taken_;
  std::size_t turns_taken_ = 0;
  std::exception_ptr failure_;
};

}  // namespace nearkin::detail
